package sigmoidnet_test

import (
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/x/sigmoidnet"
	"github.com/x/sigmoidnet/internal/figure"
)

func plotModel(inputs, hidden int) *sigmoidnet.Model {
	m := sigmoidnet.NewModel(inputs, hidden, sigmoidnet.Sigmoid, nil)
	m.Init(nil)
	return m
}

func eightRamps(t testing.TB) *sigmoidnet.PiecewiseLinear {
	curve, err := sigmoidnet.NewPiecewiseLinear([]float64{0, 1, 2, 3.5, 4, 6, 7, 8.5, 10}, []float64{2, 5, 3, 6, 5.5, 1, 2, 4.5, 3})
	if err != nil {
		t.Fatal(err)
	}
	return curve
}

func TestPlotCurves(t *testing.T) {
	m := sigmoidnet.NewModel(1, 1, sigmoidnet.Sigmoid, []float64{2, -1, 3, 0.5})
	p := mustPlot(t)(sigmoidnet.PlotCurves(-2, 9, []float64{1, 2, 99}, []float64{3, 4, 5},
		sigmoidnet.Curve{Name: "sin", Func: math.Sin},
		sigmoidnet.Curve{Name: "model", Model: m},
		sigmoidnet.Curve{Piecewise: eightRamps(t), Color: color.Black}))
	checkInk(t, p, figure.Red, -2, 9, math.Sin)
	checkInk(t, p, figure.Blue, -2, 9, func(x float64) float64 { return 0.5 + 3/(1+math.Exp(1-2*x)) })
	checkInk(t, p, color.Black, -2, 9, eightRamps(t).Predict)
	if got := dotsOf(t, p, figure.Grey); !slices.EqualFunc(got, plotter.XYs{{X: 1, Y: 3}, {X: 2, Y: 4}}, sameXY) {
		t.Errorf("dots at %v", got)
	}

	p = mustPlot(t)(sigmoidnet.PlotCurves(-2, 2, nil, nil, sigmoidnet.Curve{Func: func(x float64) float64 { return math.Sqrt(x*x - 1) }}))
	for _, line := range inkOf(t, p, figure.Red).lines {
		if line[0].X*line[len(line)-1].X < 0 {
			t.Error("a line crosses where the function is NaN")
		}
	}

	// Even samples alone would cross half of this axis in one straight line.
	rise := func(x float64) float64 { return x / (1 + x) }
	p = mustPlot(t)(sigmoidnet.PlotCurves(1e-3, 1e3, nil, nil, sigmoidnet.Curve{Func: rise}))
	p.X.Max, p.Y.Max = 0.4, 0.4
	checkInk(t, p, figure.Red, 1e-3, 0.4, rise)

	// Two units make a spike far narrower than the even samples.
	spike := sigmoidnet.NewModel(1, 2, sigmoidnet.HardSigmoid, []float64{1e7, 1e7, -3e6, -3e6 - 6, 1, -1, 0})
	if p = mustPlot(t)(sigmoidnet.PlotCurves(0, 1, nil, nil, sigmoidnet.Curve{Model: spike})); p.Y.Max < 1 {
		t.Errorf("the axis ends at %g, below the spike", p.Y.Max)
	}
}

func TestPlotRamps(t *testing.T) {
	curve := eightRamps(t)
	constant, ramps := curve.Ramps()
	whole := mustPlot(t)(sigmoidnet.PlotRamps(curve, -1))
	checkInk(t, whole, figure.Red, -1, 11, curve.Predict)
	for k := range len(ramps) {
		p := mustPlot(t)(sigmoidnet.PlotRamps(curve, k))
		if p.Y.Min != whole.Y.Min || p.Y.Max != whole.Y.Max {
			t.Errorf("after %d ramps the axis moved", k)
		}
		blue := inkOf(t, p, figure.Blue).lines
		if len(blue) != 1+2*k { // the constant, and a slope and a ring for each ramp
			t.Fatalf("%d blue lines for %d ramps", len(blue), k)
		}
		for i, r := range ramps[:k] {
			if !slices.EqualFunc(blue[1+i], plotter.XYs{{X: r.X0}, {X: r.X1, Y: r.Height}}, sameXY) {
				t.Errorf("drew %v for %v", blue[1+i], r)
			}
		}
		if k == 0 {
			continue
		}
		black := inkOf(t, p, figure.Ink).lines
		for _, pt := range black[len(black)-1] {
			want := constant
			for _, r := range ramps[:k] {
				want += r.Predict(pt.X)
			}
			if math.Abs(pt.Y-want) > 1e-9 {
				t.Errorf("the sum of %d ramps at %g is drawn at %g, want %g", k, pt.X, pt.Y, want)
			}
		}
	}
}

