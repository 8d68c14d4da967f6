package main

import (
	"fmt"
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
	numbers := cli.OfKind(table, sigmoidnet.NumberColumn)
	target, inputs := *p.target, cli.Names(table, *p.inputs)
	switch {
	case len(numbers) == 0 && target == "":
		return nil, cli.InFile(file, cli.ErrNoNumbers)
	case len(numbers) == 1 && cli.OfKind(table, sigmoidnet.CategoryColumn) == nil && inputs == nil:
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
	noted := p.NoteCode(data.Target, data.Y)
	for j, name := range data.Inputs.Names() {
		noted = noted || p.NoteCode(name, mat.Col(nil, j, data.X))
	}
	if cli.OfKind(table, sigmoidnet.DateColumn) != nil && !*p.ordered {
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

func list(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
