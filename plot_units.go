package sigmoidnet

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"

	"github.com/x/sigmoidnet/internal/figure"
)

// PlotRamps draws the red curve as its constant plus one blue ramp a segment.
// It shows the first k ramps and their sum so far, or all of them if k is
// negative or more than there are. Of more than 500 it draws the tallest.
//
// Ramps start from zero or, if the curve is far from zero, from the constant; the
// legend then calls them shifted.
func PlotRamps(curve *PiecewiseLinear, k int) (*plot.Plot, error) {
	if err := checkCurve(curve); err != nil {
		return nil, err
	}
	knots := curve.xs
	constant, ramps := curve.Ramps()
	if k < 0 || k > len(ramps) {
		k = len(ramps)
	}
	// The margins show that everything is flat beyond the knots.
	first, last := knots[0], knots[len(knots)-1]
	lo, hi := first-(last-first)/10, last+(last-first)/10
	if err := checkCurveRange(lo, hi); err != nil {
		return nil, err
	}
	whole := sampleFunc(curve.Predict, plotGrid(lo, hi, 1, knots))

	heights := make([]float64, len(ramps))
	for i, r := range ramps {
		heights[i] = r.Height
	}
	// The range is that of all the ramps, so that the axes stay still as k grows.
	low, high := min(0, floats.Min(heights)), max(0, floats.Max(heights))
	base, note := termBase(whole.Y, constant, low, high)
	p := figure.New("x", "y")
	p.Y.Min, p.Y.Max = base+low, base+high

	figure.Add(p, "constant", levelLine(lo, hi, constant))
	shown := largestTerms(heights[:k], maxTerms)
	name, style := termName("ramp", len(shown), k)+note, figure.Solid(figure.Blue, 1.4)
	if len(shown) > fewTerms {
		style.Width = 0.8
	}
	for _, i := range shown { // the flat parts overlap, so they are pale and lie underneath
		xy := sampleFunc(ramps[i].Predict, []float64{lo, ramps[i].X0, ramps[i].X1, hi})
		floats.AddConst(base, xy.Y)
		p.Add(figure.Line{XY: xy, Style: figure.Solid(figure.Tint(figure.Blue, 0.45), 0.7*style.Width)})
	}
	for _, i := range shown {
		r := ramps[i]
		figure.Add(p, name, figure.Line{XY: figure.XY{X: []float64{r.X0, r.X1}, Y: []float64{base, base + r.Height}}, Style: style})
		name = ""
	}
	name = "curve"
	if k == len(ramps) {
		name = "their sum"
	}
	figure.Add(p, name, figure.Line{XY: whole, Style: figure.Solid(figure.Red, 2.2)})
	if 0 < k && k < len(ramps) {
		soFar := sampleFunc(func(x float64) float64 { return curve.Predict(min(x, knots[k])) }, whole.X)
		figure.Add(p, "sum so far", figure.Line{XY: soFar, Style: figure.Dashed(figure.Ink, 1.3)})
	}
	if len(ramps) <= fewTerms {
		for i, r := range ramps[:k] {
			p.Add(figure.Badge{X0: r.X0, Y0: base, X1: r.X1, Y1: base + r.Height, Text: strconv.Itoa(i + 1), Color: figure.Blue})
		}
	}
	return figure.Finish(p)
}

