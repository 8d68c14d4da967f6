package segmented

import (
	"context"
	"math"
	"math/rand/v2"
)

// A job is a criterion, with the state of the call to Fit that minimises it.
type job struct {
	criterion Criterion // nil for least squares
	unit      float64   // of y, to give the criterion residuals in the caller's units
	rand      *rand.Rand
	ctx       context.Context
	fail      context.CancelCauseFunc
}

// with returns the job under another criterion.
func (j job) with(c Criterion) *job {
	j.criterion = c
	return &j
}

// stopped reports whether the search should end now.
func (j *job) stopped() bool { return j.ctx.Err() != nil }

// cost returns the criterion's cost at a residual in the frame of the search, in
// units such that slope is its derivative.
func (j *job) cost(e float64) float64 {
	if j.criterion == nil {
		return e * e
	}
	return j.criterion.Cost(e*j.unit) / j.unit
}

// slope returns the criterion's slope at a residual in the frame of the search.
func (j *job) slope(e float64) float64 {
	if j.criterion == nil {
		return 2 * e
	}
	return j.criterion.Slope(e * j.unit)
}

// alike reports whether residuals a and b pull on a curve about equally.
func (j *job) alike(a, b float64) bool {
	return math.Abs(j.slope(a)-j.slope(b)) <= 0.01*math.Abs(j.slope(b))
}

// redescends reports whether the criterion gives up on large residuals, as
// Tukey's does. It can then be minimised only from a curve that is already close.
func (j *job) redescends() bool {
	for e := 1.0; e > 1e-12; e /= 2 {
		if j.slope(e) > 1.01*j.slope(2*e) && j.slope(e) > 0 {
			return true
		}
	}
	return false
}

// absolute is the criterion |e|.
type absolute struct{}

func (absolute) Cost(e float64) float64  { return math.Abs(e) }
func (absolute) Slope(e float64) float64 { return math.Copysign(1, e) }