func TestPlotUnits(t *testing.T) {
	for _, bias := range []float64{1, 1e6} {
		m := sigmoidnet.NewModel(1, 2, sigmoidnet.ReLU, []float64{1, -1, 0, 1, 2, 3, bias})
		p := mustPlot(t)(sigmoidnet.PlotUnits(m, -1, 2))
		checkInk(t, p, figure.Red, -1, 2, func(x float64) float64 { return bias + 2*max(x, 0) + 3*max(1-x, 0) })
		base := 0.0
		if bias > 100 { // from zero, everything would look flat
			base = bias
		}
		want := plotter.XYs{{X: -1, Y: base + 6}, {X: 1, Y: base}, {X: 2, Y: base}}
		if got := inkOf(t, p, figure.Blue).lines; len(got) != 3 || !slices.EqualFunc(got[1], want, sameXY) {
			t.Errorf("bias %g: the blue lines are %v", bias, got)
		}
	}
}

func TestPlotFitResidualsAndEffect(t *testing.T) {
	line := sigmoidnet.NewModel(1, 1, sigmoidnet.Identity, []float64{2, 0, 1, 1})      // 1 + 2x
	plane := sigmoidnet.NewModel(2, 1, sigmoidnet.Identity, []float64{2, -1, 0, 1, 1}) // 1 + 2x₁ − x₂
	x1, x2, y := mat.NewVecDense(3, []float64{3, 0, 1}), mat.NewDense(3, 2, []float64{3, 1, 0, 2, 1, 6}), []float64{6, 2, 3}
	must := mustPlot(t)
	for i, c := range []struct {
		p    *plot.Plot
		ink  color.Color
		dots plotter.XYs
	}{
		{must(sigmoidnet.PlotFit(line, x1, y)), figure.Grey, plotter.XYs{{X: 3, Y: 6}, {X: 0, Y: 2}, {X: 1, Y: 3}}},
		{must(sigmoidnet.PlotFit(plane, x2, y)), figure.Blue, plotter.XYs{{X: 6, Y: 6}, {X: 2, Y: -1}, {X: 3, Y: -3}}},
		{must(sigmoidnet.PlotResiduals(line, x1, y)), figure.Blue, plotter.XYs{{X: 3, Y: -1}, {X: 0, Y: 1}, {X: 1, Y: 0}}},
		{must(sigmoidnet.PlotResiduals(plane, x2, y)), figure.Blue, plotter.XYs{{X: 6, Y: 0}, {X: -1, Y: 3}, {X: -3, Y: 6}}},
	} {
		if got := dotsOf(t, c.p, c.ink); !slices.EqualFunc(got, c.dots, sameXY) {
			t.Errorf("figure %d has dots at %v, want %v", i, got, c.dots)
		}
	}
	checkInk(t, must(sigmoidnet.PlotEffect(plane, x2, 0)), figure.Red, 0, 3, func(x float64) float64 { return 1 + 2*x - 3 })

	soft := plotModel(2, 3)
	checkInk(t, must(sigmoidnet.PlotEffect(soft, x2, 1)), figure.Red, 1, 6, func(v float64) float64 {
		return (soft.Predict([]float64{3, v}) + soft.Predict([]float64{0, v}) + soft.Predict([]float64{1, v})) / 3
	})

	indicator := mat.NewDense(2, 2, []float64{3, 0, 3, 1})
	checkInk(t, must(sigmoidnet.PlotEffect(soft, indicator, 1)), figure.Red, 0, 1, func(v float64) float64 {
		return (1-v)*soft.Predict([]float64{3, 0}) + v*soft.Predict([]float64{3, 1})
	})

	p := must(sigmoidnet.PlotFit(line, x1, y))
	y[0], line.Theta()[0] = 0, 0 // a figure holds its own copy
	checkInk(t, p, figure.Red, 0, 3, func(x float64) float64 { return 1 + 2*x })
	if got := dotsOf(t, p, figure.Grey)[0]; !sameXY(got, plotter.XY{X: 3, Y: 6}) {
		t.Errorf("a dot moved to %v", got)
	}
}

