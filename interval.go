package sigmoidnet

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// ErrorQuantiles describes the errors y − prediction that a model makes on rows
// it has not seen. Its values ascend, and of n values, a new error falls below
// the k-th with probability k/(n+1). Fit gives at most 399.
type ErrorQuantiles []float64

// Interval returns the range about a prediction that holds y with the
// probability level, such as 0.9, and misses as often above as below. Its width
// is the same for every row, and it reaches no further than the errors that
// were seen, so n quantiles give no level above (n−1)/(n+1). With no quantiles
// both ends are NaN.
//
// Interval panics unless 0 < level < 1.
func (q ErrorQuantiles) Interval(prediction, level float64) (lo, hi float64) {
	if !(0 < level && level < 1) {
		panic("sigmoidnet: an interval's level must lie between 0 and 1")
	}
	if len(q) == 0 {
		return math.NaN(), math.NaN()
	}
	return prediction + q.at((1-level)/2), prediction + q.at((1+level)/2)
}

func (q ErrorQuantiles) at(p float64) float64 {
	whole, part := math.Modf(min(max(p*float64(len(q)+1), 1), float64(len(q))))
	k := int(whole) - 1
	if part == 0 {
		return q[k]
	}
	return (1-part)*q[k] + part*q[k+1]
}

// newErrorQuantiles summarises residuals, whose weights may be nil.
func newErrorQuantiles(residuals, weights []float64) ErrorQuantiles {
	const most = 399
	n := len(residuals)
	if n == 0 {
		return nil
	}
	sorted, rows := slices.Clone(residuals), make([]int, n)
	floats.ArgsortStable(sorted, rows)
	share := rowShares(n, weights)
	q := make(ErrorQuantiles, min(n, most))
	i, below := 0, share(rows[0])
	for k := range q {
		for p := float64(k+1) / float64(len(q)+1); below < p && i < n-1; below += share(rows[i]) {
			i++
		}
		q[k] = sorted[i]
	}
	return q
}