// PlotUnits draws, from lo to hi, each term cᵢ·σ(bᵢ + wᵢx) of a one-input
// model in blue, and their sum with the bias in red. Of more than 500 units it
// draws those that vary most. Terms may be shifted, as in [PlotRamps].
func PlotUnits(m *Model, lo, hi float64) (*plot.Plot, error) {
	if err := cmp.Or(checkCurveModel(m), checkCurveRange(lo, hi)); err != nil {
		return nil, err
	}
	_, hidden := m.Dims()
	unit := func(i int) *Model {
		return NewModel(1, 1, m.Activation(), []float64{m.W().At(i, 0), m.B()[i], m.C()[i], 0})
	}
	// Every activation is monotonic, so a unit's extremes are at the ends.
	rises := make([]float64, hidden)
	var low, high float64
	for i := range rises {
		u := unit(i)
		from, to := u.Predict([]float64{lo}), u.Predict([]float64{hi})
		rises[i], low, high = to-from, min(low, from, to), max(high, from, to)
	}
	sum := sampleModel(m, lo, hi)
	base, note := termBase(sum.Y, m.Bias(), low, high)

	p := figure.New("x", "y")
	bias := levelLine(lo, hi, m.Bias())
	p.Legend.Add("bias", bias)
	shown := largestTerms(rises, maxTerms)
	name, style := termName("unit", len(shown), hidden)+note, figure.Solid(figure.Blue, 1.1)
	if len(shown) > fewTerms {
		style = figure.Solid(figure.Tint(figure.Blue, 0.6), 0.5)
	}
	for _, i := range shown {
		u := unit(i)
		u.SetBias(base)
		figure.Add(p, name, figure.Line{XY: sampleModel(u, lo, hi), Style: style})
		name = ""
	}
	p.Add(bias) // above the units, which may be many
	figure.Add(p, "their sum", figure.Line{XY: sum, Style: figure.Solid(figure.Red, 2.2)})
	return figure.Finish(p)
}

const (
	fewTerms = 12  // up to this many terms can be followed one by one
	maxTerms = 500 // more would only fill the figure with ink
)

// termBase returns the level from which to draw terms that range from low to
// high, and a note for their name. It is zero, unless the sum lies so
// far from zero that everything would look flat; then it is the constant.
func termBase(sum []float64, constant, low, high float64) (float64, string) {
	bottom, top := min(constant, floats.Min(sum)), max(constant, floats.Max(sum))
	if max(top, high)-min(bottom, low) > 4*(max(top, constant+high)-min(bottom, constant+low)) {
		return constant, ", shifted"
	}
	return 0, ""
}

// largestTerms returns, in order, the indices of up to n values of the largest magnitude.
func largestTerms(values []float64, n int) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(math.Abs(values[j]), math.Abs(values[i])) })
	order = order[:min(n, len(order))]
	slices.Sort(order)
	return order
}

// termName names the terms that a figure shows, as in "3 units".
func termName(noun string, shown, total int) string {
	switch {
	case shown < total:
		return fmt.Sprintf("%d largest of %d %ss", shown, total, noun)
	case total == 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", total, noun)
}

func levelLine(lo, hi, y float64) figure.Line {
	return figure.Line{XY: figure.XY{X: []float64{lo, hi}, Y: []float64{y, y}}, Style: figure.Dashed(figure.Blue, 1.1)}
}

// PlotNetwork draws m as a diagram of x, r, a and y. An edge is blue for a
// positive weight and red for a negative one, and its width is in proportion
// to the largest weight of its layer. names, if given, label the inputs.
//
// Of a large model it shows the 12 units with the largest |c| and the 12 inputs
// with the largest weights into them, and says so. Weights are in the inputs'
// own units, so a wide edge need not be an important one: see [PlotEffect].
func PlotNetwork(m *Model, names ...string) (*plot.Plot, error) {
	if err := checkModel(m); err != nil {
		return nil, err
	}
	inputs, hidden := m.Dims()
	if len(names) != 0 && len(names) != inputs {
		return nil, fmt.Errorf("sigmoidnet: %d names for a model with %d inputs", len(names), inputs)
	}
	n := figure.Network{
		Units:    largestTerms(m.C(), fewTerms),
		Headings: [...]string{"x", "r = b + Wx", "a = σ(r)", "y = bias + cᵀa"},
	}
	strengths := make([]float64, inputs)
	for j := range strengths {
		for _, i := range n.Units {
			strengths[j] += math.Abs(m.W().At(i, j))
		}
	}
	n.Inputs = largestTerms(strengths, fewTerms)
	for _, i := range n.Units {
		var row []float64
		for _, j := range n.Inputs {
			row = append(row, m.W().At(i, j))
		}
		n.W, n.C = append(n.W, row), append(n.C, m.C()[i])
	}
	if len(names) > 0 {
		for _, j := range n.Inputs {
			n.Names = append(n.Names, names[j])
		}
	}
	return n.Diagram(fmt.Sprintf("%s, %s, σ = %v",
		termName("input", len(n.Inputs), inputs), termName("unit", len(n.Units), hidden), m.Activation())), nil
}
