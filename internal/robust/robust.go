// Package robust estimates the centre and spread of values that may hold outliers.
package robust

import (
	"math"
	"slices"
)

// Quantile returns the value that a fraction q of v lies below, with no
// interpolation, in linear time. It reorders v, which must hold no NaN.
func Quantile(v []float64, q float64) float64 {
	k := min(int(q*float64(len(v))), len(v)-1)
	// Hoare's selection. An order that defeats its pivots falls through to a sort.
	for range 64 {
		if len(v) < 16 {
			break
		}
		a, b, c := v[len(v)/4], v[len(v)/2], v[len(v)/4*3]
		pivot := max(min(a, b), min(max(a, b), c))
		i, j := 0, len(v)-1
		for i <= j {
			for v[i] < pivot {
				i++
			}
			for v[j] > pivot {
				j--
			}
			if i <= j {
				v[i], v[j] = v[j], v[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case k <= j:
			v = v[:j+1]
		case k >= i:
			v, k = v[i:], k-i
		default:
			return pivot
		}
	}
	slices.Sort(v)
	return v[k]
}

// Summary returns the median of v, and a spread that is the standard deviation
// for normal data but ignores up to a quarter of outliers. The spread is zero
// only if v is constant to rounding. Summary overwrites v.
func Summary(v []float64) (median, spread float64) {
	median = Quantile(v, 0.5)
	rounding := 0x1p-50 * math.Abs(median)
	for i := range v {
		if v[i] = math.Abs(v[i] - median); v[i] <= rounding {
			v[i] = 0
		}
	}
	// The second quantile rescues a column of which half is crowded together.
	// Of a handful of values, it must not be the largest.
	upper := min(0.75, 1-1.5/float64(len(v)))
	spread = max(Quantile(v, 0.5)/0.6745, Quantile(v, max(upper, 0))/1.1503)
	if spread == 0 { // Mostly one value, as in a column of indicators.
		if v = slices.DeleteFunc(v, func(d float64) bool { return d == 0 }); len(v) > 0 {
			spread = Quantile(v, 0.5)
		}
	}
	return median, min(spread, math.MaxFloat64)
}
