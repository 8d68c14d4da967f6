package sigmoidnet

import (
	"math"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet/internal/kernel"
)

// MAE is the mean absolute error, the default Criterion. A model fitted to it
// predicts the median, so a few wild targets do not drag it away.
type MAE struct{}

// Cost returns |e|.
func (MAE) Cost(e float64) float64 { return math.Abs(e) }

// Slope returns the sign of e, and 0 at e = 0.
func (MAE) Slope(e float64) float64 { return step(e, -1, 1) }

// Loss says how badly a θ fits the data. With eₙ = yₙ − prediction for row n,
//
//	L(θ) = 1/N Σ |eₙ|
//
// or, with every field set,
//
//	L(θ) = Σ wₙ·Cost(eₙ) / Σ wₙ + Decay/2 · (‖W‖² + ‖c‖²)
//
// Func and Grad fit gonum's optimize.Problem as they are. All methods take θ as
// an argument, leave the model and the data alone, and panic on a wrong shape.
// Large data is shared among the cores, and the result does not depend on how
// many there are.
//
// A Loss keeps what it derives from its data. Between calls its fields may be
// replaced, but after writing into X, Y or Weights, make a new one. Its methods
// may be called concurrently if the criterion's may.
type Loss struct {
	Model     *Model     // Gives the shape and the activation.
	X         mat.Matrix // A row for each example. A *mat.Dense is not copied.
	Y         []float64  // The target of each row.
	Weights   []float64  // How much each row counts. Nil is 1 for all.
	Criterion Criterion  // Nil is MAE.
	Decay     float64    // The penalty on large weights.

	idle atomic.Pointer[workspace]
}

// Func returns L(θ).
func (l *Loss) Func(theta []float64) float64 {
	w := l.acquire()
	defer w.release()
	return w.value(theta) + penalty(l, nil, theta)
}

// Grad stores the gradient g = ∇L(θ) in grad, which must not overlap theta.
func (l *Loss) Grad(grad, theta []float64) {
	w := l.acquire()
	defer w.release()
	w.gradient(grad, theta)
	penalty(l, grad, theta)
}

// BatchGrad returns the loss on the given rows alone, and stores its gradient
// in grad, which must not overlap theta. A batch divides by its row count times
// the mean of all the weights, so the gradient is unbiased at any size.
// BatchGrad panics if there are no rows or one is out of range.
func (l *Loss) BatchGrad(grad, theta []float64, rows []int) float64 {
	if len(rows) == 0 {
		panic("sigmoidnet: a batch has no rows")
	}
	mustLen("grad", len(grad), len(theta))
	w := l.acquire()
	defer w.release()
	return w.mean(grad, theta, rows) + penalty(l, grad, theta)
}

// penalty returns Decay/2 · (‖W‖² + ‖c‖²), and adds its gradient to grad unless that is nil.
func penalty[T kernel.Float](l *Loss, grad, theta []T) float64 {
	if l.Decay == 0 {
		return 0
	}
	w, _, c := split(l.Model, theta)
	if grad != nil {
		gw, _, gc := split(l.Model, grad)
		kernel.AddScaled(gw, T(l.Decay), w)
		kernel.AddScaled(gc, T(l.Decay), c)
	}
	return l.Decay / 2 * float64(kernel.Dot(w, w)+kernel.Dot(c, c))
}
