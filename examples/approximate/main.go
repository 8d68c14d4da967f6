// Approximate draws how sums of sigmoids become any curve: the lecture's
// pictures, and one of each figure that the library has.
//
//	go run ./examples/approximate [-out folder] [-format png|svg|pdf]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/x/sigmoidnet"
)

// A picture is one file: a plot, a grid of plots or an animation.
type picture struct {
	name     string
	draw     func() ([]*plot.Plot, error)
	settings *sigmoidnet.PlotSettings
	animated bool
}

func grid(columns int, width, height vg.Length) *sigmoidnet.PlotSettings {
	return &sigmoidnet.PlotSettings{Columns: columns, Width: width * vg.Inch, Height: height * vg.Inch, DPI: 120}
}

var pictures = []picture{
	{name: "overview", draw: overview, settings: grid(2, 4.6, 3.1)},
	{name: "model-bias", draw: modelBias, settings: grid(1, 6, 3.3)},
	{name: "ramps", draw: rampByRamp, settings: grid(2, 4.4, 2.6)},
	{name: "more-units", draw: moreUnits, settings: grid(2, 4.4, 2.6)},
	{name: "sigmoid", draw: softAndHard, settings: grid(1, 6, 3)},
	{name: "w-b-c", draw: parameters, settings: grid(3, 3.2, 2.4)},
	{name: "network", draw: network, settings: grid(1, 6, 3)},
	{name: "batches", draw: batches, settings: grid(2, 4.4, 2.8)},
	{name: "training", draw: training, settings: &sigmoidnet.PlotSettings{Width: 6 * vg.Inch, Height: 3.3 * vg.Inch}, animated: true},
	{name: "diagnostics", draw: diagnostics, settings: grid(2, 4.4, 2.8)},
	{name: "series", draw: series, settings: grid(1, 7, 3)},
}

func main() {
	log.SetFlags(0)
	out := flag.String("out", filepath.Join("out", "approximate"), "the `folder` to write to")
	format := flag.String("format", "png", "of the still figures: png, svg or pdf")
	flag.Parse()
	if err := os.MkdirAll(*out, 0o750); err != nil {
		log.Fatal(err)
	}
	for _, p := range pictures {
		path, err := p.save(*out, *format)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(path)
	}
}

func (p picture) save(folder, format string) (path string, err error) {
	plots, err := p.draw()
	if err != nil {
		return "", err
	}
	save := sigmoidnet.SavePlot
	if p.animated {
		save, format = sigmoidnet.SaveGIF, "gif"
	}
	path = filepath.Join(folder, p.name+"."+format)
	return path, save(path, p.settings, plots...)
}

// panels collects titled plots, and keeps the first error.
type panels struct {
	plots []*plot.Plot
	err   error
}

// add returns a function that takes what a Plot function returns.
func (ps *panels) add(title string) func(*plot.Plot, error) {
	return func(p *plot.Plot, err error) {
		if err == nil {
			p.Title.Text = title
			ps.plots = append(ps.plots, p)
		} else if ps.err == nil {
			ps.err = err
		}
	}
}
