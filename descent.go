package sigmoidnet

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/x/sigmoidnet/internal/kernel"
)

// descent is the two halves of Train's update, the gradient and the step.
// Under this package's rules, a gradient in float32 is never widened.
type descent struct {
	kernel.Update
	loss   *Loss
	work   *workspace
	opt    Optimizer
	narrow rule // Set if the gradient stays in float32.
}

func newDescent(loss *Loss, work *workspace, opt Optimizer) descent {
	d := descent{Update: kernel.Update{Theta: loss.Model.theta}, loss: loss, work: work, opt: opt}
	if work.Narrows() {
		switch o := opt.(type) { // Not a type that embeds one, which may have its own Step.
		case *SGD:
			d.narrow = o
		case *Adam:
			d.narrow = o
		}
	}
	if d.narrow == nil {
		d.Grad = resize(&work.grad, len(d.Theta))
	}
	return d
}

// beginEpoch takes in whatever a callback has done to θ.
func (d *descent) beginEpoch() {
	if d.narrow != nil {
		d.Narrow()
	}
}

// gradient works out g on the given rows, or on all if rows is nil, and returns their loss.
func (d *descent) gradient(rows []int) float64 {
	if d.narrow == nil {
		return d.work.mean(d.Grad, d.Theta, rows) + penalty(d.loss, d.Grad, d.Theta)
	}
	mean := d.work.Mean32(d.Grad32, d.Theta32, rows, d.work.count(rows), d.work.meanWeight)
	return mean + penalty(d.loss, d.Grad32, d.Theta32)
}

func (d *descent) step() {
	if d.narrow == nil {
		d.opt.Step(d.Theta, d.Grad)
	} else {
		d.narrow.step(&d.Update)
	}
}

// mustStep panics unless θ, the gradient and a rule's state are of one length.
func mustStep(theta, grad []float64, state *kernel.Average) {
	mustLen("grad", len(grad), len(theta))
	if n := state.Len(); n != 0 {
		mustLen("the optimizer's state", n, len(theta))
	}
}

// rule is one of this package's optimizers, or a user's type that embeds one.
type rule interface {
	step(*kernel.Update)
	// check checks the settings, and that the state suits a θ of length n.
	check(n int) error
	// rewind drops the averages, which a diverged run has ruined, and goes
	// back that run's updates in the schedule.
	rewind(updates int)
}

var errNilOptimizer = errors.New("sigmoidnet: the optimizer is nil")

func checkOptimizer(opt Optimizer, n int) error {
	if isNil(opt) {
		return errNilOptimizer
	}
	if r, ok := opt.(rule); ok {
		return r.check(n)
	}
	return nil
}

func (o *SGD) check(n int) error {
	if o == nil {
		return errNilOptimizer
	}
	return cmp.Or(checkNonNegative("SGD.Rate", o.Rate), checkFraction("SGD.Momentum", o.Momentum), checkState(&o.v, n))
}

func (o *Adam) check(n int) error {
	if o == nil {
		return errNilOptimizer
	}
	return cmp.Or(checkNonNegative("Adam.Rate", o.Rate), checkFraction("Adam.Beta1", o.Beta1),
		checkFraction("Adam.Beta2", o.Beta2), checkNonNegative("Adam.Epsilon", o.Epsilon),
		checkNonNegative("Adam.WeightDecay", o.WeightDecay), checkState(&o.v, n))
}

func checkState(state *kernel.Average, n int) error {
	if state.Len() != 0 && state.Len() != n {
		return fmt.Errorf("sigmoidnet: the optimizer has been used on %d parameters, but the model has %d", state.Len(), n)
	}
	return nil
}

func (o *SGD) rewind(updates int) {
	o.updates, o.v = max(o.updates-updates, 0), kernel.Average{}
}

func (o *Adam) rewind(updates int) {
	o.updates, o.m, o.v = max(o.updates-updates, 0), kernel.Average{}, kernel.Average{}
	o.share1, o.share2 = 0, 0
}
