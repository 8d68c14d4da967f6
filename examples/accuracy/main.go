// Accuracy measures Fit, with MSE and no other setting, on tables with fixed test splits.
//
// Usage:
//
//	go run ./examples/accuracy [-splits n] [-effort e] [-seed s] folder [name ...]
//
// For each name, the folder holds name.csv, whose last column is the target, and
// name.splits, with a line for each split that lists its test rows, counted from
// 0. With no names, every table that has splits is measured.
//
//	go run ./examples/accuracy -hidden k folder name ...
//
// instead fits k units to all of each table, from 20 seeds, and prints the least
// and the greatest sum of squares.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/x/sigmoidnet"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

type options struct {
	splits uint
	effort float64
	seed   uint64
	hidden int
}

func run(args []string) error {
	var o options
	flags := flag.NewFlagSet("accuracy", flag.ExitOnError)
	flags.UintVar(&o.splits, "splits", 0, "use only the first `n` splits")
	flags.Float64Var(&o.effort, "effort", 1, "Fit's effort")
	flags.Uint64Var(&o.seed, "seed", 0, "a seed other than Fit's own")
	flags.IntVar(&o.hidden, "hidden", 0, "fit `k` units to all the rows instead")
	if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
		return errors.New("name the folder that holds the data")
	}
	folder, names := flags.Arg(0), flags.Args()[1:]
	if len(names) == 0 {
		files, err := os.ReadDir(folder)
		if err != nil {
			return err
		}
		for _, file := range files {
			if name, ok := strings.CutSuffix(file.Name(), ".splits"); ok {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return fmt.Errorf("%s holds no .splits file", folder)
	}

	measure, head := measureSplits, "| table | test RMSE | standard error | 90% intervals cover | units | seconds a fit |"
	if o.hidden != 0 {
		measure, head = measureSeeds, "| table | least sum of squares | greatest | seconds a fit |"
	}
	fmt.Printf("%s\n|%s\n", head, strings.Repeat("---|", strings.Count(head, "|")-1))
	for _, name := range names {
		row, err := measure(filepath.Join(folder, name), o)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Printf("| %s | %s |\n", name, row)
	}
	return nil
}

// measureSplits fits each split of one table, and returns the cells of its row.
func measureSplits(path string, o options) (string, error) {
	data, err := readTable(path + ".csv")
	if err != nil {
		return "", err
	}
	splits, err := readSplits(path+".splits", len(data.Y))
	if err != nil {
		return "", err
	}
	if o.splits > 0 {
		splits = splits[:min(o.splits, uint(len(splits)))]
	}

	var rmse, units, seconds, covered []float64
	for _, isTest := range splits {
		settings := sigmoidnet.FitSettings{Criterion: sigmoidnet.MSE{}, Effort: o.effort}
		if o.seed != 0 {
			settings.Src = rand.NewPCG(o.seed, 0)
		}
		x, y := part(data, isTest, false)
		start := time.Now()
		model, report, err := sigmoidnet.Fit(context.Background(), x, y, &settings)
		if err != nil {
			return "", err
		}
		seconds, units = append(seconds, time.Since(start).Seconds()), append(units, float64(report.Hidden))

		x, y = part(data, isTest, true)
		predicted := model.PredictTo(nil, x)
		rmse = append(rmse, sigmoidnet.Score(y, predicted).RMSE)
		for i, p := range predicted {
			covered = append(covered, 0)
			if lo, hi := report.Interval(p, 0.9); lo <= y[i] && y[i] <= hi {
				covered[len(covered)-1] = 1
			}
		}
	}
	mean, sd := stat.MeanStdDev(rmse, nil)
	return fmt.Sprintf("%#.4g | %#.2g | %.1f%% | %.0f | %.2f", mean, sd/math.Sqrt(float64(len(rmse))),
		100*stat.Mean(covered, nil), stat.Mean(units, nil), stat.Mean(seconds, nil)), nil
}

// measureSeeds fits a whole table from each seed, and returns the cells of its row.
func measureSeeds(path string, o options) (string, error) {
	const seeds = 20
	data, err := readTable(path + ".csv")
	if err != nil {
		return "", err
	}
	least, greatest, start := math.Inf(1), 0.0, time.Now()
	for seed := range uint64(seeds) {
		model, _, err := sigmoidnet.Fit(context.Background(), data.X, data.Y, &sigmoidnet.FitSettings{
			Criterion: sigmoidnet.MSE{}, Hidden: o.hidden, Effort: o.effort, Src: rand.NewPCG(o.seed, seed),
		})
		if err != nil {
			return "", err
		}
		rmse := sigmoidnet.Score(data.Y, model.PredictTo(nil, data.X)).RMSE
		squares := rmse * rmse * float64(len(data.Y))
		least, greatest = min(least, squares), max(greatest, squares)
	}
	return fmt.Sprintf("%.6g | %.6g | %.2f", least, greatest, time.Since(start).Seconds()/seeds), nil
}

// readTable reads a table whose last column is the target and whose others are inputs.
func readTable(path string) (*sigmoidnet.Dataset, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	table, err := sigmoidnet.ReadCSV(bytes.NewReader(text), nil)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, c := range table.Columns() {
		names = append(names, c.Name)
	}
	data, err := table.Dataset(names[len(names)-1], names[:len(names)-1]...)
	if err == nil && data.LeftOut > 0 {
		return nil, fmt.Errorf("%d rows have a missing cell, so the splits' row numbers would not hold", data.LeftOut)
	}
	return data, err
}

// readSplits returns, for each split, whether each row is a test row.
func readSplits(path string, rows int) (splits [][]bool, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for k, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		isTest, fields := make([]bool, rows), strings.Fields(line)
		if len(fields) == 0 || len(fields) >= rows {
			return nil, fmt.Errorf("split %d lists %d of the %d rows", k+1, len(fields), rows)
		}
		for _, field := range fields {
			row, err := strconv.Atoi(field)
			if err != nil || row < 0 || row >= rows {
				return nil, fmt.Errorf("split %d lists %q, which is not one of the %d rows", k+1, field, rows)
			}
			isTest[row] = true
		}
		splits = append(splits, isTest)
	}
	return splits, nil
}

// part returns the test rows, or the others.
func part(data *sigmoidnet.Dataset, isTest []bool, test bool) (*mat.Dense, []float64) {
	var x, y []float64
	for i, target := range data.Y {
		if isTest[i] == test {
			x, y = append(x, data.X.RawRowView(i)...), append(y, target)
		}
	}
	return mat.NewDense(len(y), len(x)/len(y), x), y
}