func TestPlotSeries(t *testing.T) {
	var days []time.Time
	for i := range 8 {
		days = append(days, time.Date(2020, 12, 28+i, 0, 0, 0, 0, time.UTC))
	}
	at := func(i int, y float64) plotter.XY { return plotter.XY{X: float64(days[i].Unix()), Y: y} }
	nan := math.NaN()
	p := mustPlot(t)(sigmoidnet.PlotSeries(days,
		sigmoidnet.Trace{Name: "history", Values: []float64{1, 2, nan, 4, nan}},
		sigmoidnet.Trace{Name: "forecast", Start: 6, Values: []float64{5, 6}, Low: []float64{4, 3}, High: []float64{6, 9}}))
	if got := inkOf(t, p, figure.Grey); len(got.lines) != 1 || len(got.fills) != 1 || !slices.EqualFunc(got.lines[0], plotter.XYs{at(0, 1), at(1, 2)}, sameXY) {
		t.Errorf("the history is %v, want a line, a gap and a dot", got)
	}
	if got := inkOf(t, p, figure.Red).lines; len(got) != 1 || !slices.EqualFunc(got[0], plotter.XYs{at(6, 5), at(7, 6)}, sameXY) {
		t.Errorf("the forecast is %v", got)
	}
	if got := inkOf(t, p, figure.Tint(figure.Red, 0.22)).fills; len(got) != 1 || len(got[0]) != 4 ||
		!slices.ContainsFunc(got[0], func(pt plotter.XY) bool { return sameXY(pt, at(7, 9)) }) {
		t.Errorf("the band is %v", got)
	}
	checkWords(t, p, "date", "Dec", "2020", "Jan", "2021", "history", "forecast")
}

func TestPlotNetwork(t *testing.T) {
	p := mustPlot(t)(sigmoidnet.PlotNetwork(sigmoidnet.NewModel(2, 1, sigmoidnet.ReLU, []float64{4, -4, 0, -1, 0}), "rain", "sun"))
	blue, red := inkOf(t, p, figure.Blue).lines, inkOf(t, p, figure.Red).lines
	if len(blue) != 1 || len(red) != 2 || blue[0][0].Y <= red[0][0].Y {
		t.Errorf("blue edges %v, red edges %v", blue, red)
	}
	checkWords(t, p, "rain", "sun", "x₂", "r₁", "a₁", "σ = relu")

	big := plotModel(56, 100)
	big.C()[77] = 100
	big.W().Set(77, 41, -100)
	checkWords(t, mustPlot(t)(sigmoidnet.PlotNetwork(big)), "a₇₈", "x₄₂", "12 largest of 56 inputs", "12 largest of 100 units")
}

func lossPlot(losses ...float64) (*plot.Plot, error) {
	var r sigmoidnet.Result
	for i, loss := range losses {
		r.History = append(r.History, sigmoidnet.Epoch{Number: i + 1, Loss: loss, Validation: math.NaN()})
	}
	return sigmoidnet.PlotLoss(&r)
}

func TestPlotLoss(t *testing.T) {
	p := mustPlot(t)(sigmoidnet.PlotLoss(&sigmoidnet.Result{History: []sigmoidnet.Epoch{{Number: 1, Loss: 3, Validation: 4}, {Number: 2, Loss: 2, Validation: 5}}}))
	checkInk(t, p, figure.Blue, 1, 2, func(x float64) float64 { return 4 - x })
	checkInk(t, p, figure.Red, 1, 2, func(x float64) float64 { return 3 + x })
	if p = mustPlot(t)(lossPlot(100, 1, 0.01)); p.Y.Scale != (plot.LogScale{}) || inkOf(t, p, figure.Red).legend != 0 {
		t.Error("want a logarithmic axis and no validation")
	}
}

