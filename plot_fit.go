package sigmoidnet

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/x/sigmoidnet/internal/figure"
)

// PlotFit draws how well m fits the rows of x and their targets y: the curve
// over the data if m has one input, and predicted against actual if it has more.
func PlotFit(m *Model, x mat.Matrix, y []float64) (*plot.Plot, error) {
	if err := checkPlotData(m, x, y); err != nil {
		return nil, err
	}
	if inputs, _ := m.Dims(); inputs == 1 {
		xs := mat.Col(nil, 0, x)
		p := figure.New("x", "y")
		figure.Add(p, "data", figure.Points{XY: figure.XY{X: xs, Y: slices.Clone(y)}, Color: figure.Grey})
		figure.Add(p, "model", figure.Line{XY: sampleModel(m, floats.Min(xs), floats.Max(xs)), Style: figure.Solid(figure.Red, 1.8)})
		return figure.Finish(p)
	}
	predicted := m.PredictTo(nil, x)
	if err := checkFinite("prediction", predicted); err != nil {
		return nil, err
	}
	p := figure.New("actual", "predicted")
	p.Add(figure.Points{XY: figure.XY{X: slices.Clone(y), Y: predicted}, Color: figure.Blue})
	ends := []float64{min(p.X.Min, p.Y.Min), max(p.X.Max, p.Y.Max)}
	figure.Add(p, "exact fit", figure.Line{XY: figure.XY{X: ends, Y: ends}, Style: figure.Solid(figure.Red, 1.3)})
	return figure.Finish(p)
}

// PlotResiduals draws the residuals y − prediction against the input if m has
// one, and against the prediction if it has more. A pattern in them is
// something that the model has yet to learn.
func PlotResiduals(m *Model, x mat.Matrix, y []float64) (*plot.Plot, error) {
	if err := checkPlotData(m, x, y); err != nil {
		return nil, err
	}
	label, along := "predicted", m.PredictTo(nil, x)
	residuals := floats.SubTo(make([]float64, len(y)), y, along)
	if err := checkFinite("residual", residuals); err != nil {
		return nil, err
	}
	if inputs, _ := m.Dims(); inputs == 1 {
		label, along = "x", mat.Col(along, 0, x)
	}
	p := figure.New(label, "actual − predicted")
	p.Add(figure.Points{XY: figure.XY{X: along, Y: residuals}, Color: figure.Blue})
	p.Add(figure.Line{XY: figure.XY{X: []float64{p.X.Min, p.X.Max}, Y: []float64{0, 0}}, Style: figure.Solid(figure.Red, 1.3)})
	return figure.Finish(p)
}

// PlotEffect draws how the prediction changes as one input, a column of x
// counted from 0, sweeps its range while the others keep their values. Thin
// lines follow up to 40 single rows; where they are not parallel, the input
// interacts with others. The red line is the mean over the rows, or over a fixed
// random sample of 1,000: the partial dependence (Friedman, 2001).
//
// An input with only two values, such as a category's indicator, is drawn at
// those alone. The axis has the input's name in the formula: input 0 is x₁.
func PlotEffect(m *Model, x mat.Matrix, input int) (*plot.Plot, error) {
	const meanRows, lineRows, steps = 1000, 40, 128
	var rows, inputs int // stay 0 for a nil x, which checkPlotData reports
	if t, ok := x.(mat.Untransposer); !isNil(x) && (!ok || !isNil(t.Untranspose())) {
		rows, inputs = x.Dims()
	}
	if err := checkPlotData(m, x, make([]float64, rows)); err != nil {
		return nil, err
	}
	if input < 0 || input >= inputs {
		return nil, fmt.Errorf("sigmoidnet: no input %d: they run from 0 to %d", input, inputs-1)
	}
	column := mat.Col(nil, input, x)
	lo, hi := floats.Min(column), floats.Max(column)
	grid := plotGrid(lo, hi, steps, nil)
	if lo < hi && !slices.ContainsFunc(column, func(v float64) bool { return lo < v && v < hi }) {
		grid = []float64{lo, hi} // No data holds the model down in between.
	}
	sample := rand.New(rand.NewPCG(1, 1)).Perm(rows)[:min(rows, meanRows)]

	p := figure.New("x"+figure.Subscript(input+1), "prediction")
	name := "single rows"
	mean, row := make([]float64, len(grid)), make([]float64, inputs)
	// With the other inputs fixed, m is a one-input model whose b holds their terms.
	curve := NewModel(1, len(m.C()), m.Activation(), slices.Concat(mat.Col(nil, input, m.W()), m.B(), m.C(), []float64{m.Bias()}))
	for k, n := range sample {
		mat.Row(row, n, x)[input] = 0
		r, _, _ := m.Forward(row)
		copy(curve.B(), r)
		xy := figure.XY{X: grid, Y: curve.PredictTo(nil, mat.NewDense(len(grid), 1, grid))}
		floats.AddScaled(mean, 1/float64(len(sample)), xy.Y)
		if k < lineRows {
			figure.Add(p, name, figure.Line{XY: xy, Style: figure.Solid(figure.Tint(figure.Blue, 0.45), 0.6)})
			name = ""
		}
	}
	figure.Add(p, "mean", figure.Line{XY: figure.XY{X: grid, Y: mean}, Style: figure.Solid(figure.Red, 2.2)})
	return figure.Finish(p)
}

func checkPlotData(m *Model, x mat.Matrix, y []float64) error {
	if err := cmp.Or(checkModel(m), checkData(x, y, nil)); err != nil {
		return err
	}
	return checkWidth(m, x)
}
