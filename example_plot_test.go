package sigmoidnet_test

import (
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/x/sigmoidnet"
)

// plotFolder makes a folder for an example's files.
func plotFolder() (dir string, remove func()) {
	dir, err := os.MkdirTemp("", "plots")
	if err != nil {
		log.Fatal(err)
	}
	return dir, func() { _ = os.RemoveAll(dir) }
}

func ExampleSavePlot() {
	dir, remove := plotFolder()
	defer remove()

	m := sigmoidnet.NewModel(1, 3, sigmoidnet.Sigmoid, nil)
	m.Init(nil)
	units, err := sigmoidnet.PlotUnits(m, -5, 5)
	if err != nil {
		log.Fatal(err)
	}
	units.Title.Text = "The model at θ⁰"
	network, err := sigmoidnet.PlotNetwork(m, "time")
	if err != nil {
		log.Fatal(err)
	}
	side := &sigmoidnet.PlotSettings{Columns: 2, Width: 4.5 * vg.Inch, Height: 3 * vg.Inch}
	fmt.Println(sigmoidnet.SavePlot(filepath.Join(dir, "model.svg"), side, units, network))
	// Output: <nil>
}

func ExampleSaveGIF() {
	dir, remove := plotFolder()
	defer remove()

	curve, err := sigmoidnet.NewPiecewiseLinear([]float64{0, 1, 3}, []float64{1, 3, 2})
	if err != nil {
		log.Fatal(err)
	}
	var frames []*plot.Plot
	for k := range 3 {
		p, err := sigmoidnet.PlotRamps(curve, k)
		if err != nil {
			log.Fatal(err)
		}
		frames = append(frames, p)
	}
	fmt.Println(sigmoidnet.SaveGIF(filepath.Join(dir, "ramps.gif"), &sigmoidnet.PlotSettings{Delay: time.Second, DPI: 50}, frames...))
	// Output: <nil>
}

func ExamplePlotCurves() {
	chords, err := sigmoidnet.ApproximateEvenly(math.Sin, 0, 6, 5)
	if err != nil {
		log.Fatal(err)
	}
	p, err := sigmoidnet.PlotCurves(0, 6, nil, nil,
		sigmoidnet.Curve{Name: "5 chords", Piecewise: chords},
		sigmoidnet.Curve{Name: "sin x", Func: math.Sin, Dashed: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("y runs from %.1f to %.1f\n", p.Y.Min, p.Y.Max)
	// Output: y runs from -1.1 to 1.1
}

func ExamplePlotFit() {
	m := sigmoidnet.NewModel(2, 3, sigmoidnet.Sigmoid, nil)
	m.Init(nil)
	x, y := mat.NewDense(3, 2, []float64{0, 1, 1, 3, 2, 2}), []float64{1, 4, 4}

	fit, err1 := sigmoidnet.PlotFit(m, x, y)
	residuals, err2 := sigmoidnet.PlotResiduals(m, x, y)
	effect, err3 := sigmoidnet.PlotEffect(m, x, 1)
	if err := errors.Join(err1, err2, err3); err != nil {
		log.Fatal(err)
	}
	for _, p := range []*plot.Plot{fit, residuals, effect} {
		fmt.Println(p.Y.Label.Text, "against", p.X.Label.Text)
	}
	// Output:
	// predicted against actual
	// actual − predicted against predicted
	// prediction against x₂
}

func ExamplePlotLoss() {
	// Train returns a result like this.
	result := &sigmoidnet.Result{History: []sigmoidnet.Epoch{
		{Number: 1, Loss: 2, Validation: 1.5},
		{Number: 2, Loss: 0.1, Validation: 0.3},
	}}
	p, err := sigmoidnet.PlotLoss(result)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s against %s, on a %T\n", p.Y.Label.Text, p.X.Label.Text, p.Y.Scale)
	// Output: loss against epoch, on a plot.LogScale
}

func ExamplePlotSeries() {
	history := []float64{52, 48, math.NaN(), 55}
	forecast, low, high := []float64{54, 56}, []float64{50, 49}, []float64{58, 63}
	var days []time.Time
	for i := range len(history) + len(forecast) {
		days = append(days, time.Date(2020, time.December, 29+i, 0, 0, 0, 0, time.UTC))
	}
	p, err := sigmoidnet.PlotSeries(days,
		sigmoidnet.Trace{Name: "history", Values: history},
		sigmoidnet.Trace{Name: "forecast", Start: len(history), Values: forecast, Low: low, High: high})
	if err != nil {
		log.Fatal(err)
	}
	for _, tick := range p.X.Tick.Marker.Ticks(p.X.Min, p.X.Max) {
		fmt.Printf("%q\n", tick.Label)
	}
	// Output:
	// "29 Dec\n2020"
	// "30 Dec"
	// "31 Dec"
	// "1 Jan\n2021"
	// "2 Jan"
	// "3 Jan"
}

func ExampleAddFont() {
	dir, remove := plotFolder()
	defer remove()

	p, err := sigmoidnet.PlotCurves(0, 1, nil, nil, sigmoidnet.Curve{Name: "损失", Func: math.Exp})
	if err != nil {
		log.Fatal(err)
	}
	path := filepath.Join(dir, "loss.pdf")
	fmt.Println("needs a font:", errors.Is(sigmoidnet.SavePlot(path, nil, p), sigmoidnet.ErrNoGlyph))

	if font, err := os.ReadFile("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"); err == nil {
		if err := errors.Join(sigmoidnet.AddFont(font, p), sigmoidnet.SavePlot(path, nil, p)); err != nil {
			log.Fatal(err)
		}
	}
	// Output: needs a font: true
}
