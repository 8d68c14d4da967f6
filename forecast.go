package sigmoidnet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet/internal/autoreg"
)

// maxHorizon is the most steps that are forecast at once.
const maxHorizon = 1_000_000

// Forecaster predicts a series from its earlier values, and from any inputs that
// are known in advance. Each step is a linear model plus, where that helps, a
// sum of sigmoids; the forecast then stands in for the value, and so on.
//
// [FitForecaster] makes one. It keeps no history, so the same Forecaster serves
// as new values arrive. Any number of goroutines may use it at once.
type Forecaster struct {
	// These labels are the caller's to set, and are saved with the model, so that
	// a program can find the same columns in a later file.
	Target      string   // The name of the series, as in Series.Name.
	DateColumns []string // The columns of its dates, or FileOrder, as Table.Series takes them.
	Step        Step     // The distance between its dates.
	Inputs      Inputs   // The columns of x, as from Series.Inputs.

	rule   *autoreg.Rule
	errors ErrorQuantiles // Of one step, on the rule's scale.
}

// Forecast returns the horizon values that follow history, which is oldest first.
// Each aims at the median, and none is negative unless the series has been.
//
// The history must reach back as far as the longest lag. NaN marks a gap in it,
// which is filled from the values about it or, at the end, by forecasting.
// Given up to 32 values more, the forecaster checks its errors on them, and
// makes up for a lasting change such as a jump to a new level.
//
// Forecast refuses a model that needs inputs: use [Forecaster.ForecastInterval].
func (f *Forecaster) Forecast(history []float64, horizon int) ([]float64, error) {
	if f.check() == nil && f.rule.Inputs() > 0 {
		return nil, fmt.Errorf("sigmoidnet: the forecaster needs %s known in advance; give x to ForecastInterval", counted(f.rule.Inputs(), "input"))
	}
	data, unknown, err := f.latest(history, nil, horizon)
	if err != nil {
		return nil, err
	}
	values, _ := f.rule.Forecast(data, unknown+horizon)
	if err := checkForecast(values[unknown:]); err != nil {
		return nil, err
	}
	return values[unknown:], nil
}

// ForecastInterval is like [Forecaster.Forecast], but takes inputs known in advance
// and gives a band that holds each value with the probability level, such as 0.9.
// The result starts at step len(history), ready for [PlotSeries].
//
// x is nil if the model has no inputs. Otherwise it has a row for each value of
// history and then one for each step ahead; further rows are ignored.
func (f *Forecaster) ForecastInterval(history []float64, x mat.Matrix, horizon int, level float64) (Trace, error) {
	if !(0 < level && level < 1) {
		return Trace{}, fmt.Errorf("sigmoidnet: the level is %v; it must lie between 0 and 1, as 0.9 does", level)
	}
	data, unknown, err := f.latest(history, x, horizon)
	if err != nil {
		return Trace{}, err
	}
	n := unknown + horizon
	values, moved := f.rule.Forecast(data, n)
	lo, hi := f.errors.Interval(0, level)
	low, high := f.rule.Band(n, level, lo, hi, len(f.errors))
	for h := range n {
		low[h], high[h] = moved(h, low[h]), moved(h, high[h])
	}
	t := Trace{Name: "forecast", Start: len(history), Values: values[unknown:], Low: low[unknown:], High: high[unknown:]}
	if err := cmp.Or(checkForecast(t.Values), checkForecast(t.Low), checkForecast(t.High)); err != nil {
		return Trace{}, err
	}
	return t, nil
}

// Backtest forecasts from each step of series from the given one on, using only
// the values before it, and returns the errors 1 to horizon steps ahead. The test
// is fair if the model has not learned from those steps. x is nil, or has a row of
// inputs for each value.
//
// A long test goes beyond the first step only from every so-manyth origin.
func (f *Forecaster) Backtest(series []float64, x mat.Matrix, from, horizon int) ([]HorizonScores, error) {
	if err := cmp.Or(f.check(), checkHorizon(horizon), checkSeries("series", series, 0)); err != nil {
		return nil, err
	}
	if first := firstKnown(series) + f.rule.History(); from < first || from > len(series)-horizon {
		return nil, fmt.Errorf("sigmoidnet: from is %d; it needs %s before it, and %d from it on, among the %d of the series",
			from, counted(f.rule.History(), "value"), horizon, len(series))
	}
	inputs, err := f.inputs(x, 0, len(series), len(series))
	if err != nil {
		return nil, err
	}
	data := autoreg.NewData(series, inputs, f.rule.Scale, f.rule.Season)
	return horizonScores(f.rule.Backtest(data, from, horizon), f.rule.Linear().Backtest(data, from, horizon)), nil
}

