package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
	"github.com/x/sigmoidnet/examples/internal/cli"
)

// readData reads the rows to learn from, and says which columns and rows it uses.
func (p *program) readData(file string) (*sigmoidnet.Dataset, error) {
	table, err := p.ReadTable(file)
	if err != nil {
		return nil, err
	}
	kinds := map[sigmoidnet.ColumnKind][]string{}
	for _, c := range table.Columns() {
		kinds[c.Kind] = append(kinds[c.Kind], c.Name)
	}
	numbers, dated := kinds[sigmoidnet.NumberColumn], len(kinds[sigmoidnet.DateColumn]) > 0
	target, inputs := *p.target, cli.Names(table, *p.inputs)
	switch {
	case len(numbers) == 0 && target == "":
		return nil, cli.InFile(file, errors.New("no column holds numbers; if its cells were not told apart, give -separator"))
	case len(numbers) == 1 && len(kinds[sigmoidnet.CategoryColumn]) == 0 && inputs == nil:
		return nil, fmt.Errorf("%s: only %q holds numbers, so there is nothing to predict it from.\n"+
			"To predict it from its own past, use the forecast program (examples/forecast)", file, numbers[0])
	case target == "":
		target = numbers[len(numbers)-1]
		p.Notef("No -target was given, so it is the last column of numbers.")
	}
	data, err := table.Dataset(target, inputs...)
	if err != nil {
		return nil, cli.InFile(file, err)
	}
	p.describe(table, data)
	p.noteCode(data)
	if dated && !*p.ordered {
		p.Notef("The rows have dates. If the oldest come first, -ordered shows how well the model predicts later ones.")
	}
	return data, nil
}

func (p *program) describe(table *sigmoidnet.Table, data *sigmoidnet.Dataset) {
	var used, unused, gaps []string
	for _, c := range table.Columns() {
		switch isInput := slices.ContainsFunc(data.Inputs, func(in sigmoidnet.Input) bool { return in.Name == c.Name }); {
		case isInput:
			used = append(used, c.Name)
		case c.Name != data.Target:
			unused = append(unused, c.Name)
			continue
		}
		if c.Missing > 0 {
			gaps = append(gaps, fmt.Sprintf("%s (%d)", c.Name, c.Missing))
		}
	}
	p.Notef("Predicting %q from: %s.", data.Target, list(used))
	if len(unused) > 0 {
		p.Notef("Not used: %s. (-inputs chooses the columns.)", list(unused))
	}
	if data.LeftOut > 0 {
		p.Notef("Left out %d of %d rows for missing cells in: %s.", data.LeftOut, table.Len(), list(gaps))
	}
}

// noteCode points out a number that may stand for a missing value, which only the user can know.
func (p *program) noteCode(data *sigmoidnet.Dataset) {
	for j, name := range append([]string{data.Target}, data.Inputs.Names()...) {
		values := data.Y
		if j > 0 {
			values = mat.Col(nil, j-1, data.X)
		}
		for _, v := range []float64{slices.Min(values), slices.Max(values)} {
			rest := slices.DeleteFunc(slices.Clone(values), func(w float64) bool { return w == v })
			uses := len(values) - len(rest)
			if v == 0 || v != math.Trunc(v) || uses < 3 || len(rest) == 0 {
				continue
			}
			if lo, hi := slices.Min(rest), slices.Max(rest); lo < hi && max(lo-v, v-hi) > 2*(hi-lo) {
				p.Notef("%q is %.0f in %d rows, far from its other values. If that stands for a missing value, add -missing %.0f.", name, v, uses, v)
				return
			}
		}
	}
}

func list(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
