package sigmoidnet

import (
	"cmp"
	"context"
	"errors"

	"github.com/x/sigmoidnet/internal/segmented"
)

// PiecewiseSettings controls [FitPiecewise].
type PiecewiseSettings struct {
	// Segments is the number of segments, at most 1000. Zero chooses as many as
	// the data support, up to 50.
	Segments int

	// Criterion is what the fit minimises. Nil is MAE.
	Criterion Criterion
}

// FitPiecewise fits a continuous piecewise-linear curve to the points
// (xs[i], ys[i]), and finds its breakpoints. The curve's first and last knots
// are at the least and greatest x. The points may come in any order and share
// values of x, of which there must be more distinct ones than segments.
//
// The search is global and needs no starting guess. The same points always give
// the same curve. It passes over two kinds of curve that score well and mean
// nothing: those with a knot far outside the range of ys, where there is no
// point to object, and, under a criterion that resists outliers, those that
// spend segments on a spike to reach an isolated gross one.
//
// If ctx ends first, the error wraps ctx.Err().
func FitPiecewise(ctx context.Context, xs, ys []float64, s *PiecewiseSettings) (*PiecewiseLinear, error) {
	if ctx == nil {
		return nil, errors.New("sigmoidnet: the context is nil")
	}
	s = cmp.Or(s, &PiecewiseSettings{})
	c, err := checkCriterion(s.Criterion)
	if err := cmp.Or(err, checkPoints(xs, ys), checkSegmentCount(cmp.Or(s.Segments, 1), 1000)); err != nil {
		return nil, err
	}
	if _, ok := c.(MSE); ok {
		c = nil // least squares needs no reweighting
	}
	return curveOrError(segmented.Fit(ctx, xs, ys, s.Segments, c))
}
