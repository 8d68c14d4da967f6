package sigmoidnet

import (
	"errors"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/x/sigmoidnet/internal/figure"
)

// Curve is a named function of one variable, for [PlotCurves]. Exactly one of
// Func, Model and Piecewise must be set.
type Curve struct {
	Name string // empty leaves the curve out of the legend

	// Func is sampled at about 2,000 points across the range, so a spike between
	// two of them is missed. A value that is not finite leaves a gap.
	Func      func(x float64) float64
	Model     *Model // with one input
	Piecewise *PiecewiseLinear

	Color  color.Color // nil goes by position: red, blue, orange, black, sky blue
	Dashed bool
}

// PlotCurves draws up to 15 curves from lo to hi, over those of the points
// (xs[i], ys[i]) that lie in that range. For no data, xs and ys are nil.
func PlotCurves(lo, hi float64, xs, ys []float64, curves ...Curve) (*plot.Plot, error) {
	if err := checkCurveRange(lo, hi); err != nil {
		return nil, err
	}
	if len(xs) != len(ys) {
		return nil, fmt.Errorf("sigmoidnet: %d xs for %d ys", len(xs), len(ys))
	}
	if len(curves) > figure.Styles {
		return nil, fmt.Errorf("sigmoidnet: %d curves: a figure takes at most %d", len(curves), figure.Styles)
	}
	p := figure.New("x", "y")
	p.X.Min, p.X.Max = lo, hi
	var data figure.XY
	for i, x := range xs {
		if lo <= x && x <= hi {
			data.X, data.Y = append(data.X, x), append(data.Y, ys[i])
		}
	}
	if len(data.X) > 0 {
		figure.Add(p, "data", figure.Points{XY: data, Color: figure.Grey})
	}
	for i, c := range curves {
		xy, err := c.sample(lo, hi)
		if err != nil {
			return nil, fmt.Errorf("%w (curve %d, %q)", err, i, c.Name)
		}
		style := figure.Style(i, 1.6)
		if c.Color != nil {
			style.Color = c.Color
		}
		if c.Dashed {
			style = figure.Dashed(style.Color, 1.3)
		}
		figure.Add(p, c.Name, figure.Line{XY: xy, Style: style})
	}
	return figure.Finish(p)
}

func (c Curve) sample(lo, hi float64) (figure.XY, error) {
	switch {
	case c.Func != nil && c.Model == nil && c.Piecewise == nil:
		return sampleFunc(c.Func, plotGrid(lo, hi, plotSamples, nil)), nil
	case c.Func == nil && c.Model != nil && c.Piecewise == nil:
		if err := checkCurveModel(c.Model); err != nil {
			return figure.XY{}, err
		}
		return sampleModel(c.Model, lo, hi), nil
	case c.Func == nil && c.Model == nil && c.Piecewise != nil:
		if err := checkCurve(c.Piecewise); err != nil {
			return figure.XY{}, err
		}
		return sampleFunc(c.Piecewise.Predict, plotGrid(lo, hi, 1, c.Piecewise.xs)), nil
	}
	return figure.XY{}, errors.New("sigmoidnet: set exactly one of Func, Model and Piecewise")
}

// plotSamples is the number of steps in which a smooth curve is drawn.
const plotSamples = 2048

// plotGrid returns, in order, the ends of n equal steps from lo to hi and the corners that lie between.
// A wide positive range gets n steps of equal ratio too.
func plotGrid(lo, hi float64, n int, corners []float64) []float64 {
	xs := make([]float64, 0, n+1+len(corners))
	for i := range n {
		xs = append(xs, lo+(hi-lo)*(float64(i)/float64(n)))
	}
	if lo > 0 && hi > 10*lo { // the caller may make the axis logarithmic
		corners = slices.Concat(corners, floats.LogSpan(make([]float64, n+1), lo, hi)[1:n])
	}
	for _, x := range corners {
		if lo < x && x < hi {
			xs = append(xs, x)
		}
	}
	xs = append(xs, hi)
	slices.Sort(xs)
	return xs
}

func sampleFunc(f func(float64) float64, xs []float64) figure.XY {
	ys := make([]float64, len(xs))
	for i, x := range xs {
		ys[i] = f(x)
	}
	return figure.XY{X: xs, Y: ys}
}

// sampleModel samples a one-input model evenly and wherever a unit bends, so
// that a sharp unit is not missed. Only so many units count, or the time would
// grow with the square of their number.
func sampleModel(m *Model, lo, hi float64) figure.XY {
	var corners []float64
	for _, i := range largestTerms(m.C(), plotSamples) {
		w, b := m.W().At(i, 0), m.B()[i]
		corners = append(corners, (-3-b)/w, -b/w, (3-b)/w)
	}
	xs := plotGrid(lo, hi, plotSamples, corners)
	return figure.XY{X: xs, Y: m.PredictTo(nil, mat.NewDense(len(xs), 1, xs))}
}

func checkCurve(p *PiecewiseLinear) error {
	if p == nil || len(p.xs) == 0 {
		return errors.New("sigmoidnet: the piecewise-linear curve has no knots")
	}
	return nil
}
