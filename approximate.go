package sigmoidnet

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/x/sigmoidnet/internal/tube"
)

// Approximate returns a continuous curve that is within tol of f on [lo, hi]
// and has close to the fewest segments that can be. Its knots need not lie on
// f. A smooth f takes about
//
//	∫ √(|f″(x)| / (16·tol)) dx
//
// segments.
//
// f is known only by its samples: about 25,000 across the range, and more
// wherever those show it bending. A feature narrower than (hi−lo)/20,000 that
// leaves no trace at any of them is missed; approximate a shorter range to see it.
//
// The error names the place if f is NaN or infinite, jumps by more than a
// continuous curve can bridge, or is so large that tol is lost in rounding, or
// if it needs more than about 200,000 segments.
func Approximate(f func(float64) float64, lo, hi, tol float64) (*PiecewiseLinear, error) {
	if err := checkCurveFunc(f, lo, hi); err != nil {
		return nil, err
	}
	if !(tol > 0) || math.IsInf(tol, 0) {
		return nil, fmt.Errorf("sigmoidnet: the tolerance is %v; it must be positive and finite", tol)
	}
	return curveOrError(tube.Within(f, lo, hi, tol))
}

// ApproximateSegments returns the curve of n segments whose greatest distance
// from f on [lo, hi] is least, to within a few percent. n is at most 100,000.
// It samples f, and fails, as [Approximate] does.
func ApproximateSegments(f func(float64) float64, lo, hi float64, n int) (*PiecewiseLinear, error) {
	if err := cmp.Or(checkCurveFunc(f, lo, hi), checkSegmentCount(n, 100_000)); err != nil {
		return nil, err
	}
	return curveOrError(tube.Segments(f, lo, hi, n))
}

// ApproximateEvenly joins n+1 evenly spaced points of f on [lo, hi], as the
// lecture does. [ApproximateSegments] gets closer with as many segments.
// n is at most 10,000,000.
func ApproximateEvenly(f func(float64) float64, lo, hi float64, n int) (*PiecewiseLinear, error) {
	if err := cmp.Or(checkCurveFunc(f, lo, hi), checkSegmentCount(n, 10_000_000)); err != nil {
		return nil, err
	}
	xs, ys, err := tube.Even(f, lo, hi, n)
	if err == nil && len(xs) <= n {
		err = tube.TooNarrow(lo, hi, n)
	}
	return curveOrError(xs, ys, err)
}

func checkCurveFunc(f func(float64) float64, lo, hi float64) error {
	if f == nil {
		return errors.New("sigmoidnet: the function is nil")
	}
	return checkCurveRange(lo, hi)
}

func checkSegmentCount(n, most int) error {
	if n < 1 || n > most {
		return fmt.Errorf("sigmoidnet: %d segments; there must be 1 to %d", n, most)
	}
	return nil
}

// curveOrError turns the outcome of a search for knots into a curve.
func curveOrError(xs, ys []float64, err error) (*PiecewiseLinear, error) {
	if err != nil {
		return nil, fmt.Errorf("sigmoidnet: %w", err)
	}
	return NewPiecewiseLinear(xs, ys)
}
