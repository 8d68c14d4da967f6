package main

import (
	"fmt"
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot"

	"github.com/x/sigmoidnet"
)

// redCurve returns the piecewise-linear curve that the pictures follow.
func redCurve() (*sigmoidnet.PiecewiseLinear, error) {
	return sigmoidnet.NewPiecewiseLinear([]float64{-3, -1, 1, 3}, []float64{1, 4, 2, 3.5})
}

// wave is a smooth curve to approximate on [0, 4].
func wave(x float64) float64 { return 2 + 2*math.Exp(-x/2)*math.Sin(4*x) }

func overview() ([]*plot.Plot, error) {
	curve, err := sigmoidnet.NewPiecewiseLinear([]float64{0, 1, 2.5, 3.5, 5}, []float64{3, 5.2, 3.8, 5.3, 4.6})
	if err != nil {
		return nil, err
	}
	var ps panels
	ps.add("A constant plus hard sigmoids")(sigmoidnet.PlotRamps(curve, -1))
	ps.add("y = bias + Σ cᵢ σ(bᵢ + wᵢx)")(sigmoidnet.PlotUnits(curve.Model(sigmoidnet.Sigmoid), -0.5, 5.5))
	for _, p := range ps.plots {
		p.Y.Min, p.Y.Max = -1.7, 5.6
	}
	return ps.plots, ps.err
}

func rampByRamp() ([]*plot.Plot, error) {
	red, err := redCurve()
	if err != nil {
		return nil, err
	}
	var ps panels
	for k, title := range []string{"The constant", "plus the first ramp", "plus the second", "plus the third"} {
		ps.add(title)(sigmoidnet.PlotRamps(red, k))
	}
	return ps.plots, ps.err
}

func moreUnits() ([]*plot.Plot, error) {
	const lo, hi = 0, 4
	var (
		ps                panels
		units, even, best []float64
	)
	for _, n := range []int{2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64} {
		evenly, err := sigmoidnet.ApproximateEvenly(wave, lo, hi, n)
		if err != nil {
			return nil, err
		}
		fitted, err := sigmoidnet.ApproximateSegments(wave, lo, hi, n)
		if err != nil {
			return nil, err
		}
		units = append(units, float64(n))
		even, best = append(even, distance(evenly, lo, hi)), append(best, distance(fitted, lo, hi))
		if n == 4 || n == 8 || n == 16 {
			ps.add(fmt.Sprintf("%d units", n))(sigmoidnet.PlotCurves(lo, hi, nil, nil,
				sigmoidnet.Curve{Name: "best knots", Piecewise: fitted},
				sigmoidnet.Curve{Name: "even knots", Piecewise: evenly},
				sigmoidnet.Curve{Name: "f", Func: wave, Color: color.Black, Dashed: true}))
		}
	}
	ps.add("The greatest error falls as 1/n²")(errorByUnits(units, best, even))
	return ps.plots, ps.err
}

// distance returns how far curve strays from wave.
func distance(curve *sigmoidnet.PiecewiseLinear, lo, hi float64) float64 {
	var worst float64
	for x := lo; x <= hi; x += (hi - lo) / 4096 {
		worst = max(worst, math.Abs(curve.Predict(x)-wave(x)))
	}
	return worst
}

func errorByUnits(units, best, even []float64) (*plot.Plot, error) {
	curves := []sigmoidnet.Curve{{Name: "best knots"}, {Name: "even knots"}}
	for i, errs := range [][]float64{best, even} {
		var err error
		if curves[i].Piecewise, err = sigmoidnet.NewPiecewiseLinear(units, errs); err != nil {
			return nil, err
		}
	}
	p, err := sigmoidnet.PlotCurves(units[0], units[len(units)-1], nil, nil, curves...)
	if err != nil {
		return nil, err
	}
	p.X.Label.Text, p.Y.Label.Text = "units, n", "error"
	p.X.Scale, p.Y.Scale = plot.LogScale{}, plot.LogScale{}
	p.X.Min = units[0]
	return p, nil
}

func softAndHard() ([]*plot.Plot, error) {
	var ps panels
	ps.add("A sigmoid is a ramp with its corners rounded")(sigmoidnet.PlotCurves(-7, 7, nil, nil,
		sigmoidnet.Curve{Name: "sigmoid", Func: sigmoidnet.Sigmoid.Apply},
		sigmoidnet.Curve{Name: "hard sigmoid", Func: sigmoidnet.HardSigmoid.Apply}))
	return ps.plots, ps.err
}

func parameters() ([]*plot.Plot, error) {
	var ps panels
	for i, vary := range []struct {
		name, does string
		values     []float64
	}{
		{"w", "sets the slope", []float64{0.5, 1, 4}},
		{"b", "shifts it", []float64{-3, 0, 3}},
		{"c", "sets the height", []float64{0.5, 1, 2}},
	} {
		var curves []sigmoidnet.Curve
		for _, v := range vary.values {
			m := sigmoidnet.NewModel(1, 1, sigmoidnet.Sigmoid, []float64{1, 0, 1, 0}) // θ is w, b, c and the bias
			m.Theta()[i] = v
			name := strings.ReplaceAll(fmt.Sprintf("%s = %g", vary.name, v), "-", "−")
			curves = append(curves, sigmoidnet.Curve{Name: name, Model: m})
		}
		ps.add(vary.name + " " + vary.does)(sigmoidnet.PlotCurves(-8, 8, nil, nil, curves...))
	}
	return ps.plots, ps.err
}

func network() ([]*plot.Plot, error) {
	m := sigmoidnet.NewModel(3, 3, sigmoidnet.Sigmoid, []float64{
		1, 0, -1, 0.5, -2, 1, -1, 1, 2, // W, column by column
		0, 1, -2, // b
		2, -1, 3, // c
		0.5, // bias
	})
	var ps panels
	ps.add("")(sigmoidnet.PlotNetwork(m, "3 days ago", "2 days ago", "yesterday"))
	return ps.plots, ps.err
}
