// Package tube approximates a function by a continuous piecewise-linear curve.
// It samples the function finely, puts a tube round the samples, and finds the
// path through the tube that has the fewest segments.
package tube

import (
	"fmt"
	"math"
	"slices"
)

// slackShare is the part of a tolerance that is set aside for what f does
// between samples. It costs half as large a part in extra segments.
const slackShare = 1.0 / 32

// Within returns the knots of a curve within tol of f on [lo, hi].
func Within(f func(float64) float64, lo, hi, tol float64) (xs, ys []float64, err error) {
	xs, ys, err = Even(f, lo, hi, cells)
	if err != nil {
		return nil, nil, err
	}
	slack := tol * slackShare
	points, err := sample(f, xs, ys, tol, slack)
	if err != nil {
		return nil, nil, err
	}
	// A tube far wider than f is tall would drown f in rounding.
	size := magnitude(points)
	u := newUnits(points)

	// Rounding a knot moves a steep segment, which a narrower tube makes up for.
	var stray point
	for _, share := range [...]float64{0.999, 0.9, 0.5} {
		knots := path(points, min(share*(tol-slack), size)/u.y)
		var d float64
		if stray, d = furthest(points, knots); d*u.y <= tol-slack {
			xs, ys = u.restore(knots, lo, hi)
			return xs, ys, nil
		}
	}
	return nil, nil, roundingError(tol, point{stray.x * u.x, stray.y * u.y})
}

// Segments returns the knots of the curve of n segments whose greatest
// distance from f on [lo, hi] is least.
func Segments(f func(float64) float64, lo, hi float64, n int) (xs, ys []float64, err error) {
	low, high := math.Inf(1), math.Inf(-1) // the range of f, as far as it has been seen
	watched := func(x float64) float64 {
		y := f(x)
		if !math.IsNaN(y) && !math.IsInf(y, 0) {
			low, high = min(low, y), max(high, y)
		}
		return y
	}
	if xs, ys, err = Even(watched, lo, hi, cells); err != nil {
		return nil, nil, err
	}

	// Sample ever more finely, until n segments are too few for the tolerance.
	for tol, height := math.MaxFloat64, math.MaxFloat64; ; {
		points, err := sample(watched, xs, ys, tol, tol*slackShare)
		before := height
		if height = min(high-low, math.MaxFloat64); height > 4*before {
			tol = height // a peak has come to light
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		tol = min(tol, height)
		u := newUnits(points)
		knots := path(points, tol/u.y)
		used := float64(len(knots)-1) / float64(n)
		noise := 256*epsilon*max(-low, high) + 256*epsilon*height*(max(-lo, hi)/(hi-lo))
		least := max(1e-11*height, noise)
		if used > 1 {
			knots = widen(points, tol/u.y, n)
		} else if tol > least {
			// For a smooth f the error falls as the square of the segment count.
			tol = max(least, tol*min(0.5, max(1.0/64, 0.9*used*used)))
			continue
		}
		xs, ys = u.restore(knots, lo, hi)
		return pad(xs, ys, n)
	}
}

// widen returns the path through the narrowest tube that n segments can thread,
// given a radius that is too small.
func widen(points []point, small float64, n int) (knots []point) {
	large := math.Inf(1)
	for large > 1.001*small {
		radius := min(2*small, (small+large)/2)
		if k := path(points, radius); len(k)-1 <= n {
			knots, large = k, radius
		} else {
			small = radius
		}
	}
	return knots
}

// pad splits segments evenly, keeping the curve as it is, until there are n.
func pad(xs, ys []float64, n int) (px, py []float64, err error) {
	have := len(xs) - 1
	lo, hi := xs[0], xs[have]
	px, py = append(px, lo), append(py, ys[0])
	for i := 1; i <= have; i++ {
		// By the end of each segment, the knots added are in proportion to the distance.
		parts := i + int(float64(n-have)*((xs[i]-lo)/(hi-lo))) - (len(px) - 1)
		l := line{point{xs[i-1], ys[i-1]}, point{xs[i], ys[i]}}
		for j := 1; j < parts; j++ {
			x := l.a.x + (l.b.x-l.a.x)*(float64(j)/float64(parts))
			px, py = append(px, x), append(py, l.at(x))
		}
		px, py = append(px, xs[i]), append(py, ys[i])
	}
	if px = slices.Compact(px); len(px) != n+1 {
		return nil, nil, TooNarrow(lo, hi, n)
	}
	return px, py, nil
}

// magnitude returns the greatest |y|.
func magnitude(points []point) (size float64) {
	for _, p := range points {
		size = max(size, math.Abs(p.y))
	}
	return size
}

// units are powers of two, so dividing by them is exact. They keep the
// products of coordinates from overflowing or vanishing.
type units struct{ x, y float64 }

// newUnits chooses units for the points and converts the points to them.
func newUnits(points []point) units {
	power := func(v float64) float64 {
		_, exp := math.Frexp(v)
		return math.Ldexp(1, exp-1)
	}
	u := units{power(points[len(points)-1].x - points[0].x), power(magnitude(points))}
	for i, p := range points {
		points[i] = point{p.x / u.x, p.y / u.y}
	}
	return u
}

// restore converts knots to the caller's units, dropping any that coincide.
func (u units) restore(knots []point, lo, hi float64) (xs, ys []float64) {
	last := len(knots) - 1
	xs, ys = append(xs, lo), append(ys, knots[0].y*u.y)
	for _, k := range knots[1:last] {
		if x := k.x * u.x; x > xs[len(xs)-1] && x < hi {
			xs, ys = append(xs, x), append(ys, k.y*u.y)
		}
	}
	return append(xs, hi), append(ys, knots[last].y*u.y)
}

// furthest returns the point furthest from the curve through knots, and its distance.
func furthest(points, knots []point) (far point, distance float64) {
	j := 1
	for _, p := range points {
		for knots[j].x < p.x {
			j++
		}
		if d := math.Abs(p.y - line{knots[j-1], knots[j]}.at(p.x)); !(d <= distance) {
			if far, distance = p, d; math.IsNaN(d) {
				break
			}
		}
	}
	return far, distance
}

// TooNarrow is the error for a range with too few float64 values for n segments.
func TooNarrow(lo, hi float64, n int) error {
	return fmt.Errorf("[%v, %v] is too narrow for %d segments", lo, hi, n)
}