// Each of these makes gonum/plot panic, hang or repeat a tick.
func TestPlotAwkwardRanges(t *testing.T) {
	must := mustPlot(t)
	series := func(values ...float64) (*plot.Plot, error) {
		return sigmoidnet.PlotSeries(nil, sigmoidnet.Trace{Values: values})
	}
	plots := []*plot.Plot{
		must(lossPlot(1, 0)), must(lossPlot(0)), must(lossPlot(1, 1e250, math.Inf(1))), must(lossPlot(1, 5e-324)),
		must(series(1e17, 1e17)), must(series(7, 7.000000000000002)), must(series(-1e300, 1e300)), must(series(5e-324, 0)),
		must(sigmoidnet.PlotUnits(plotModel(1, 2), 7, 7.000000000000002)),
		must(sigmoidnet.PlotFit(plotModel(1, 2), mat.NewVecDense(1, []float64{1e17}), []float64{1e17})),
		must(sigmoidnet.PlotSeries([]time.Time{{}}, sigmoidnet.Trace{Values: []float64{1}})),
	}
	for _, losses := range [][]float64{{1, 1}, {0.4, 0.3}, {1, math.NaN()}, {5}} {
		logarithmic := must(lossPlot(losses...))
		logarithmic.Y.Scale = plot.LogScale{}
		plots = append(plots, must(lossPlot(losses...)), logarithmic)
	}
	if got := inkOf(t, plots[8], figure.Red).fills; len(got) != 1 {
		t.Errorf("a curve over a range of one rounding step is drawn as %v, want a dot", got)
	}
	for i, p := range plots {
		for _, a := range []plot.Axis{p.X, p.Y} {
			var labels []string
			for _, tick := range a.Tick.Marker.Ticks(a.Min, a.Max) {
				if !tick.IsMinor() {
					labels = append(labels, tick.Label)
				}
			}
			if len(labels) == 0 || len(labels) == 1 && a.Label.Text != "epoch" && a.Label.Text != "step" || len(slices.Compact(slices.Clone(labels))) != len(labels) {
				t.Errorf("plot %d: the %s axis has ticks %q", i, a.Label.Text, labels)
			}
			checkWords(t, p, append(strings.Fields(strings.Join(labels, " ")), a.Label.Text)...)
		}
		if testing.Short() && i > 1 {
			break
		}
	}
}

