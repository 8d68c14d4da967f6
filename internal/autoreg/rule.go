package autoreg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Predictor is the root package's model.
type Predictor interface{ Predict(x []float64) float64 }

// Rule forecasts a scaled series one step at a time, taking each forecast as
// the next value.
//
// The line that is best for one step may drift or explode over many, and so may
// a network's corrections. So they serve only as far as they were seen to help,
// and a line that can do neither goes on from there.
type Rule struct {
	Scale       Scale
	Signed      bool // The series had negative values, so a forecast may.
	Season      int  // 1 if there is none.
	Differenced bool // The lines' weights on the series sum to 1.

	Near    Line
	Net     Predictor // Corrects Near. It may be nil.
	NetLags []int
	Reach   int // How many steps Near and Net make, or 0 for all.
	Far     Line

	Rows    int       // How many steps were learned from.
	Spreads []float64 // The mean size of the scaled error at each tested horizon.

	mayRunOn bool // Near is stable and has a level to return to.
}

// History returns how many earlier values a forecast needs.
func (r *Rule) History() int {
	return max(r.Near.longestLag(), r.Far.longestLag(), slices.Max(append([]int{1}, r.NetLags...)))
}

// Lags returns the lags of the series that the first step reads.
func (r *Rule) Lags() []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Near.Filters[0].Lags, r.NetLags))))
}

// Inputs returns the number of inputs known in advance.
func (r *Rule) Inputs() int { return len(r.Near.Filters) - 1 }

// NetInputs returns the length of the network's row.
func (r *Rule) NetInputs() int { return len(r.NetLags) + r.Inputs() }

// netRow sets what the network sees at step t: its lags, less their mean if the
// rule is differenced, and then the inputs.
func (r *Rule) netRow(row []float64, columns [][]float64, t int) {
	lagged := row[:len(r.NetLags)]
	for k, lag := range r.NetLags {
		lagged[k] = columns[0][t-lag]
	}
	if r.Differenced {
		floats.AddConst(-floats.Sum(lagged)/float64(len(lagged)), lagged)
	}
	for j, x := range columns[1:] {
		row[len(lagged)+j] = x[t]
	}
}

// walker runs a rule forward, again and again in the same memory.
type walker struct {
	*Rule
	data    *Data
	history int
	columns [][]float64
	row     []float64
	floor   float64
	growth  float64 // The logarithm's rise in each of Far's steps.
}

func (r *Rule) walker(d *Data, horizon int) *walker {
	w := &walker{Rule: r, data: d, history: r.History(), columns: slices.Clone(d.columns), row: make([]float64, r.NetInputs())}
	w.columns[0] = make([]float64, w.history+horizon)
	if r.Signed || d.signed {
		w.floor = math.Inf(-1)
	}
	if r.Scale.Log && r.Differenced {
		var age float64
		for k, lag := range r.Far.Filters[0].Lags {
			age += r.Far.Filters[0].Weights[k] * float64(lag)
		}
		w.growth = max(r.Far.Constant/max(age, 1), 0)
	}
	return w
}

// walk returns the scaled forecasts for n steps from origin on. They last until the next call.
func (w *walker) walk(origin, n int) []float64 {
	u := w.columns[0]
	copy(u, w.data.columns[0][origin-w.history:origin])
	for j := 1; j < len(w.columns); j++ {
		w.columns[j] = w.data.columns[j][origin-w.history:]
	}
	for h := range n {
		t := w.history + h
		if w.Reach > 0 && h >= w.Reach {
			// Past the tested horizon, exponential growth goes on in a straight line.
			fade := 1 + w.growth*float64(max(h-len(w.Spreads), 0))
			u[t] = w.Far.Constant/fade + w.Far.sum(w.columns, t)
		} else if u[t] = w.Near.Constant + w.Near.sum(w.columns, t); w.Net != nil {
			w.netRow(w.row, w.columns, t)
			u[t] += w.Net.Predict(w.row)
		}
		u[t] = max(u[t], w.floor)
	}
	return u[w.history:][:n]
}

// Forecast returns the n values that follow d, whose inputs cover them too. It
// also returns a function that gives the value at step h, from 0, if the scaled
// error there is e.
func (r *Rule) Forecast(d *Data, n int) (values []float64, moved func(h int, e float64) float64) {
	w := r.walker(d, n)
	path := w.walk(len(d.series), n)
	moved = func(h int, e float64) float64 { return r.Scale.from(max(path[h]+e, w.floor)) }
	values = make([]float64, n)
	for h := range values {
		values[h] = moved(h, 0)
	}
	return values, moved
}
