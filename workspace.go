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
	owner      *Loss     // A copy of a Loss must not share the original's workspace.
	meanWeight float64   // Zero until derived.
	scanned    bool      // Train has found X to be finite.
	copied     []float64 // X, if it is not stored by rows.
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

// acquire takes the loss's workspace, or a new one if another call has it, and
// brings it up to date with the loss's fields.
func (l *Loss) acquire() *workspace {
	w := l.idle.Swap(nil)
	if w == nil || w.owner != l {
		w = &workspace{owner: l}
	}
	x := kernel.View(l.X)
	mustLen("a row of X", x.Cols, l.Model.inputs)
	mustLen("Y", len(l.Y), x.Rows)
	if l.Weights != nil {
		mustLen("Weights", len(l.Weights), x.Rows)
	}

	sameData := sameSlice(w.Y, l.Y) && sameSlice(w.Weights, l.Weights) && w.X.Cols == x.Cols &&
		(!x.ByRows() || sameSlice(w.X.Data, x.Data) && w.X.RowStride == x.RowStride)
	if !sameData || w.meanWeight == 0 {
		w.derive(l)
	}
	if net, c := l.Model.net(), vectorised(l.Criterion); net != w.Net || c.Custom != nil || c != w.Criterion {
		w.Net, w.Criterion, w.last = net, c, nil
	}
	return w
}

func (l *Loss) release(w *workspace) { l.idle.Store(w) }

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
	if w := l.idle.Load(); w != nil && w.owner == l {
		w.meanWeight = 0 // The caller may have changed the data since the last run.
	}
	w := l.acquire()
	if !w.scanned {
		if err := checkMatrix(l.X); err != nil {
			return nil, err
		}
		w.scanned = true
	}
	return w, nil
}

// resize gives *s the length n, in its own memory if that is large enough, and returns it.
func resize[T any](s *[]T, n int) []T {
	*s = slices.Grow((*s)[:0], n)[:n]
	return *s
}

// derive reads the loss's data afresh.
func (w *workspace) derive(l *Loss) {
	x := kernel.View(l.X)
	if !x.ByRows() {
		// Shuffled rows of such a matrix would miss the cache at every value.
		x.CopyTo(resize(&w.copied, x.Rows*x.Cols), x.Cols)
		x, w.scanned = kernel.NewMatrix(x.Rows, x.Cols, w.copied), false
	}
	w.scanned = w.scanned && sameSlice(w.X.Data, x.Data)
	w.X, w.Y, w.Weights, w.meanWeight, w.last = x, l.Y, l.Weights, 1, nil
	if l.Weights != nil {
		w.meanWeight = floats.Sum(l.Weights) / float64(len(l.Weights))
	}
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

func sameSlice(a, b []float64) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
}