func TestPlotErrors(t *testing.T) {
	one, two, nan := plotModel(1, 2), plotModel(2, 2), math.NaN()
	x, y := mat.NewDense(2, 1, []float64{1, 2}), []float64{1, 2}
	type (
		curve = sigmoidnet.Curve
		trace = sigmoidnet.Trace
	)
	want := func(cause string) func(*plot.Plot, error) {
		return func(p *plot.Plot, err error) {
			t.Helper()
			if p != nil || err == nil || !strings.HasPrefix(err.Error(), "sigmoidnet: ") || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v, want an error with %q", err, cause)
			}
		}
	}
	want("the limit")(sigmoidnet.PlotSeries(nil, trace{Values: []float64{-1e308, 1e308}}))
	want("must be finite")(sigmoidnet.PlotUnits(one, -1e308, 1e308))
	want("lo < hi")(sigmoidnet.PlotUnits(one, 1, nan))
	want("2 inputs")(sigmoidnet.PlotUnits(two, 0, 1))
	want("nil")(sigmoidnet.PlotUnits(nil, 0, 1))
	want("empty")(sigmoidnet.PlotNetwork(new(sigmoidnet.Model)))
	want("1 names")(sigmoidnet.PlotNetwork(two, "a"))
	want("no knots")(sigmoidnet.PlotRamps(nil, 0))
	want("no knots")(sigmoidnet.PlotRamps(new(sigmoidnet.PiecewiseLinear), 0))
	want("nothing to draw")(sigmoidnet.PlotCurves(0, 1, nil, nil))
	want("2 xs for 0 ys")(sigmoidnet.PlotCurves(0, 1, y, nil))
	want(`curve 1, "b"`)(sigmoidnet.PlotCurves(0, 1, nil, nil, curve{Model: one}, curve{Name: "b"}))
	want("at most 15")(sigmoidnet.PlotCurves(0, 1, nil, nil, make([]curve, 16)...))
	want("nil")(sigmoidnet.PlotFit(one, (*mat.Dense)(nil), nil))
	want("2 inputs")(sigmoidnet.PlotFit(two, x, y))
	want("row 1")(sigmoidnet.PlotResiduals(one, x, []float64{1, nan}))
	want("nil")(sigmoidnet.PlotEffect(one, nil, 0))
	want("no input 1")(sigmoidnet.PlotEffect(one, x, 1))
	want("no epochs")(sigmoidnet.PlotLoss(nil))
	want("nothing to draw")(lossPlot(nan))
	want("nothing to draw")(sigmoidnet.PlotSeries(nil))
	want("times[1]")(sigmoidnet.PlotSeries([]time.Time{time.Unix(1, 0), time.Unix(0, 0)}, trace{Values: y}))
	want("do not fit")(sigmoidnet.PlotSeries(make([]time.Time, 2), trace{Start: math.MaxInt, Values: y}))
	want("0 in High")(sigmoidnet.PlotSeries(nil, trace{Values: y, Low: y}))
	want("Low[1]")(sigmoidnet.PlotSeries(nil, trace{Values: y, Low: y, High: []float64{1, 1}}))
}

// crowdedPlots returns functions that make figures of much: 8 ramps, or a
// multiple of 300 units or of a million points.
func crowdedPlots(t testing.TB, multiple int) map[string]func() (*plot.Plot, error) {
	n := multiple * 1e6
	rnd := rand.New(rand.NewPCG(1, 2))
	x, y := mat.NewVecDense(n, nil), make([]float64, n)
	for i := range y {
		x.SetVec(i, rnd.NormFloat64())
		y[i] = rnd.NormFloat64()
	}
	y[n/2] = 9 // an outlier
	return map[string]func() (*plot.Plot, error){
		"ramps":  func() (*plot.Plot, error) { return sigmoidnet.PlotRamps(eightRamps(t), -1) },
		"units":  func() (*plot.Plot, error) { return sigmoidnet.PlotUnits(plotModel(1, 300*multiple), -3, 3) },
		"points": func() (*plot.Plot, error) { return sigmoidnet.PlotFit(plotModel(1, 8), x, y) },
		"series": func() (*plot.Plot, error) {
			return sigmoidnet.PlotSeries(nil, sigmoidnet.Trace{Values: y}, sigmoidnet.Trace{Name: "x", Values: x.RawVector().Data})
		},
	}
}

func TestPlotCrowds(t *testing.T) {
	if testing.Short() {
		t.Skip("draws a million points")
	}
	for name, build := range crowdedPlots(t, 1) {
		p := mustPlot(t)(build())
		p.Title.Text, p.Y.Label.Text = "A title", "two\nlines"
		p.Legend.Add("an entry of the caller's own")
		if got := inkOf(t, p, figure.Red); got.legend != 1 || len(got.lines) == 0 {
			t.Errorf("%s: %d red lines, and %d in a legend beside them", name, len(got.lines), got.legend)
		}
		if size := len(plotBytes(t, p, "svg")); size > 1e6 {
			t.Errorf("%s: the SVG has %d bytes", name, size)
		}
		if name == "points" || name == "series" {
			ink := slices.Concat(slices.Concat(inkOf(t, p, figure.Tint(figure.Grey, 0.4)).fills, inkOf(t, p, figure.Grey).lines)...)
			if !slices.ContainsFunc(ink, func(pt plotter.XY) bool { return math.Abs(pt.Y-9) < 0.1 }) {
				t.Errorf("%s: the outlier is not drawn", name)
			}
		}
	}
}
