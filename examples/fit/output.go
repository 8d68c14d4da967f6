package main

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/x/sigmoidnet"
	"github.com/x/sigmoidnet/examples/internal/cli"
)

// predict writes the table's rows, each followed by its prediction and range.
func (p *program) predict(m *sigmoidnet.TableModel, table *sigmoidnet.Table, file string) error {
	predicted, unusable, err := m.Predict(table)
	if err != nil {
		return cli.InFile(file, err)
	}
	if len(unusable) == len(predicted) {
		return fmt.Errorf("%s: no row can be predicted: %w", file, unusable[0])
	}
	header, columns, err := cells(m, table)
	if err != nil {
		return cli.InFile(file, err)
	}
	reached := p.Level
	if n := float64(len(m.ErrorQuantiles)); n > 0 && p.Level*(n+1) > 100*(n-1) {
		reached = math.Floor(1000*(n-1)/(n+1)) / 10
		p.Notef("The model's held-out errors are too few for a %g%% range, so this is the widest that they give: %g%%.", p.Level, reached)
	}
	low, high := cli.RangeNames(reached)
	header = append(header, "predicted "+m.Target, low, high)
	err = p.WriteCSV(*p.out, func(yield func([]string) bool) {
		row := header
		for i := 0; yield(row) && i < len(predicted); i++ {
			row = row[:0]
			for _, cell := range columns {
				row = append(row, cell(i))
			}
			lo, hi := m.Interval(predicted[i], p.Level/100)
			row = append(row, cli.Number(predicted[i]), cli.Number(lo), cli.Number(hi))
		}
	})
	if err != nil {
		return err
	}
	if len(unusable) > 0 {
		p.Notef("No prediction for %d of the %d rows of %s:", len(unusable), len(predicted), file)
		p.NoteEach(len(unusable), func(i int) string { return cli.Explain(unusable[i]) })
	}
	if actual, err := table.Column(m.Target); err == nil {
		p.score(actual, predicted, file)
	}
	if *p.out == "" {
		return nil
	}
	return p.Wrote("the predictions", *p.out, nil)
}

// cells returns each column's name and its text by row. The model's numbers
// are written as they were read, so that they match the predictions in form.
func cells(m *sigmoidnet.TableModel, table *sigmoidnet.Table) (names []string, columns []func(row int) string, err error) {
	for _, c := range table.Columns() {
		text, err := table.Text(c.Name)
		if err != nil {
			return nil, nil, err
		}
		cell := func(i int) string { return text[i] }
		if c.Name == m.Target || slices.ContainsFunc(m.Inputs, func(in sigmoidnet.Input) bool { return in.Name == c.Name && in.Categories == nil }) {
			if values, err := table.Column(c.Name); err == nil {
				cell = func(i int) string { return cli.Number(values[i]) }
			}
		}
		names, columns = append(names, c.Name), append(columns, cell)
	}
	return names, columns, nil
}

// score compares the predictions with the values that the file has.
func (p *program) score(actual, predicted []float64, file string) {
	var y, known []float64
	for i := range actual {
		if !math.IsNaN(actual[i]) && !math.IsNaN(predicted[i]) {
			y, known = append(y, actual[i]), append(known, predicted[i])
		}
	}
	if len(y) > 0 {
		p.Notef("Against the true values in %s (%d of its rows): %v", file, len(y), sigmoidnet.Score(y, known))
	}
}

// draw draws the fit above its residuals.
func (p *program) draw(m *sigmoidnet.Model, data *sigmoidnet.Dataset) error {
	return p.SavePlot(*p.image, func(named bool) ([]*plot.Plot, error) {
		fit, err := sigmoidnet.PlotFit(m, data.X, data.Y)
		if err != nil {
			return nil, err
		}
		residuals, err := sigmoidnet.PlotResiduals(m, data.X, data.Y)
		if err != nil {
			return nil, err
		}
		if inputs := data.Inputs.Names(); named && len(inputs) == 1 {
			fit.X.Label.Text, fit.Y.Label.Text, residuals.X.Label.Text = inputs[0], data.Target, inputs[0]
		} else if named {
			fit.Title.Text = data.Target + ", on the rows that were fitted"
		}
		return []*plot.Plot{fit, residuals}, nil
	})
}
