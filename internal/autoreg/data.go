// Package autoreg is the machinery of forecasting: it finds a series' seasons,
// chooses and fits linear autoregressions, runs them forward with or without a
// network's corrections, and measures their errors.
package autoreg

import (
	"math"
	"slices"

	"github.com/x/sigmoidnet/internal/robust"
)

// Scale turns a series' values into those that a rule works on.
//
// The logarithm is asinh(y/Unit). That is log y plus a constant for y well
// above Unit, but it takes zeros, and a negative value that turns up later.
type Scale struct {
	Log  bool
	Unit float64
}

func newScale(series []float64, log bool) Scale {
	var sizes []float64
	for _, y := range series {
		if math.Abs(y) > 0 {
			sizes = append(sizes, math.Abs(y))
		}
	}
	if len(sizes) == 0 {
		return Scale{log, 1}
	}
	largest := slices.Max(sizes)
	if !log { // A power of two changes no digit, and keeps squares finite.
		_, exponent := math.Frexp(largest)
		return Scale{false, math.Ldexp(0.5, exponent)}
	}
	unit := slices.Min(sizes) / 100
	if slices.ContainsFunc(series, func(y float64) bool { return y <= 0 }) {
		unit = 2 * robust.Quantile(sizes, 0.05) // For counts, much like log(1 + y).
	}
	return Scale{true, min(max(unit, largest*1e-100, math.SmallestNonzeroFloat64), largest)}
}

func (s Scale) to(y float64) float64 {
	if s.Log {
		return math.Asinh(y / s.Unit)
	}
	return y / s.Unit
}

func (s Scale) from(u float64) float64 {
	if s.Log {
		return math.Sinh(u) * s.Unit
	}
	return u * s.Unit
}

// Data is a series and its inputs, ready for a rule.
type Data struct {
	// The first column is the scaled series, and the others are the inputs
	// that are known in advance. Their gaps are filled.
	columns [][]float64
	series  []float64 // As it came.
	known   []bool    // Neither the value nor an input was missing.
	signed  bool      // Some value is negative.
}

// NewData returns the data for a series, in which NaN marks a gap. Each input
// is at least as long. The arguments are not changed.
func NewData(series []float64, inputs [][]float64, scale Scale, season int) *Data {
	d := &Data{series: series, known: make([]bool, len(series))}
	u := make([]float64, len(series))
	for t, y := range series {
		u[t], d.known[t] = scale.to(y), !math.IsNaN(y)
		d.signed = d.signed || y < 0
	}
	d.columns = append(d.columns, fill(u, season))
	for _, x := range inputs {
		for t := range d.known {
			d.known[t] = d.known[t] && !math.IsNaN(x[t])
		}
		d.columns = append(d.columns, fill(slices.Clone(x), 1))
	}
	return d
}

// steps returns the steps from the given one on that can be learned from or
// scored. Such a step and the one before are known, so no value that was
// filled in before it depends on it.
func (d *Data) steps(from int) (steps []int) {
	for t := max(from, 1); t < len(d.known); t++ {
		if d.known[t] && d.known[t-1] {
			steps = append(steps, t)
		}
	}
	return steps
}

// fill replaces each run of NaNs in v by the season before it, tilted to meet
// the values at both ends. With no season that is a straight line.
func fill(v []float64, season int) []float64 {
	for a := 0; a < len(v); a++ {
		if !math.IsNaN(v[a]) {
			continue
		}
		b := a
		for b < len(v) && math.IsNaN(v[b]) {
			b++
		}
		switch {
		case a > 0:
			bridge(v, a, b, season)
		case b < len(v):
			copy(v, slices.Repeat(v[b:b+1], b))
		}
		a = b
	}
	return v
}

// bridge fills v[a:b], where a > 0.
func bridge(v []float64, a, b, season int) {
	var rise float64 // Over a season.
	if season < 2 || a <= season {
		season = 1
	} else {
		rise = v[a-1] - v[a-1-season]
	}
	for t := a; t < b; t++ {
		v[t] = v[t-season] + rise
	}
	if b < len(v) {
		miss := v[b] - v[b-season] - rise
		for t := a; t < b; t++ {
			v[t] += miss * float64(t-a+1) / float64(b-a+1)
		}
	}
}
