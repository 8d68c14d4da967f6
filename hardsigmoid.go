package sigmoidnet

import (
	"slices"

	"gonum.org/v1/gonum/interp"
)

// hardSigmoid is flat at 0 up to r = −3, flat at 1 from r = 3, and straight between.
func hardSigmoid(r float64) float64 { return min(max((r+3)/6, 0), 1) }

// Ramp is a hard sigmoid given by its ends: 0 up to X0, Height from X1 on, and
// straight between.
type Ramp struct{ X0, X1, Height float64 }

// Predict returns the ramp's value at x.
func (r Ramp) Predict(x float64) float64 {
	switch {
	case x <= r.X0:
		return 0
	case x >= r.X1:
		return r.Height
	}
	return r.Height * ((x - r.X0) / (r.X1 - r.X0))
}

// unit returns the w, b and c that make c·hardSigmoid(b + w·x) this ramp:
// w sets its slope, b its place and c its height. With a sigmoid in place of
// the hard one, the same three numbers round off its corners.
func (r Ramp) unit() (w, b, c float64) {
	w = 6 / (r.X1 - r.X0)
	return w, -3 - w*r.X0, r.Height
}

// PiecewiseLinear is a continuous curve of straight segments that join at
// knots. It is flat beyond its first and last knots, so it is exactly
//
//	y = constant + Σ rampᵢ(x)
//
// with one [Ramp] for each segment. Given enough segments it follows any
// continuous function: see [Approximate], and [FitPiecewise] for noisy data.
//
// A curve never changes, and any number of goroutines may use it. The zero
// value has no knots and is not a curve.
type PiecewiseLinear struct{ xs, ys []float64 }

var (
	_ interp.Predictor = Ramp{}
	_ interp.Predictor = (*PiecewiseLinear)(nil)
)

// NewPiecewiseLinear returns the curve through the knots (xs[i], ys[i]), which
// it copies. There must be at least two, all finite, with xs strictly increasing.
func NewPiecewiseLinear(xs, ys []float64) (*PiecewiseLinear, error) {
	if err := checkKnots(xs, ys); err != nil {
		return nil, err
	}
	return &PiecewiseLinear{slices.Clone(xs), slices.Clone(ys)}, nil
}

// Ramps returns the curve as a constant, which is its value at the first knot,
// plus one ramp for each segment. The constant and the first k ramps make the
// first k segments.
func (p *PiecewiseLinear) Ramps() (constant float64, ramps []Ramp) {
	ramps = make([]Ramp, p.Segments())
	for i := range ramps {
		ramps[i] = p.ramp(i)
	}
	return p.ys[0], ramps
}

// ramp returns the ramp that rises or falls with segment i, and is flat elsewhere.
func (p *PiecewiseLinear) ramp(i int) Ramp {
	return Ramp{X0: p.xs[i], X1: p.xs[i+1], Height: p.ys[i+1] - p.ys[i]}
}

// Predict returns the curve's value at x.
func (p *PiecewiseLinear) Predict(x float64) float64 {
	// Ramps that have ended add up to the last knot passed, and those that have
	// not begun add nothing. That leaves one.
	next, onKnot := slices.BinarySearch(p.xs, x)
	switch {
	case onKnot:
		return p.ys[next]
	case next == len(p.xs):
		return p.ys[next-1]
	}
	i := max(next-1, 0)
	return p.ys[i] + p.ramp(i).Predict(x)
}

// Segments returns the number of segments, which is one less than that of knots.
func (p *PiecewiseLinear) Segments() int { return max(len(p.xs)-1, 0) }

// Knots returns copies of the knots' coordinates, from left to right.
func (p *PiecewiseLinear) Knots() (xs, ys []float64) {
	return slices.Clone(p.xs), slices.Clone(p.ys)
}

// Breakpoints returns the x of each knot at which two segments meet.
func (p *PiecewiseLinear) Breakpoints() []float64 {
	return slices.Clone(p.xs[1:p.Segments()])
}

// Slopes returns the slope of each segment.
func (p *PiecewiseLinear) Slopes() []float64 {
	slopes := make([]float64, p.Segments())
	for i := range slopes {
		r := p.ramp(i)
		slopes[i] = r.Height / (r.X1 - r.X0)
	}
	return slopes
}
