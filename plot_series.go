package sigmoidnet

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/plot"

	"github.com/x/sigmoidnet/internal/figure"
)

// Trace is a named run of values, one a time step, for [PlotSeries].
type Trace struct {
	Name   string    // empty leaves the trace out of the legend
	Start  int       // the step of Values[0]
	Values []float64 // NaN leaves a gap

	// Low and High, if not nil, are as long as Values and bound a shaded band.
	Low, High []float64
}

// PlotSeries draws up to 15 traces over time: actual values and predictions, say,
// or a history and then a forecast with its band. The first trace is drawn as
// data, in grey, and the next ones in red, blue and so on.
//
// Step i is at times[i], which must not decrease and must reach to the end of
// every trace. The axis shows dates in the zone of times[0], and its Min and Max
// are Unix seconds. If times is nil, the axis counts steps.
func PlotSeries(times []time.Time, traces ...Trace) (*plot.Plot, error) {
	if len(traces) > figure.Styles {
		return nil, fmt.Errorf("sigmoidnet: %d traces: a figure takes at most %d", len(traces), figure.Styles)
	}
	seconds := make([]float64, len(times))
	for i, t := range times {
		if i > 0 && t.Before(times[i-1]) {
			return nil, fmt.Errorf("sigmoidnet: times[%d], %v, is earlier than the one before it", i, t)
		}
		seconds[i] = figure.Seconds(t)
	}
	p := figure.New("step", "value")
	figure.Whole(&p.X)
	if len(times) > 0 {
		p.X.Label.Text = "date"
		figure.Dates(&p.X, times[0].Location())
	}

	lines := make([]figure.Line, len(traces))
	for i, t := range traces {
		xs, err := t.positions(seconds)
		if err != nil {
			return nil, fmt.Errorf("sigmoidnet: trace %d, %q: %w", i, t.Name, err)
		}
		style := figure.Solid(figure.Grey, 1.1)
		if i > 0 {
			style = figure.Style(i-1, 1.3)
		}
		if len(xs) > 300 { // thick lines would merge
			style.Width /= 2
		}
		lines[i] = figure.Line{XY: figure.XY{X: xs, Y: slices.Clone(t.Values)}, Style: style}
		if len(t.Low) > 0 {
			lines[i].Shade = figure.Tint(style.Color, 0.22)
			p.Add(figure.Band{X: xs, Low: slices.Clone(t.Low), High: slices.Clone(t.High), Color: lines[i].Shade})
		}
	}
	for i, l := range lines { // above all the bands
		figure.Add(p, traces[i].Name, l)
	}
	return figure.Finish(p)
}

// positions checks t and returns where its values lie along the time axis.
func (t Trace) positions(seconds []float64) ([]float64, error) {
	n := len(t.Values)
	if len(t.Low) != len(t.High) || len(t.Low) != 0 && len(t.Low) != n {
		return nil, fmt.Errorf("%d values, but %d in Low and %d in High", n, len(t.Low), len(t.High))
	}
	for i, low := range t.Low {
		if low > t.High[i] {
			return nil, fmt.Errorf("the band has Low[%d] above High[%d]", i, i)
		}
	}
	if len(seconds) == 0 {
		steps := make([]float64, n)
		for i := range steps {
			steps[i] = float64(t.Start) + float64(i)
		}
		return steps, nil
	}
	if t.Start < 0 || t.Start > len(seconds)-n {
		return nil, fmt.Errorf("%d values from step %d do not fit in %d times", n, t.Start, len(seconds))
	}
	return seconds[t.Start:][:n], nil
}

// PlotLoss draws the loss of each epoch of a run of [Train], and the validation
// loss if there is one. The axis is logarithmic if every loss is positive and
// they span a factor of ten or more.
func PlotLoss(r *Result) (*plot.Plot, error) {
	if r == nil || len(r.History) == 0 {
		return nil, errors.New("sigmoidnet: nothing to draw: the result has no epochs")
	}
	var epochs, training, validation []float64
	for _, e := range r.History {
		epochs, training, validation = append(epochs, float64(e.Number)), append(training, e.Loss), append(validation, e.Validation)
	}
	p := figure.New("epoch", "loss")
	figure.Whole(&p.X)
	p.X.Min, p.X.Max = slices.Min(epochs), slices.Max(epochs)
	line := figure.Line{XY: figure.XY{X: epochs, Y: training}, Style: figure.Solid(figure.Blue, 1.3)}
	p.Add(line)
	if slices.ContainsFunc(validation, func(v float64) bool { return !math.IsNaN(v) }) {
		p.Legend.Add("training", line)
		figure.Add(p, "validation", figure.Line{XY: figure.XY{X: epochs, Y: validation}, Style: figure.Solid(figure.Red, 1.3)})
	}
	if p.Y.Min > 0 && p.Y.Max >= 10*p.Y.Min {
		p.Y.Scale = plot.LogScale{}
	}
	return figure.Finish(p)
}
