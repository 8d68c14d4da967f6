package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
	"github.com/x/sigmoidnet/examples/internal/births"
	"github.com/x/sigmoidnet/examples/internal/cli"
)

// data is a series, and what is known of the steps after it.
type data struct {
	*sigmoidnet.Series
	file    string
	dates   []string // The columns that date the rows, or FileOrder if that was asked for.
	inputs  sigmoidnet.Inputs
	x       *mat.Dense // nil with no inputs
	horizon int
}

// readData reads the series that the flags name or, failing them, that a saved model does.
func (p *program) readData(file string, saved *sigmoidnet.Forecaster) (*data, error) {
	var table *sigmoidnet.Table
	var err error
	d := &data{file: cmp.Or(file, "the births")}
	if file == "" {
		p.Notef("No file was named, so this is daily births in the US.\nSource: %s.", births.Credit)
		table, err = sigmoidnet.ReadCSV(strings.NewReader(births.CSV), nil)
	} else {
		table, err = p.ReadTable(file)
	}
	if err != nil {
		return nil, err
	}
	return d, cli.InFile(d.file, p.readSeries(d, table, saved))
}

func (p *program) readSeries(d *data, table *sigmoidnet.Table, saved *sigmoidnet.Forecaster) (err error) {
	target := *p.target
	if saved != nil {
		target, d.dates, d.inputs = cmp.Or(target, saved.Target), saved.DateColumns, saved.Inputs
	}
	if target == "" {
		if target, err = p.guessTarget(table); err != nil {
			return err
		}
	}
	if strings.EqualFold(*p.date, "none") {
		d.dates = []string{sigmoidnet.FileOrder}
	} else if p.Given("date") {
		d.dates = cli.Names(table, *p.date)
	}
	if d.Series, err = table.Series(target, d.dates...); err != nil {
		if _, bad := table.Column(target); bad == nil {
			err = fmt.Errorf("%w\n-date names the columns of dates, and -date none takes the rows in the file's order", err)
		}
		return err
	}
	if none := (sigmoidnet.Step{}); saved != nil && saved.Step != d.Step && saved.Step != none && d.Step != none {
		return fmt.Errorf("it has a value every %v, but the model was fitted to one every %v", d.Step, saved.Step)
	}
	if n := len(d.Values); d.DateColumns == nil {
		p.Notef("Forecasting %q. With no dates, the rows are taken as oldest first.", d.Name)
	} else {
		d.dates = d.DateColumns
		span := d.labels(0, n)
		p.Notef("Forecasting %q, which has a value every %v from %s to %s.", d.Name, d.Step, span[0], span[n-1])
	}

	p.NoteCode(d.Name, d.Values)

	if names := cli.Names(table, *p.inputs); names != nil {
		if d.inputs, err = d.Inputs(names...); err != nil {
			return err
		}
	}
	if d.inputs == nil {
		d.horizon = cmp.Or(*p.horizon, min(usualHorizon(d.Step), (len(d.Values)+3)/4))
		return nil
	}
	var unusable []*sigmoidnet.CSVError
	if d.x, unusable, err = d.X(d.inputs); err != nil || *p.test > 0 {
		return err
	}
	return d.fitHorizon(*p.horizon, table, unusable)
}

// guessTarget returns the first column of measurements that no flag names for
// another use, or else the last column of numbers.
func (p *program) guessTarget(table *sigmoidnet.Table) (string, error) {
	taken := slices.Concat(cli.Names(table, *p.inputs), cli.Names(table, *p.date))
	names := slices.DeleteFunc(cli.OfKind(table, sigmoidnet.NumberColumn), func(name string) bool {
		return slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(name, other) })
	})
	if len(names) == 0 {
		return "", cli.ErrNoNumbers
	}
	if len(names) > 1 {
		p.Notef("No -target was given. The columns of numbers are %.600s.", `"`+strings.Join(names, `", "`)+`"`)
	}
	for _, name := range names {
		if values, err := table.Column(name); err != nil || measured(slices.DeleteFunc(values, math.IsNaN)) {
			return name, nil
		}
	}
	return names[len(names)-1], nil
}

// measured reports whether values look like more than row numbers, parts of dates or codes.
func measured(values []float64) bool {
	var large, uneven bool
	for i, v := range values {
		if v != math.Trunc(v) {
			return true
		}
		large, uneven = large || v > 31, uneven || i > 0 && math.Abs(v-values[i-1]) > 1
	}
	return large && uneven
}

// fitHorizon sets the horizon to that which was asked for, or as far as x goes.
func (d *data) fitHorizon(horizon int, table *sigmoidnet.Table, unusable []*sigmoidnet.CSVError) error {
	end := len(d.Values)
	for end < len(d.Rows) && !floats.HasNaN(d.x.RawRowView(end)) {
		end++
	}
	if d.horizon = cmp.Or(horizon, max(end-len(d.Values), 1)); len(d.Values)+d.horizon <= end {
		return nil
	}
	for _, fault := range unusable {
		if end < len(d.Rows) && d.Rows[end] >= 0 && fault.Line == table.Line(d.Rows[end]) {
			return fmt.Errorf("the inputs must be known at each step to forecast: %w", fault)
		}
	}
	return fmt.Errorf("the inputs are not given for %s.\nEnd the file with a row for each step to forecast, with the inputs filled in and %q empty",
		d.labels(end, end+1)[0], d.Name)
}

// usualSeason returns the shortest cycle that the calendar gives, or 0.
func usualSeason(s sigmoidnet.Step) int {
	const day = 24 * time.Hour
	switch {
	case s.Weekdays:
		return 5
	case s.Duration == day:
		return 7
	case time.Minute <= s.Duration && s.Duration < day && day%s.Duration == 0:
		return int(day / s.Duration)
	case 0 < s.Months && s.Months < 12 && 12%s.Months == 0:
		return 12 / s.Months
	}
	return 0
}

func usualHorizon(s sigmoidnet.Step) int {
	switch {
	case s.Months > 0:
		return max(12/s.Months, 5)
	case s.Duration == time.Hour:
		return 24
	}
	return 14
}

// labels returns the dates of some steps, as finely as the step needs, or their numbers.
func (d *data) labels(from, to int) (labels []string) {
	layout := time.DateOnly
	switch step := d.Step.Duration; {
	case step%time.Second != 0:
		layout = "2006-01-02 15:04:05.000000"
	case step%time.Minute != 0:
		layout = time.DateTime
	case step%(24*time.Hour) != 0:
		layout = "2006-01-02 15:04"
	}
	for _, date := range d.Dates(from, to) {
		labels = append(labels, date.Format(layout))
	}
	for step := from + len(labels); step < to; step++ {
		labels = append(labels, fmt.Sprint("step ", step+1))
	}
	return labels
}
