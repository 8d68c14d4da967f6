package autoreg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Rule forecasts a scaled series one step at a time, taking each forecast as
// the next value.
//
// The line that is best for one step may drift or explode over many, and so may
// a network's corrections. So they serve only as far as they were seen to help,
// and a line that can do neither goes on from there.
type Rule struct {
	Scale  Scale
	Signed bool    // The series had negative values, so a forecast may.
	Top    float64 // The largest scaled value that was learned from.
	Season int     // 1 if there is none.

	Near  Line
	Net   *Net // Corrects Near. It may be nil.
	Reach int  // How many steps Near and Net make, or 0 for all.
	Far   Line

	Rows    int       // How many steps were learned from.
	Spreads []float64 // The mean size of the scaled error at each tested horizon.

	mayRunOn bool // Near is stable and has a level to return to.
}

// History returns how many earlier values a forecast needs.
func (r *Rule) History() int {
	return max(r.Near.longestLag(), r.Far.longestLag(), slices.Max(append(r.Lags(), 1)))
}

// Lags returns the lags of the series that the first step reads.
func (r *Rule) Lags() []int {
	lags := slices.Clone(r.Near.Filters[0].Lags)
	if r.Net != nil {
		lags = append(lags, r.Net.Lags...)
	}
	slices.Sort(lags)
	return slices.Compact(lags)
}

// Inputs returns the number of inputs known in advance.
func (r *Rule) Inputs() int { return len(r.Near.Filters) - 1 }

// walker runs a rule forward, again and again in the same memory.
type walker struct {
	*Rule
	data           *Data
	history        int
	columns        [][]float64
	row            []float64
	floor, ceiling float64
	record         record
	amendment      // Of the last walk.
}

func (r *Rule) walker(d *Data, from, horizon int) *walker {
	w := &walker{Rule: r, data: d, history: r.History(), columns: slices.Clone(d.columns), ceiling: math.Inf(1)}
	w.columns[0] = make([]float64, w.history+horizon)
	if r.Net != nil {
		w.row = make([]float64, r.Net.Width(r.Inputs()))
	}
	if r.Signed || d.signed {
		w.floor = math.Inf(-1)
	}
	w.record = w.newRecord(from)
	return w
}

// walk returns the scaled forecasts for n steps from origin on, which are yet
// to be bounded. They last until the next call.
func (w *walker) walk(origin, n int) []float64 {
	u := w.columns[0]
	copy(u, w.data.columns[0][origin-w.history:origin])
	for j := 1; j < len(w.columns); j++ {
		w.columns[j] = w.data.columns[j][origin-w.history:]
	}
	if w.Scale.Log {
		w.ceiling = max(w.Top, slices.Max(u[:w.history]), -slices.Min(u[:w.history])) + math.Log(headroom)
	}
	w.amendment = w.review(origin)
	for h := range n {
		t := w.history + h
		if w.Reach > 0 && h >= w.Reach {
			u[t] = w.Far.Constant + w.Far.sum(w.columns, t)
		} else if u[t] = w.Near.Constant + w.Near.sum(w.columns, t); w.Net != nil && !w.dropNet {
			u[t] += w.Net.correction(w.row, w.columns, t, u[t])
		}
		u[t] = max(u[t], w.floor)
	}
	path := u[w.history:][:n]
	floats.AddConst(w.shift, path) // Fed back, it would add up to a trend.
	return path
}

// headroom is how many times its record a series may grow exponentially.
const headroom = 4

// bounded keeps a scaled value of the last walk above the floor. Past the
// ceiling it turns exponential growth, which never lasts, into a straight line.
func (w *walker) bounded(u float64) float64 {
	u = max(u, w.floor)
	if excess := math.Abs(u) - w.ceiling; excess > 0 {
		return math.Copysign(w.ceiling+math.Log1p(excess), u)
	}
	return u
}

// Forecast returns the n values that follow d, whose inputs cover them too. It
// also returns a function that gives the value at step h, from 0, if the scaled
// error there is e, or would be in ordinary times.
func (r *Rule) Forecast(d *Data, n int) (values []float64, moved func(h int, e float64) float64) {
	w := r.walker(d, len(d.series), n)
	path := w.walk(len(d.series), n)
	moved = func(h int, e float64) float64 { return r.Scale.from(w.bounded(path[h] + (1+w.excess)*e)) }
	values = make([]float64, n)
	for h := range values {
		values[h] = moved(h, 0)
	}
	return values, moved
}
