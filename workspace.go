package sigmoidnet

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet/internal/kernel"
)

// workspace is what a Loss keeps between calls: the kernels' buffers, and what
// it has derived from its data.
type workspace struct {
	kernel.Evaluator
	owner      *Loss         // A copy of a Loss must not share the original's workspace.
	source     kernel.Matrix // The loss's X.
	copied     []float64     // Its values, if it is not stored by rows.
	scanned    bool          // Train has found them to be finite.
	meanWeight float64
	last       *lastFunc // Nil until the first call of Grad.

	// Train's buffers, so that a call for each epoch costs no more than one for all.
	rows      []int
	grad      []float64
	snapshots [3][]float64
}

// lastFunc spares a forward pass when Func and Grad are called in pairs, as
// gonum's optimizers call them: Func then works out the gradient as well.
type lastFunc struct {
	wanted      bool // The last call was Grad.
	ready       bool // The last call was Func, and it left grad.
	theta, grad []float64
}

// acquire takes the loss's workspace, and brings it up to date with the loss's fields.
func (l *Loss) acquire() *workspace {
	w := l.take()
	w.follow(l)
	return w
}

// take returns the loss's workspace, or a new one if another call has it.
func (l *Loss) take() *workspace {
	if w := l.idle.Swap(nil); w != nil && w.owner == l {
		return w
	}
	return &workspace{owner: l}
}

func (w *workspace) release() { w.owner.idle.Store(w) }

// follow derives anew whatever depends on a field of l that has been replaced.
func (w *workspace) follow(l *Loss) {
	x := kernel.View(l.X)
	mustLen("a row of X", x.Cols, l.Model.inputs)
	mustLen("Y", len(l.Y), x.Rows)
	if l.Weights != nil {
		mustLen("Weights", len(l.Weights), x.Rows)
	}
	if sameX := w.source.Is(&x); !sameX || !sameSlice(w.Y, l.Y) || !sameSlice(w.Weights, l.Weights) {
		w.source, w.X, w.scanned = x, x, w.scanned && sameX
		if !x.ByRows() {
			// Shuffled rows of such a matrix would miss the cache at every value.
			x.CopyTo(resize(&w.copied, x.Rows*x.Cols), x.Cols)
			w.X, w.scanned = kernel.NewMatrix(x.Rows, x.Cols, w.copied), false
		}
		w.Y, w.Weights, w.meanWeight, w.last = l.Y, l.Weights, 1, nil
		if l.Weights != nil {
			w.meanWeight = floats.Sum(l.Weights) / float64(len(l.Weights))
		}
	}
	if net, c := l.Model.net(), vectorised(l.Criterion); net != w.Net || c.Custom != nil || c != w.Criterion {
		w.Net, w.Criterion, w.last = net, c, nil
	}
}

// checked checks the loss's fields and, if they are sound, acquires its workspace.
func (l *Loss) checked() (*workspace, error) {
	if err := checkShapes(l.X, l.Y, l.Weights); err != nil {
		return nil, err
	}
	_, err := checkCriterion(l.Criterion)
	if err := cmp.Or(err, checkWidth(l.Model, l.X), checkNonNegative("Decay", l.Decay),
		checkFinite("y", l.Y), checkWeights(l.Weights)); err != nil {
		return nil, err
	}
	w := l.take()
	w.Y = nil // The caller may have written to the data since the last run, so derive it all anew.
	w.follow(l)
	if !w.scanned {
		if err := checkMatrix(l.X); err != nil {
			return nil, err
		}
		w.scanned = true
	}
	return w, nil
}

// snapshot returns a new loss with l's fields, for the model m.
func (l *Loss) snapshot(m *Model) *Loss {
	return &Loss{Model: m, X: l.X, Y: l.Y, Weights: l.Weights, Criterion: l.Criterion, Decay: l.Decay}
}

// mean returns the weighted mean cost of the given rows, or of all if rows is
// nil, and stores its gradient in grad unless that is nil.
func (w *workspace) mean(grad, theta []float64, rows []int) float64 {
	mustLen("theta", len(theta), w.Len())
	return w.Mean(grad, theta, rows, w.count(rows), w.meanWeight)
}

// count returns the number of rows listed, or of all if rows is nil.
func (w *workspace) count(rows []int) float64 {
	if rows == nil {
		return float64(len(w.Y))
	}
	return float64(len(rows))
}

// value returns the mean cost of all rows.
func (w *workspace) value(theta []float64) float64 {
	f := w.last
	if f == nil {
		return w.mean(nil, theta, nil)
	}
	if f.ready, f.wanted = f.wanted, false; !f.ready {
		return w.mean(nil, theta, nil)
	}
	copy(f.theta, theta)
	return w.mean(f.grad, theta, nil)
}

// gradient stores the gradient of value in grad.
func (w *workspace) gradient(grad, theta []float64) {
	mustLen("grad", len(grad), w.Len())
	if w.last == nil && w.Criterion.Custom == nil {
		w.last = &lastFunc{theta: make([]float64, len(grad)), grad: make([]float64, len(grad))}
	}
	f := w.last
	if f != nil && f.ready && slices.Equal(f.theta, theta) {
		copy(grad, f.grad)
	} else {
		w.mean(grad, theta, nil)
	}
	if f != nil {
		f.ready, f.wanted = false, true
	}
}

// resize gives *s the length n, in its own memory if that is large enough, and returns it.
func resize[T any](s *[]T, n int) []T {
	*s = slices.Grow((*s)[:0], n)[:n]
	return *s
}

func sameSlice(a, b []float64) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
}