// Lags returns how many steps back the forecaster looks, in ascending order.
// A history needs at least as many values as the last of them.
func (f *Forecaster) Lags() []int {
	if f.check() != nil {
		return nil
	}
	return f.rule.Lags()
}

// latest returns as much of the history as a forecast reads, up to its last
// known value, and the number of unknown values after that.
func (f *Forecaster) latest(history []float64, x mat.Matrix, horizon int) (data *autoreg.Data, unknown int, err error) {
	if err := cmp.Or(f.check(), checkHorizon(horizon)); err != nil {
		return nil, 0, err
	}
	end, need := lastKnown(history)+1, f.rule.History()
	if have := end - firstKnown(history); have < need {
		return nil, 0, fmt.Errorf("sigmoidnet: the history has %s, but the longest lag is %d", counted(max(have, 0), "value"), need)
	}
	// A gap is filled from the season before it, which must not start in one.
	start := max(lastKnown(history[:max(end-autoreg.Reviewed-need-f.rule.Season, 0)]), 0)
	if err := checkSeries("history", history, start); err != nil {
		return nil, 0, err
	}
	inputs, err := f.inputs(x, start, len(history), len(history)+horizon)
	if err != nil {
		return nil, 0, err
	}
	return autoreg.NewData(history[start:end], inputs, f.rule.Scale, f.rule.Season), len(history) - end, nil
}

// inputs is inputColumns for an x that must suit the model.
func (f *Forecaster) inputs(x mat.Matrix, start, present, end int) ([][]float64, error) {
	columns, err := inputColumns(x, start, present, end)
	if err == nil && len(columns) != f.rule.Inputs() {
		err = fmt.Errorf("sigmoidnet: x has %s but the forecaster has %s", counted(len(columns), "column"), counted(f.rule.Inputs(), "input"))
	}
	return columns, err
}

// inputColumns returns the rows of x from start up to end as columns, or none if
// x is nil. Before the present row NaN marks a gap.
func inputColumns(x mat.Matrix, start, present, end int) ([][]float64, error) {
	if isNil(x) {
		return nil, nil
	}
	if t, ok := x.(mat.Untransposer); ok && isNil(t.Untranspose()) {
		return nil, errors.New("sigmoidnet: x is the transpose of nil")
	}
	rows, cols := x.Dims()
	if rows < end {
		return nil, fmt.Errorf("sigmoidnet: x has %d rows, but %s and %s ahead need %d",
			rows, counted(present, "value"), counted(end-present, "step"), end)
	}
	columns := make([][]float64, cols)
	for j := range columns {
		columns[j] = make([]float64, end-start)
		for i := start; i < end; i++ {
			v := x.At(i, j)
			if math.IsInf(v, 0) || math.IsNaN(v) && i >= present {
				return nil, &DataError{Name: "x", Row: i, Column: j, Value: v}
			}
			columns[j][i-start] = v
		}
		if lastKnown(columns[j]) < 0 {
			return nil, fmt.Errorf("sigmoidnet: column %d of x has no value", j)
		}
	}
	return columns, nil
}

func (f *Forecaster) check() error {
	if f == nil || f.rule == nil {
		return errors.New("sigmoidnet: the forecaster is nil or empty")
	}
	return nil
}

func checkHorizon(horizon int) error {
	if horizon < 1 || horizon > maxHorizon {
		return fmt.Errorf("sigmoidnet: the horizon is %d; it must be from 1 to %d", horizon, maxHorizon)
	}
	return nil
}

// checkSeries checks that no value from start on is infinite.
func checkSeries(name string, series []float64, start int) error {
	if i := slices.IndexFunc(series[start:], func(v float64) bool { return math.IsInf(v, 0) }); i >= 0 {
		return &DataError{Name: name, Row: start + i, Column: -1, Value: series[start+i]}
	}
	return nil
}

func checkForecast(values []float64) error {
	var bad *DataError
	if errors.As(checkFinite("", values), &bad) {
		return fmt.Errorf("sigmoidnet: the forecast overflows at step %d", bad.Row+1)
	}
	return nil
}

// firstKnown returns the index of the first value that is not NaN, or len(v).
func firstKnown(v []float64) (i int) {
	for i < len(v) && math.IsNaN(v[i]) {
		i++
	}
	return i
}

// lastKnown returns the index of the last value that is not NaN, or -1.
func lastKnown(v []float64) int {
	i := len(v) - 1
	for i >= 0 && math.IsNaN(v[i]) {
		i--
	}
	return i
}
