// Fit learns one column of a CSV file from the others, says how well it
// predicts, and draws the fit. It can save the model, and predict for a second
// file at once or later.
//
//	go run ./examples/fit -target price -save model.json houses.csv
//	go run ./examples/fit -load model.json -out priced.csv new.csv
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/x/sigmoidnet"
	"github.com/x/sigmoidnet/examples/internal/cli"
)

const usage = `
Fit learns one column of a CSV file from the others, says how well it predicts,
and draws the fit.

  fit -target price houses.csv                    fit, report and draw
  fit -target price -predict new.csv houses.csv   also predict for a second file
  fit -target price -save model.json houses.csv   also keep the model
  fit -load model.json new.csv                    predict with a kept model`

func main() { cli.Main("fit", run) }

type program struct {
	*cli.Program
	target, inputs, loss                 *string
	ordered                              *bool
	second, load, out, save, onnx, image *string
}

func newProgram(stdout, stderr io.Writer) *program {
	p := cli.New("fit", usage, stdout, stderr)
	return &program{
		Program: p,
		target:  p.String("target", "", "the `column` to predict (default the last column of numbers)"),
		inputs:  p.String("inputs", "", "the `columns` to predict it from, with commas between (default all of numbers or categories)"),
		loss:    p.String("loss", "mae", "the `error` to minimise: mae, which aims at the median, or mse, which aims at the mean"),
		ordered: p.Bool("ordered", false, "the rows are in order of time, oldest first: test on the last fifth"),
		second:  p.InputFile("predict", "a second CSV `file`, whose rows get predictions"),
		load:    p.InputFile("load", "predict with the model in this `file` instead of fitting one"),
		out:     p.OutputFile("out", "write the predictions to this CSV `file` instead of printing them"),
		save:    p.OutputFile("save", "save the model to this JSON `file`"),
		onnx:    p.OutputFile("onnx", "export the model to this ONNX `file`, for other languages"),
		image:   p.FigureFile(),
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	p := newProgram(stdout, stderr)
	file, err := p.Parse(args)
	switch {
	case err != nil:
		return err
	case *p.load != "":
		return p.useSaved(file)
	case file == "":
		return errors.New("name a CSV file, as in: fit -target price houses.csv (-h lists the flags)")
	case *p.out != "" && *p.second == "":
		return errors.New("-out is where predictions go; name the file to predict for with -predict")
	}
	return p.fit(ctx, file)
}

func (p *program) fit(ctx context.Context, file string) error {
	criterion := map[string]sigmoidnet.Criterion{"mae": sigmoidnet.MAE{}, "mse": sigmoidnet.MSE{}}[strings.ToLower(*p.loss)]
	if criterion == nil {
		return errors.New("-loss must be mae or mse")
	}
	data, err := p.readData(file)
	if err != nil {
		return err
	}
	var second *sigmoidnet.Table
	if *p.second != "" { // Its faults should show before the fit, not after.
		if second, err = p.ReadTable(*p.second); err != nil {
			return err
		}
		if _, _, err := second.X(data.Inputs); err != nil {
			return cli.InFile(*p.second, err)
		}
	}

	show, erase := p.Progress("Fitting")
	model, report, err := sigmoidnet.Fit(ctx, data.X, data.Y, &sigmoidnet.FitSettings{
		Criterion: criterion, Effort: p.Effort, Ordered: *p.ordered, Names: data.Inputs.Names(), Progress: show,
	})
	erase()
	if err != nil {
		return err // Even after Ctrl-C there is a model, but it must not replace a finished one.
	}
	w := p.Stdout
	if second != nil && *p.out == "" {
		w = p.Stderr // Leaves a clean CSV file to redirect.
	}
	fmt.Fprintf(w, "\n%v\n\n", report)

	m := &sigmoidnet.TableModel{Model: model, Target: data.Target, Inputs: data.Inputs, ErrorQuantiles: report.ErrorQuantiles}
	if err := p.keep(m); err != nil {
		return err
	}
	if second != nil {
		if err := p.predict(m, second, *p.second); err != nil {
			return err
		}
	}
	return p.draw(model, data)
}

func (p *program) useSaved(file string) error {
	if file != "" && *p.second != "" {
		return errors.New("with -load, name only the file to predict for")
	}
	if file = cmp.Or(file, *p.second); file == "" && (*p.onnx == "" || *p.out != "") {
		return errors.New("name the CSV file to predict for, as in: fit -load model.json new.csv")
	}
	var m sigmoidnet.TableModel
	if err := p.Load(*p.load, &m, "target", "inputs", "loss", "ordered", "plot"); err != nil {
		return err
	}
	if err := p.keep(&m); err != nil || file == "" {
		return err
	}
	table, err := p.ReadTable(file)
	if err != nil {
		return err
	}
	return p.predict(&m, table, file)
}

// keep writes the model where -save and -onnx say.
func (p *program) keep(m *sigmoidnet.TableModel) error {
	if err := p.Save(*p.save, m); err != nil || *p.onnx == "" {
		return err
	}
	what := fmt.Sprintf("the model with the inputs %q", m.Inputs.Names())
	return p.Wrote(what, *p.onnx, cli.WriteFile(*p.onnx, m.Model.WriteONNX))
}
