package tube

import (
	"fmt"
	"math"
	"slices"
)

const (
	// cells is the number of equal intervals that sampling starts from.
	cells = 1 << 13

	// maxSamples bounds time and memory. A segment takes about 20 samples.
	maxSamples = 1 << 22

	// epsilon is the relative spacing of float64 values.
	epsilon = 0x1p-52
)

type point struct{ x, y float64 }

// A sampler replaces a function by a fine polyline.
type sampler struct {
	f      func(float64) float64
	tol    float64 // of the curve to be made
	slack  float64 // how far the polyline may be from f
	points []point
}

// Even returns f at the ends of n equal intervals of [lo, hi], leaving out
// ends that rounding makes equal.
func Even(f func(float64) float64, lo, hi float64, n int) (xs, ys []float64, err error) {
	xs, ys = make([]float64, 0, n+1), make([]float64, 0, n+1)
	for i := range n + 1 {
		x := hi
		if i < n {
			x = min(lo+(hi-lo)*(float64(i)/float64(n)), hi)
		}
		if i > 0 && x == xs[len(xs)-1] {
			continue
		}
		p, err := evaluate(f, x)
		if err != nil {
			return nil, nil, err
		}
		xs, ys = append(xs, x), append(ys, p.y)
	}
	return xs, ys, nil
}

func evaluate(f func(float64) float64, x float64) (point, error) {
	y := f(x)
	if math.IsNaN(y) || math.IsInf(y, 0) {
		return point{}, fmt.Errorf("f(%v) is %v", x, y)
	}
	return point{x, y}, nil
}

// sample refines the values ys of f at xs into a polyline within slack of f.
func sample(f func(float64) float64, xs, ys []float64, tol, slack float64) ([]point, error) {
	s := sampler{f: f, tol: tol, slack: slack, points: make([]point, 1, len(xs))}
	s.points[0] = point{xs[0], ys[0]}
	for i, y := range ys {
		if err := s.checkRounding(point{xs[i], y}); err != nil {
			return nil, err
		}
	}
	for i := 1; i < len(xs); i++ {
		if err := s.extend(point{xs[i], ys[i]}); err != nil {
			return nil, err
		}
	}
	return s.points, nil
}

func (s *sampler) checkRounding(p point) error {
	if s.tol < 64*epsilon*math.Abs(p.y) {
		return roundingError(s.tol, p)
	}
	return nil
}

func roundingError(tol float64, p point) error {
	return fmt.Errorf("a tolerance of %.3g is lost in rounding at x = %v, where f is %v", tol, p.x, p.y)
}

// extend continues the polyline to b.
func (s *sampler) extend(b point) error {
	a := s.points[len(s.points)-1]
	if len(s.points) >= maxSamples {
		return fmt.Errorf("f cannot be followed to within %.3g near x = %.6g: it takes over %d samples", s.tol, a.x, maxSamples)
	}
	if err := s.checkRounding(b); err != nil {
		return err
	}

	// Two probes see an inflection that a midpoint would miss, and their
	// irrational places keep a periodic f from hiding between them.
	var probes [2]point
	n, straight := 0, true
	for _, t := range [...]float64{1 / math.Pi, 1 - 1/math.E} {
		x := a.x + t*(b.x-a.x)
		if x <= a.x || x >= b.x || n > 0 && x == probes[0].x {
			continue
		}
		p, err := evaluate(s.f, x)
		if err != nil {
			return err
		}
		probes[n] = p
		n++
		// A convex arc is at most 1.6 times as far from its chord as the probes are.
		straight = straight && 1.6*math.Abs(p.y-line{a, b}.at(x)) <= s.slack
	}
	if n == 0 && math.Abs(b.y-a.y) > 2*(s.tol-s.slack) {
		x := b.x
		if a.x == 0 {
			x = 0 // rather than 5e-324
		}
		return fmt.Errorf("f jumps by %.3g at x = %.15g, too far for a continuous curve to stay within %.3g", b.y-a.y, x, s.tol)
	}
	if straight {
		if len(s.points) == cap(s.points) { // append alone would copy millions of them five times over
			s.points = slices.Grow(s.points, len(s.points))
		}
		s.points = append(s.points, b)
		return nil
	}
	for _, p := range probes[:n] {
		if err := s.extend(p); err != nil {
			return err
		}
	}
	return s.extend(b)
}
