package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"text/tabwriter"

	"gonum.org/v1/plot"

	"github.com/x/sigmoidnet"
	"github.com/x/sigmoidnet/examples/internal/cli"
)

// forecast prints or writes the forecast, and draws it.
func (p *program) forecast(f *sigmoidnet.Forecaster, d *data) error {
	t, err := f.ForecastInterval(d.Values, d.x, d.horizon, p.Level/100)
	if err != nil {
		return cli.InFile(d.file, err)
	}
	if *p.out != "" {
		err = p.Wrote("the forecast", *p.out, p.WriteCSV(*p.out, slices.Values(p.rows(d, t, cli.Number))))
	} else {
		w := tabwriter.NewWriter(p.Stdout, 0, 0, 3, ' ', tabwriter.AlignRight)
		for _, row := range p.rows(d, t, rounder(t)) {
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\t\n", row[0], row[1], row[2], row[3])
		}
		err = w.Flush()
	}
	if err != nil {
		return err
	}
	return p.draw(d, t)
}

// rows returns a header, and then each date with its forecast and range.
func (p *program) rows(d *data, t sigmoidnet.Trace, number func(float64) string) [][]string {
	low, high := cli.RangeNames(p.Level)
	rows := [][]string{{"date", "forecast", low, high}}
	if d.DateColumns == nil {
		rows[0][0] = "step"
	}
	for h, label := range d.labels(t.Start, t.Start+len(t.Values)) {
		rows = append(rows, []string{label, number(t.Values[h]), number(t.Low[h]), number(t.High[h])})
	}
	return rows
}

// rounder returns a format that leaves out the digits which the first range makes meaningless.
func rounder(t sigmoidnet.Trace) func(float64) string {
	width := max(t.High[0]-t.Low[0], 1e-4*math.Abs(t.Values[0]))
	if width < 1e-6 || width > 1e12 {
		return func(v float64) string { return strconv.FormatFloat(v, 'g', 6, 64) }
	}
	decimals := max(2-int(math.Floor(math.Log10(width))), 0)
	return func(v float64) string { return strconv.FormatFloat(v, 'f', decimals, 64) }
}

// draw draws the forecast after the latest values. A long series gets a second
// figure above that one, with all of them.
func (p *program) draw(d *data, t sigmoidnet.Trace) error {
	starts := []int{0}
	if recent := max(5*len(t.Values), 80); t.Start > 2*recent {
		starts = append(starts, t.Start-recent)
	}
	t.Name = fmt.Sprintf("forecast, %g%% range", p.Level)
	dates := d.Dates(0, t.Start+len(t.Values))
	return p.SavePlot(*p.image, func(named bool) (plots []*plot.Plot, err error) {
		for _, start := range starts {
			figure, err := sigmoidnet.PlotSeries(dates, sigmoidnet.Trace{Name: "history", Start: start, Values: d.Values[start:]}, t)
			if err != nil {
				return nil, err
			}
			if named && start == 0 {
				figure.Title.Text = d.Name
			}
			plots = append(plots, figure)
		}
		return plots, nil
	})
}
