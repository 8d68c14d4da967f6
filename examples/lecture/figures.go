package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/x/sigmoidnet"
)

// draw saves the loss by epoch, and the predictions for the last weeks of the test.
func draw(stdout io.Writer, out string, result *sigmoidnet.Result, dates []time.Time, test windows, line, network *sigmoidnet.Model) error {
	loss, err := sigmoidnet.PlotLoss(result)
	if err != nil {
		return err
	}
	loss.Title.Text, loss.Y.Label.Text = "Training the sigmoids", "MAE plus decay (births a day)"

	from := len(dates) - 70
	days, err := sigmoidnet.PlotSeries(dates[from:],
		sigmoidnet.Trace{Name: "actual", Values: test.y[from:]},
		sigmoidnet.Trace{Name: "sigmoids", Values: network.PredictTo(nil, test.x)[from:]},
		sigmoidnet.Trace{Name: "linear", Values: line.PredictTo(nil, test.x)[from:]})
	if err != nil {
		return err
	}
	days.Title.Text, days.Y.Label.Text = "The last ten weeks of the test, one day ahead", "births"

	if err := os.MkdirAll(out, 0o750); err != nil {
		return err
	}
	for _, f := range []struct {
		name string
		plot *plot.Plot
	}{{"loss.png", loss}, {"predictions.png", days}} {
		path := filepath.Join(out, f.name)
		if err := sigmoidnet.SavePlot(path, &sigmoidnet.PlotSettings{Width: 8 * vg.Inch, Height: 3.5 * vg.Inch}, f.plot); err != nil {
			return err
		}
		fmt.Fprintln(stdout, "Wrote", path)
	}
	return nil
}
