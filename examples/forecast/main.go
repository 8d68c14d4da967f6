// Forecast continues one column of a CSV file, says how well it would have done
// on the latest rows, and draws the result. It can save the model, and use it
// again as the file grows. With no file it forecasts births in the US.
//
//	go run ./examples/forecast -target views -horizon 30 -save model.json views.csv
//	go run ./examples/forecast -load model.json -out next.csv views.csv
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/x/sigmoidnet"
	"github.com/x/sigmoidnet/examples/internal/cli"
)

const usage = `
Forecast continues one column of a CSV file, says how well it would have done on
the latest rows, and draws the result.

  forecast                                    try it on daily births in the US
  forecast -target views -horizon 30 my.csv   report, forecast and draw
  forecast -inputs holiday,price my.csv       use columns that are known in advance
  forecast -test 20 my.csv                    test on the last 20%, unseen by the fit
  forecast -save model.json my.csv            also keep the model
  forecast -load model.json longer.csv        forecast with a kept model

For -inputs, end the file with a row for each date to forecast, which has those
columns filled in and the target empty.`

func main() { cli.Main("forecast", run) }

type program struct {
	*cli.Program
	settings               sigmoidnet.ForecastSettings
	target, date, inputs   *string
	horizon                *int
	test                   *float64
	load, out, save, image *string
}

func newProgram(stdout, stderr io.Writer) *program {
	c := cli.New("forecast", usage, stdout, stderr)
	p := &program{
		Program: c,
		target:  c.String("target", "", "the `column` to forecast (default the first column of measurements)"),
		date:    c.String("date", "", "the `columns` that give the dates, with commas between, or none to take the rows in order (default found)"),
		inputs:  c.String("inputs", "", "`columns` that are known in advance, with commas between"),
		horizon: c.Int("horizon", 0, "how many `steps` to forecast (default 14 days, 24 hours or 12 months, or as far as the inputs go)"),
		test:    c.Float64("test", 0, "instead of forecasting, hide this last `percentage` of the values from the fit and test on them"),
		load:    c.InputFile("load", "forecast with the model in this `file` instead of fitting one"),
		out:     c.OutputFile("out", "write the forecast to this CSV `file` instead of printing it"),
		save:    c.OutputFile("save", "save the model to this JSON `file`"),
		image:   c.FigureFile(),
	}
	s := &p.settings
	c.IntVar(&s.Season, "season", 0, "the `steps` in a cycle, or 1 for none, or 0 to find it (default 7 for days, 24 for hours, 12 for months)")
	c.Func("lags", "the `steps` back to look at, such as 1,7,14 or 1-28 (default chosen)", func(list string) (err error) {
		s.Lags, err = parseLags(list)
		return err
	})
	c.Func("difference", "`whether` to follow changes instead of levels: yes or no (default chosen)", parseChoice(&s.Difference))
	c.Func("log", "`whether` to work on logarithms: yes or no (default chosen)", parseChoice(&s.Log))
	c.Func("sigmoids", "`whether` to add sigmoids to the linear model: yes or no (default chosen)", parseChoice(&s.Sigmoids))
	return p
}

func parseChoice(dst *sigmoidnet.Choice) func(string) error {
	return func(word string) error {
		k := slices.Index([]string{sigmoidnet.Auto: "auto", sigmoidnet.Always: "yes", sigmoidnet.Never: "no"}, strings.ToLower(word))
		if k < 0 {
			return errors.New("give yes or no")
		}
		*dst = sigmoidnet.Choice(k)
		return nil
	}
}

func parseLags(list string) (lags []int, err error) {
	for part := range strings.SplitSeq(list, ",") {
		first, last, isRange := strings.Cut(strings.TrimSpace(part), "-")
		if !isRange {
			last = first
		}
		lo, errLo := strconv.ParseUint(first, 10, 16)
		hi, errHi := strconv.ParseUint(last, 10, 16)
		if errLo != nil || errHi != nil || lo < 1 || hi < lo {
			return nil, errors.New("give whole numbers from 1 to 10000, as in 1,7,14 or 1-28")
		}
		for lag := lo; lag <= hi; lag++ {
			lags = append(lags, int(lag))
		}
	}
	return lags, nil
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	p := newProgram(stdout, stderr)
	file, err := p.Parse(args)
	switch {
	case err != nil:
		return err
	case p.Given("horizon") && (*p.horizon < 1 || *p.horizon > 100_000):
		return errors.New("-horizon must be from 1 to 100000")
	case p.Given("test") && !(0 < *p.test && *p.test < 100):
		return errors.New("-test must be a percentage, above 0 and below 100, such as 20")
	case p.Given("test") && (*p.out != "" || *p.save != ""):
		return errors.New("-test makes no forecast and keeps no model; drop it, or -out and -save")
	case p.settings.Season < 0 || p.settings.Season > 10_000:
		return errors.New("-season must be a number of steps up to 10000, or 1 for none")
	case *p.load != "":
		return p.useSaved(file)
	}
	return p.fit(ctx, file)
}

func (p *program) fit(ctx context.Context, file string) error {
	d, err := p.readData(file, nil)
	if err != nil {
		return err
	}
	if season := usualSeason(d.Step); !p.Given("season") && len(d.Values) >= 2*season {
		p.settings.Season = season
	}
	p.settings.X, p.settings.Horizon, p.settings.Effort = d.x, *p.horizon, p.Effort
	end := int(float64(len(d.Values)) * (100 - *p.test) / 100)
	show, erase := p.Progress("Fitting")
	p.settings.Progress = show
	f, report, err := sigmoidnet.FitForecaster(ctx, d.Values[:end], &p.settings)
	erase()
	if err != nil && *p.test > 0 {
		err = fmt.Errorf("once -test has hidden the last %g%%, %w", *p.test, err)
	} else if *p.test > 0 {
		report.HeldOut = len(d.Values) - end
		report.Backtest, err = f.Backtest(d.Values, d.x, end, min(len(report.Backtest), report.HeldOut))
	}
	if err != nil {
		return cli.InFile(d.file, err)
	}
	if fmt.Fprintf(p.Stdout, "\n%v\n\n", report); *p.test > 0 {
		return nil
	}
	f.Target, f.DateColumns, f.Step, f.Inputs = d.Name, d.dates, d.Step, d.inputs
	if err := p.Save(*p.save, f); err != nil {
		return err
	}
	return p.forecast(f, d)
}

func (p *program) useSaved(file string) error {
	var f sigmoidnet.Forecaster
	if err := p.Load(*p.load, &f, "inputs", "lags", "season", "difference", "log", "sigmoids", "save", "test"); err != nil {
		return err
	}
	if file == "" && f.Target != "births" {
		return errors.New("name the CSV file to continue, as in: forecast -load model.json my.csv")
	}
	d, err := p.readData(file, &f)
	if err != nil {
		return err
	}
	return p.forecast(&f, d)
}
