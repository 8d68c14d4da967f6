package sigmoidnet

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet/internal/kernel"
)

// Activation is the function σ that each unit of a Model applies.
type Activation int

// The activations.
const (
	Sigmoid     Activation = iota // 1/(1 + e⁻ʳ)
	HardSigmoid                   // r/6 + 1/2, clamped to [0, 1]
	ReLU                          // max(r, 0)
	Identity                      // r, which makes the model linear
)

// Apply returns σ(r). It panics if a is not one of the four activations.
func (a Activation) Apply(r float64) float64 {
	switch a {
	case Sigmoid:
		return 1 / (1 + math.Exp(-r))
	case HardSigmoid:
		return hardSigmoid(r)
	case ReLU:
		return max(r, 0)
	case Identity:
		return r
	}
	panic(badActivation)
}

// String returns the activation's name in lower case, such as "hardsigmoid".
func (a Activation) String() string {
	if !a.valid() {
		return fmt.Sprintf("Activation(%d)", int(a))
	}
	return [...]string{"sigmoid", "hardsigmoid", "relu", "identity"}[a]
}

func (a Activation) valid() bool { return Sigmoid <= a && a <= Identity }

// Model is a sum of sigmoids, or of another activation:
//
//	r = b + W x
//	a = σ(r)
//	y = bias + cᵀa
//
// All its parameters lie end to end in one slice θ: W column by column, then
// b, c and the bias. With H units, the weight from input j to unit i is θ[j*H+i].
//
// Any number of goroutines may predict at once, as long as none changes θ.
type Model struct {
	inputs, hidden int
	act            Activation
	theta          []float64
}

// NewModel returns a model with the given numbers of inputs and hidden units.
// It adopts theta, which must have length (inputs+2)*hidden + 1. A nil theta
// allocates zeros; call Init before training from there.
//
// NewModel panics if a size is not positive, theta has the wrong length or act
// is unknown.
func NewModel(inputs, hidden int, act Activation, theta []float64) *Model {
	if inputs < 1 || hidden < 1 || inputs > (math.MaxInt-1)/hidden-2 {
		panic(badDims)
	}
	if !act.valid() {
		panic(badActivation)
	}
	n := (inputs+2)*hidden + 1
	return &Model{inputs: inputs, hidden: hidden, act: act, theta: sized("theta", theta, n)}
}

// Init sets θ to a random start that suits inputs and targets of about unit
// size, such as a Scaler gives. A nil src is a fixed seed.
func (m *Model) Init(src rand.Source) {
	rnd := rand.New(sourceOrFixed(src))
	w, b, c := m.parts()
	for k := range w {
		w[k] = rnd.NormFloat64() / math.Sqrt(float64(m.inputs))
	}
	for i := range b {
		b[i] = rnd.NormFloat64() / 2
		c[i] = rnd.NormFloat64() / 2 / math.Sqrt(float64(m.hidden))
	}
	m.SetBias(0)
}

// Clone returns a copy of the model with a θ of its own.
func (m *Model) Clone() *Model {
	c := *m
	c.theta = slices.Clone(m.theta)
	return &c
}

// Dims returns the numbers of inputs and hidden units.
func (m *Model) Dims() (inputs, hidden int) { return m.inputs, m.hidden }

// Activation returns the model's σ.
func (m *Model) Activation() Activation { return m.act }

// Theta returns θ itself, not a copy.
func (m *Model) Theta() []float64 { return m.theta }

// W returns the weights as a view of θ, with a row for each unit and a column
// for each input.
func (m *Model) W() mat.Mutable {
	w, _, _ := m.parts()
	return transposed{mat.NewDense(m.inputs, m.hidden, w)}
}

// B returns the units' biases b as a view of θ.
func (m *Model) B() []float64 {
	_, b, _ := m.parts()
	return b
}

// C returns the units' heights c as a view of θ.
func (m *Model) C() []float64 {
	_, _, c := m.parts()
	return c
}

// Bias returns the constant that is added to the units, the last value of θ.
func (m *Model) Bias() float64 { return m.theta[len(m.theta)-1] }

// SetBias sets the constant that is added to the units.
func (m *Model) SetBias(v float64) { m.theta[len(m.theta)-1] = v }

func (m *Model) parts() (w, b, c []float64) { return split(m, m.theta) }

// split cuts up any slice that is laid out like m's θ.
func split[T kernel.Float](m *Model, theta []T) (w, b, c []T) {
	n, h := m.inputs*m.hidden, m.hidden
	return theta[:n:n], theta[n : n+h : n+h], theta[n+h : n+2*h : n+2*h]
}

// Forward works through the formula for one row x, and returns y with the
// steps that led to it: r = b + Wx and a = σ(r). It is there to be read and to
// look inside a model; Predict gives the same y, to rounding, much faster.
// Forward panics if x does not have one value for each input.
func (m *Model) Forward(x []float64) (r, a []float64, y float64) {
	mustLen("x", len(x), m.inputs)
	w, b, c := m.parts()
	r, a, y = slices.Clone(b), make([]float64, m.hidden), m.Bias()
	for i := range r {
		for j := range x {
			r[i] += w[j*m.hidden+i] * x[j]
		}
		a[i] = m.act.Apply(r[i])
		y += c[i] * a[i]
	}
	return r, a, y
}

// Predict returns y for one row x. It panics if x does not have one value for
// each input.
func (m *Model) Predict(x []float64) float64 {
	mustLen("x", len(x), m.inputs)
	return m.net().Predict(m.theta, x)
}

// PredictTo stores y for each row of x in dst, and returns dst. A nil dst is
// allocated. Large inputs are shared among the cores.
//
// PredictTo panics if x does not have one column for each input, or dst one
// value for each row. The two must not overlap.
func (m *Model) PredictTo(dst []float64, x mat.Matrix) []float64 {
	rows, cols := x.Dims()
	mustLen("a row of x", cols, m.inputs)
	dst = sized("dst", dst, rows)
	m.net().PredictTo(dst, m.theta, kernel.View(x))
	return dst
}

func (m *Model) net() kernel.Net {
	return kernel.Net{Inputs: m.inputs, Hidden: m.hidden, Act: kernel.Activation(m.act)}
}

// transposed is like mat.Transpose, but can be written to.
type transposed struct{ m *mat.Dense }

func (t transposed) At(i, j int) float64     { return t.m.At(j, i) }
func (t transposed) Set(i, j int, v float64) { t.m.Set(j, i, v) }
func (t transposed) T() mat.Matrix           { return t.m }
func (t transposed) Dims() (r, c int) {
	c, r = t.m.Dims()
	return r, c
}
