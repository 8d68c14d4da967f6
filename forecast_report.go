package sigmoidnet

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/x/sigmoidnet/internal/autoreg"
)

// ForecastReport says what [FitForecaster] chose and how well it predicts.
type ForecastReport struct {
	Values  int // How many steps of the series were used, from the first known value to the last.
	Missing int // How many of those had no value.
	HeldOut int // How many of the latest were held out for the backtest.

	Lags        []int // Those that the next value is predicted from, in ascending order.
	Inputs      int   // The number of inputs known in advance.
	Season      int   // The steps in a season, or 1 if there is none.
	Differenced bool
	Log         bool
	Hidden      int // The number of sigmoids, or 0 for a linear model.

	// Backtest holds the errors 1, 2, … steps ahead, of a forecaster that was
	// fitted without the held-out values. They did have a say in the choices.
	Backtest []HorizonScores
}

// HorizonScores compares forecasts that are the same number of steps ahead. The
// errors are mean absolute errors in the series' units, or NaN with no forecasts.
type HorizonScores struct {
	Ahead     int // The number of steps, from 1.
	Forecasts int // How many were scored.

	Model      float64 // The forecaster's error.
	Linear     float64 // That of its linear model alone.
	LastValue  float64 // That of repeating the last value.
	LastSeason float64 // That of repeating the last season: with none, the last value.
}

func horizonScores(model, linear []autoreg.Horizon) []HorizonScores {
	all := make([]HorizonScores, len(model))
	for h, m := range model {
		all[h] = HorizonScores{h + 1, len(m.Errors), m.Loss, linear[h].Loss, m.LastValue, m.LastSeason}
		if nan := math.NaN(); len(m.Errors) == 0 {
			all[h] = HorizonScores{h + 1, 0, nan, nan, nan, nan}
		}
	}
	return all
}

func newForecastReport(series []float64, plan *autoreg.Plan, rule *autoreg.Rule, backtest []HorizonScores) *ForecastReport {
	r := &ForecastReport{
		Values: len(series), Missing: countMissing(series), HeldOut: len(series) - plan.Cut,
		Lags: rule.Lags(), Inputs: rule.Inputs(), Season: rule.Season, Differenced: plan.Differenced, Log: rule.Scale.Log,
		Backtest: backtest,
	}
	if rule.Net != nil {
		r.Hidden = rule.Net.Model.(*Model).hidden
	}
	return r
}

func countMissing(series []float64) (n int) {
	for _, v := range series {
		if math.IsNaN(v) {
			n++
		}
	}
	return n
}

// String returns the report as a few lines of text, with the errors at some of the horizons.
func (r *ForecastReport) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Fitted %s: %s.\n", counted(r.Values-r.Missing, "value"), r.choice())
	fmt.Fprintf(&b, "Lags: %s.\n", lagRuns(r.Lags))
	if r.Missing > 0 {
		fmt.Fprintf(&b, "Gaps: %s, filled in as lags but neither learned nor scored.\n", counted(r.Missing, "missing value"))
	}
	season := fmt.Sprintf("the last season (%d)", r.Season)
	if r.Season < 2 {
		season = "the last season (none)"
	}
	shown := slices.DeleteFunc(slices.Clone(r.Backtest), func(e HorizonScores) bool {
		n := len(r.Backtest)
		middle := r.Season
		if middle < 3 || middle >= n {
			middle = (n + 3) / 4
		}
		return e.Forecasts == 0 || !slices.Contains([]int{1, 2, middle, n}, e.Ahead)
	})
	line := func(name string, cell func(HorizonScores) string) {
		fmt.Fprintf(&b, "\n%-34s", name)
		for _, e := range shown {
			fmt.Fprintf(&b, " %10s", cell(e))
		}
	}
	fmt.Fprintf(&b, "Mean absolute error on the last %s:", counted(r.HeldOut, "step"))
	line("  steps ahead", func(e HorizonScores) string { return strconv.Itoa(e.Ahead) })
	for k, name := range []string{"this forecaster", "a linear model", "repeating the last value", "repeating " + season} {
		line("  "+name, func(e HorizonScores) string {
			return fourDigits([]float64{e.Model, e.Linear, e.LastValue, e.LastSeason}[k])
		})
	}
	if len(shown) > 0 {
		switch ours, repeating := shown[0].Model, min(shown[0].LastValue, shown[0].LastSeason); {
		case repeating > 0 && ours > 1.1*repeating:
			b.WriteString("\nOne step ahead, repeating does better.")
		case ours > 0.95*repeating:
			b.WriteString("\nOne step ahead, repeating does about as well.")
		}
	}
	return b.String()
}

// fourDigits is %.4g, but spares the reader an exponent for counts below a billion.
func fourDigits(v float64) string {
	if 1e3 <= v && v < 1e9 {
		return fmt.Sprintf("%.0f", v)
	}
	return fmt.Sprintf("%.4g", v)
}

// choice says in words what was chosen.
func (r *ForecastReport) choice() string {
	s := "a linear model"
	if r.Hidden > 0 {
		s += " and " + counted(r.Hidden, "sigmoid")
	}
	switch {
	case r.Differenced && r.Log:
		s += " on differences of logarithms"
	case r.Differenced:
		s += " on differences"
	case r.Log:
		s += " on logarithms"
	}
	if r.Inputs > 0 {
		s += ", with " + counted(r.Inputs, "input") + " known in advance"
	}
	return s
}

// lagRuns lists ascending lags as in "1–3, 7, 14", leaving out the middle of a long list.
func lagRuns(lags []int) string {
	const most = 10
	var runs []string
	for i, j := 0, 0; i < len(lags); i = j + 1 {
		for j = i; j+1 < len(lags) && lags[j+1] == lags[j]+1; {
			j++
		}
		if runs = append(runs, strconv.Itoa(lags[i])); j > i {
			runs[len(runs)-1] += "–" + strconv.Itoa(lags[j])
		}
	}
	if len(runs) > most {
		runs = slices.Replace(runs, most-2, len(runs)-1, "…")
	}
	return strings.Join(runs, ", ")
}
