package segmented

import (
	"cmp"
	"math"
	"slices"
)

type row struct{ x, y float64 }

// data holds rows sorted by x, in a frame where they are near 0 and of size 1.
type data struct {
	x     []float64 // the distinct values of x
	first []int     // the rows at x[i] are first[i] to first[i+1]−1
	y     []float64 // by row

	low, high float64 // the range of y
	wide      float64 // a gap in x longer than this is a hole in the data
}

// An axis maps the caller's values to the frame of the search.
type axis struct{ centre, unit float64 }

// newAxis returns an axis for values from low to high. The unit is a power of
// two, so it adds no rounding.
func newAxis(low, centre, high float64) axis {
	_, exp := math.Frexp(high - low)
	return axis{centre, math.Ldexp(1, exp-1)}
}

func (a axis) to(v float64) float64   { return (v - a.centre) / a.unit }
func (a axis) from(v float64) float64 { return a.centre + v*a.unit }

// sortRows pairs xs with ys in an order that does not depend on the one given.
func sortRows(xs, ys []float64) []row {
	rows := make([]row, len(xs))
	for i, x := range xs {
		rows[i] = row{x, ys[i]}
	}
	slices.SortFunc(rows, func(a, b row) int {
		switch {
		case a.x < b.x:
			return -1
		case a.x > b.x:
			return 1
		}
		return cmp.Compare(a.y, b.y)
	})
	return rows
}

// newData groups n sorted rows, leaving out those for which at reports false.
func newData(n int, at func(r int) (row, bool)) *data {
	d := &data{
		x: make([]float64, 0, n), first: make([]int, 0, n+1), y: make([]float64, 0, n),
		low: math.Inf(1), high: math.Inf(-1),
	}
	for r := range n {
		p, ok := at(r)
		if !ok {
			continue
		}
		if len(d.x) == 0 || p.x != d.x[len(d.x)-1] {
			d.x, d.first = append(d.x, p.x), append(d.first, len(d.y))
		}
		d.y = append(d.y, p.y)
		d.low, d.high = min(d.low, p.y), max(d.high, p.y)
	}
	d.first = append(d.first, len(d.y))
	d.wide = 20 * median(len(d.x)-1, func(i int) float64 { return d.x[i+1] - d.x[i] })
	return d
}

// derive returns the data with row r's y replaced, or the row left out, as f
// says. It calls f in order of r.
func (d *data) derive(f func(r int) (y float64, keep bool)) *data {
	i := 0
	return newData(len(d.y), func(r int) (row, bool) {
		if r == d.first[i+1] {
			i++
		}
		y, keep := f(r)
		return row{d.x[i], y}, keep
	})
}

// thin returns about n of the rows, evenly spread, with the first and the last.
func (d *data) thin(n int) *data {
	if len(d.y) <= n {
		return d
	}
	share, next := float64(n)/float64(len(d.y)), 0.0
	return d.derive(func(r int) (float64, bool) {
		// The golden ratio keeps the choice out of step with any period in the data.
		at := next
		if next += math.Phi - 1; next >= 1 {
			next--
		}
		return d.y[r], at < share || r == len(d.y)-1
	})
}

// wild reports whether k lies between points and too far outside the range of
// y. No point objects to such a knot, but nobody would believe it. A real
// corner may fall between neighbouring points and overshoot them, so only in a
// hole is the limit strict.
func (d *data) wild(k knot) bool {
	if k.x == d.x[k.i] {
		return false
	}
	margin := d.high - d.low
	if d.x[k.i+1]-d.x[k.i] > d.wide {
		margin /= 20
	}
	return !(k.y >= d.low-margin && k.y <= d.high+margin)
}

// locate returns a knot at x, which must not be below the first x.
func (d *data) locate(x float64) knot {
	i, found := slices.BinarySearch(d.x, x)
	if !found {
		i--
	}
	return knot{i: i, x: x}
}

// residuals sets e to y less the curve through the knots, row by row.
func (d *data) residuals(e []float64, knots []knot) {
	e = e[:len(d.y)]
	i := 0
	for j, b := range knots[1:] {
		a := knots[j]
		slope := (b.y - a.y) / (b.x - a.x)
		for ; i <= b.i; i++ {
			v := a.y + slope*(d.x[i]-a.x)
			for r := d.first[i]; r < d.first[i+1]; r++ {
				e[r] = d.y[r] - v
			}
		}
	}
}

// median returns the median of n values, or of a thousand spread among them.
func median(n int, value func(i int) float64) float64 {
	if n == 0 {
		return 0
	}
	v := make([]float64, min(n, 1001))
	for j := range v {
		v[j] = value(int(int64(j) * int64(n) / int64(len(v))))
	}
	slices.Sort(v)
	return v[len(v)/2]
}
