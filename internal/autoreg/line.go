package autoreg

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Filter is a weighted sum of a column's earlier values. Its lags ascend.
type Filter struct {
	Lags    []int     `json:"lags"`
	Weights []float64 `json:"weights"`
}

// age returns the weighted sum of the lags, which is about how long the filter remembers.
func (f Filter) age() (age float64) {
	for k, lag := range f.Lags {
		age += f.Weights[k] * float64(lag)
	}
	return age
}

// Line is a linear autoregression: a constant, plus a filter on the series and
// one on each input. An input's lags start from 0.
type Line struct {
	Constant float64  `json:"constant"`
	Filters  []Filter `json:"filters"`
}

// sum returns the prediction for step t, less the constant.
func (l Line) sum(columns [][]float64, t int) (sum float64) {
	for j, f := range l.Filters {
		column := columns[j]
		for k, lag := range f.Lags {
			sum += f.Weights[k] * column[t-lag]
		}
	}
	return sum
}

func (l Line) longestLag() (longest int) {
	for _, f := range l.Filters {
		if len(f.Lags) > 0 {
			longest = max(longest, f.Lags[len(f.Lags)-1])
		}
	}
	return longest
}

// residuals returns the errors of the line at the given steps.
func (l Line) residuals(d *Data, steps []int) []float64 {
	e := make([]float64, len(steps))
	for i, t := range steps {
		e[i] = d.columns[0][t] - l.Constant - l.sum(d.columns, t)
	}
	return e
}

// lineSum adds up terms. It holds the weight of each lag of each column.
type lineSum struct {
	constant float64
	weights  []map[int]float64
}

func newLineSum(columns int) *lineSum {
	s := &lineSum{weights: make([]map[int]float64, columns)}
	for j := range s.weights {
		s.weights[j] = map[int]float64{}
	}
	return s
}

func (s *lineSum) add(weight float64, t term) {
	for lag, w := range t.weights {
		s.weights[t.column][lag] += weight * w
	}
}

func (s *lineSum) line() Line {
	l := Line{s.constant, make([]Filter, len(s.weights))}
	for j, weights := range s.weights {
		f := &l.Filters[j]
		f.Lags = slices.Sorted(maps.Keys(weights))
		for _, lag := range f.Lags {
			f.Weights = append(f.Weights, weights[lag])
		}
	}
	return l
}

// stabilized returns a filter whose recursion cannot explode, and whether that
// is f itself. It moves all the roots towards zero by as little as will do. A
// differenced filter, whose weights sum to 1, keeps that root.
func (f Filter) stabilized(differenced bool) (Filter, bool) {
	const slack = 1 + 1e-5 // An exact season has its roots on the unit circle.
	w := make([]float64, f.Lags[len(f.Lags)-1])
	for k, lag := range f.Lags {
		w[lag-1] = f.Weights[k]
	}
	if differenced { // The same recursion on the changes.
		floats.AddConst(-1, floats.CumSum(w, w))
		w = w[:len(w)-1]
	}
	if stable(damped(w, slack)) {
		return f, true
	}
	lo, hi := 1.0, 1+1e-4
	for ; !stable(damped(w, hi)) && !math.IsInf(hi, 1); lo, hi = hi, 1+4*(hi-1) {
	}
	for range 6 {
		if mid := (lo + hi) / 2; stable(damped(w, mid)) {
			hi = mid
		} else {
			lo = mid
		}
	}
	if w = damped(w, hi); differenced {
		w = floats.SubTo(make([]float64, len(w)+1), append(w, 0), append([]float64{-1}, w...))
	}
	var s Filter
	for k, weight := range w {
		if weight != 0 {
			s.Lags, s.Weights = append(s.Lags, k+1), append(s.Weights, weight)
		}
	}
	return s, false
}

// damped returns the weights, of lags 1 and up, whose roots are those of w over radius.
func damped(w []float64, radius float64) []float64 {
	w = slices.Clone(w)
	factor := 1.0
	for k := range w {
		factor /= radius
		w[k] *= factor
	}
	return w
}

// stable reports whether every root lies within the unit circle, by running
// Levinson's recursion backwards. It overwrites w.
func stable(w []float64) bool {
	for p := len(w) - 1; p >= 0; p-- {
		k := w[p]
		if !(math.Abs(k) < 1) {
			return false
		}
		scale := 1 / (1 - k*k)
		for i, j := 0, p-1; i <= j; i, j = i+1, j-1 {
			w[i], w[j] = (w[i]+k*w[j])*scale, (w[j]+k*w[i])*scale
		}
	}
	return true
}

// growth returns how many times wider than one step's the error is at each of
// n steps, if the filter is right and its constant was learned from so many rows.
func (f Filter) growth(n, rows int) []float64 {
	response, growth := make([]float64, n), make([]float64, n)
	var sum, squares float64
	for h := range n {
		if h == 0 {
			response[0] = 1
		}
		for k, lag := range f.Lags {
			if lag > h {
				break
			}
			response[h] += f.Weights[k] * response[h-lag]
		}
		sum, squares = sum+response[h], squares+response[h]*response[h]
		growth[h] = math.Sqrt((squares + sum*sum/float64(rows)) / (1 + 1/float64(rows)))
		if h > 0 {
			growth[h] = max(growth[h], growth[h-1])
		}
	}
	return growth
}
