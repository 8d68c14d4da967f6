// Package segmented fits a continuous piecewise-linear curve to data, finding
// its breakpoints.
//
// For least squares, a tree of partial fits makes the cost of any set of knots
// cheap to find, and the best place for one knot has a closed form in each gap
// between points. Dynamic programming gives a start, knots are moved one at a
// time to a local minimum, and seeded kicks look for better ones. Any other
// criterion is minimised by the same steps, with weights renewed at each.
package segmented

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// A Criterion is the cost of a residual, and the slope of that cost.
type Criterion interface {
	Cost(e float64) float64
	Slope(e float64) float64
}

// Fit returns the knots of the curve that fits the finite points (xs, ys) best.
// A nil criterion is least squares, and 0 segments leaves their number to Fit.
func Fit(ctx context.Context, xs, ys []float64, segments int, c Criterion) (knotXs, knotYs []float64, err error) {
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	rows := sortRows(xs, ys)
	n := len(rows)
	low, high := slices.Min(ys), slices.Max(ys)
	if math.IsInf(rows[n-1].x-rows[0].x, 0) || math.IsInf(high-low, 0) {
		return nil, nil, errors.New("the range of the data overflows float64")
	}
	ax := newAxis(rows[0].x, rows[n/2].x, rows[n-1].x)
	ay := newAxis(low, median(n, func(r int) float64 { return rows[r].y }), high)
	d := newData(n, func(r int) (row, bool) { return row{ax.to(rows[r].x), ay.to(rows[r].y)}, true })
	if need := max(segments, 1) + 1; len(d.x) < need {
		return nil, nil, fmt.Errorf("the curve needs at least %d distinct values of x, but the data have %d", need, len(d.x))
	}

	search, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	j := &job{criterion: c, unit: ay.unit, rand: rand.New(rand.NewPCG(1, 2)), ctx: search, fail: fail}
	best := j.fit(d, segments)
	if err := cmp.Or(ctx.Err(), context.Cause(search)); err != nil {
		return nil, nil, err
	}
	if math.IsNaN(best.cost) || math.IsInf(best.cost, 0) {
		return nil, nil, fmt.Errorf("the criterion's cost on these data is %v", best.cost)
	}
	for _, k := range best.knots {
		// Rounding must not carry a knot off its point or out of its gap.
		x := rows[d.first[k.i]].x
		if k.x > d.x[k.i] {
			next := rows[d.first[k.i+1]].x
			x = max(x, min(ax.from(k.x), math.Nextafter(next, x)))
		}
		knotXs, knotYs = append(knotXs, x), append(knotYs, ay.from(k.y))
	}
	return knotXs, knotYs, nil
}

// fit does the work of Fit in the frame of the search.
func (j *job) fit(d *data, segments int) curve {
	if j.redescends() {
		c := j.with(absolute{}).fit(d, segments)
		p := j.newProblem(d)
		return p.polish(p.improve(curve{c.knots, p.cost(c.knots)}).knots)
	}
	pulled, without := j.screen(d)
	var hint []knot
	if segments == 0 {
		if len(without.x) < 2 {
			without = pulled
		}
		hint = j.choose(without).knots
		segments = len(hint) - 1
	}
	p, best := j.search(pulled, segments, hint)
	if pulled != d {
		best = p.release(best, d.y)
	}
	return p.polish(best.knots)
}
