package sigmoidnet

import (
	"math"

	"github.com/x/sigmoidnet/internal/kernel"
)

// Optimizer is a rule that moves θ against a gradient. A rule keeps its own
// state and its place in its schedule, so a run can be continued. Use a new one
// for each model, and do not copy one that has been used.
type Optimizer interface {
	// Step updates theta in place, given the gradient there.
	Step(theta, grad []float64)
}

var (
	_ Optimizer = (*SGD)(nil)
	_ Optimizer = (*Adam)(nil)
)

// Schedule gives the factor by which to multiply the rate at each update,
// counted from 0.
type Schedule func(update int) float64

// LinearSchedule lowers the rate in a straight line to zero over the given
// number of updates, and keeps it there. The gradient of MAE does not shrink
// near the best θ, so only a falling rate lets θ settle.
// LinearSchedule panics if updates is not positive.
func LinearSchedule(updates int) Schedule {
	if updates < 1 {
		panic("sigmoidnet: a schedule needs at least one update")
	}
	return func(t int) float64 { return max(1-float64(t)/float64(updates), 0) }
}

func (s Schedule) at(update int) float64 {
	if s == nil {
		return 1
	}
	return s(update)
}

// SGD is gradient descent:
//
//	θ ← θ − ηg
//
// or, with momentum,
//
//	v ← μv + g
//	θ ← θ − ηv
type SGD struct {
	Rate     float64  // η. Zero is 0.01.
	Momentum float64  // μ, at least 0 and below 1.
	Schedule Schedule // Nil keeps the rate constant.

	updates int
	v       kernel.Average
}

// Step updates theta in place. It panics if the lengths of theta and grad
// differ from each other or, with momentum, from those of earlier steps.
func (o *SGD) Step(theta, grad []float64) {
	mustStep(theta, grad, &o.v)
	o.step(&kernel.Update{Theta: theta, Grad: grad})
}

func (o *SGD) step(u *kernel.Update) {
	eta := orDefault(o.Rate, 0.01) * o.Schedule.at(o.updates)
	o.updates++
	if o.Momentum == 0 {
		u.Descend(eta)
	} else {
		u.Momentum(&o.v, eta, o.Momentum)
	}
}

// Adam gives each parameter a step of its own size. At update t, from 1,
//
//	m ← β₁m + (1−β₁)g
//	v ← β₂v + (1−β₂)g²
//	θ ← θ − η·WeightDecay·θ − η·m̂/(√v̂ + ε)
//
// where m̂ = m/(1−β₁ᵗ) and v̂ = v/(1−β₂ᵗ). See Kingma and Ba, "Adam: A Method
// for Stochastic Optimization", 2015.
type Adam struct {
	Rate    float64 // η. Zero is 0.001.
	Beta1   float64 // β₁. Zero is 0.9.
	Beta2   float64 // β₂. Zero is 0.999.
	Epsilon float64 // ε. Zero is 1e-8.

	// WeightDecay shrinks θ apart from the gradient, as AdamW does. A rule
	// cannot see θ's layout, so unlike Loss.Decay it shrinks the biases too.
	WeightDecay float64

	Schedule Schedule // Nil keeps the rate constant.

	updates        int
	m, v           kernel.Average
	share1, share2 float64 // 1−β₁ᵗ and 1−β₂ᵗ
}

// Step updates theta in place. It panics if the lengths of theta and grad
// differ from each other or from those of earlier steps.
func (o *Adam) Step(theta, grad []float64) {
	mustStep(theta, grad, &o.v)
	o.step(&kernel.Update{Theta: theta, Grad: grad})
}

func (o *Adam) step(u *kernel.Update) {
	eta := orDefault(o.Rate, 0.001) * o.Schedule.at(o.updates)
	beta1, beta2 := orDefault(o.Beta1, 0.9), orDefault(o.Beta2, 0.999)
	o.updates++
	o.share1 = beta1*o.share1 + (1 - beta1)
	o.share2 = beta2*o.share2 + (1 - beta2)

	// The hats are moved out of the loop over θ, into the rate and ε.
	root := math.Sqrt(o.share2)
	u.Adam(&o.m, &o.v, &kernel.AdamStep{
		Beta1:   beta1,
		Beta2:   beta2,
		Rate:    eta * root / o.share1,
		Epsilon: orDefault(o.Epsilon, 1e-8) * root,
		Keep:    1 - eta*o.WeightDecay,
	})
}
