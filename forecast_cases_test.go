package sigmoidnet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/x/sigmoidnet"
)

var weekPattern = []float64{0, 40, 60, 50, 20, -80, -90}

// seriesOf returns f at the steps from 0 up to n. Its noise has an sd of 1.
func seriesOf(n int, seed uint64, f func(t int, noise float64) float64) []float64 {
	rnd, y := rand.New(rand.NewPCG(seed, 1)), make([]float64, n)
	for t := range y {
		y[t] = f(t, rnd.NormFloat64())
	}
	return y
}

func randomWalk(n int, seed uint64) []float64 {
	y := 100.0
	return seriesOf(n, seed, func(_ int, noise float64) float64 { y += noise; return y })
}

func weekly(t int, noise float64) float64 { return 1000 + weekPattern[t%7] + 10*noise }

func linearOnly() *sigmoidnet.ForecastSettings {
	return &sigmoidnet.ForecastSettings{Sigmoids: sigmoidnet.Never}
}

// unlessShort returns the default settings, or much quicker ones under -short.
func unlessShort() *sigmoidnet.ForecastSettings {
	if testing.Short() {
		return linearOnly()
	}
	return nil
}

func mustFitForecaster(t testing.TB, y []float64, s *sigmoidnet.ForecastSettings) (*sigmoidnet.Forecaster, *sigmoidnet.ForecastReport) {
	t.Helper()
	f, report, err := sigmoidnet.FitForecaster(t.Context(), y, s)
	if err != nil {
		t.Fatal(err)
	}
	return f, report
}

func mustForecast(t testing.TB, f *sigmoidnet.Forecaster, history []float64, horizon int) []float64 {
	t.Helper()
	values, err := f.Forecast(history, horizon)
	if err != nil {
		t.Fatal(err)
	}
	return values
}

func wantForecastError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want one with %q", err, want)
	}
}

func TestForecastFollowsALine(t *testing.T) {
	y := seriesOf(140, 0, func(t int, _ float64) float64 { return 50 + 3*float64(t) })
	f, _ := mustFitForecaster(t, y[:120], nil)
	wantClose(t, "the forecast", mustForecast(t, f, y[:120], 20), y[120:], 1e-6)
}

func TestForecastFollowsATrendAndAWeek(t *testing.T) {
	seeds := uint64(3)
	if testing.Short() {
		seeds = 1
	}
	for seed := range seeds {
		y := seriesOf(820, seed, func(t int, noise float64) float64 { return weekly(t, noise) + 5*float64(t) })
		f, report := mustFitForecaster(t, y[:730], unlessShort())
		if mae := sigmoidnet.Score(y[730:], mustForecast(t, f, y[:730], 90)).MAE; !(mae < 15) || report.Season != 7 {
			t.Errorf("seed %d: the MAE over 90 days is %.1f, want under 15 and a season of 7\n%v", seed, mae, report)
		}
	}
}

func TestForecastClaimsNothingOfARandomWalk(t *testing.T) {
	for seed := range uint64(3) {
		_, report := mustFitForecaster(t, randomWalk(500, seed), unlessShort())
		if e := report.Backtest[0]; math.Abs(e.Model/e.LastValue-1) > 0.04 || !strings.Contains(report.String(), "repeating does about as well") {
			t.Errorf("seed %d: want an error near that of the last value, and a word on it\n%v", seed, report)
		}
	}
}

func TestForecastFromAFileWithGapsNewestFirst(t *testing.T) {
	var rows []string
	for day := 89; day >= 0; day-- {
		date := fmt.Sprintf("2024-%02d-%02d", 1+min(day/31, 1)+day/60, 1+day-31*min(day/31, 1)-29*(day/60))
		switch day {
		case 40, 86: // If these gaps were closed up, the weeks would be out of step.
		case 60:
			rows = append(rows, date+",")
		default:
			rows = append(rows, fmt.Sprint(date, ",", weekly(day, 0)))
		}
	}
	read := func() (*sigmoidnet.Series, error) {
		table, err := sigmoidnet.ReadCSV(strings.NewReader("date,y\n"+strings.Join(rows, "\n")), nil)
		if err != nil {
			t.Fatal(err)
		}
		return table.Series("y")
	}
	s, err := read()
	if err != nil {
		t.Fatal(err)
	}
	f, report := mustFitForecaster(t, s.Values, nil)
	wantClose(t, "the forecast", mustForecast(t, f, s.Values, 14), seriesOf(104, 0, func(t int, _ float64) float64 { return weekly(t, 0) })[90:], 1e-6)
	if report.Missing != 3 || !strings.Contains(report.String(), "3 missing values") {
		t.Errorf("want 3 gaps in the report\n%v", report)
	}

	rows = append(rows, "2024-01-05,7")
	_, err = read()
	wantForecastError(t, err, "2024-01-05")
}

func TestForecastWithASetOfLags(t *testing.T) {
	y := seriesOf(200, 1, weekly)
	f, report := mustFitForecaster(t, y, &sigmoidnet.ForecastSettings{Lags: []int{14, 7}, Sigmoids: sigmoidnet.Always, Effort: 0.05})
	if !slices.Equal(report.Lags, []int{7, 14}) {
		t.Errorf("the lags are %v, want [7 14]", report.Lags)
	}
	history := y[len(y)-14:]
	next := mustForecast(t, f, history, 1)[0]
	for lag := 1; lag <= 14; lag++ {
		changed := slices.Clone(history)
		changed[14-lag] += 25
		if matters := mustForecast(t, f, changed, 1)[0] != next; matters != (lag%7 == 0) {
			t.Errorf("lag %d matters: %v", lag, matters)
		}
	}
	_, err := f.Forecast(history[1:], 1)
	wantForecastError(t, err, "13 values, but the longest lag is 14")

	for want, lags := range map[string][]int{"lag is 0": {0}, "lag is -1": {-1}, "7 is given twice": {7, 7}, "too short": {1, 198}} {
		_, _, err := sigmoidnet.FitForecaster(t.Context(), y, &sigmoidnet.ForecastSettings{Lags: lags})
		wantForecastError(t, err, want)
	}
}

func TestForecastOfCountsThatStartWithZeros(t *testing.T) {
	src := rand.NewPCG(1, 2)
	y := seriesOf(140, 0, func(t int, _ float64) float64 {
		if t < 30 {
			return 0
		}
		return distuv.Poisson{Lambda: 2 * float64(140-t), Src: src}.Rand() // A line would cross zero.
	})
	for _, log := range []sigmoidnet.Choice{sigmoidnet.Auto, sigmoidnet.Always, sigmoidnet.Never} {
		f, _ := mustFitForecaster(t, y, &sigmoidnet.ForecastSettings{Log: log, Effort: 0.1})
		got, err := f.ForecastInterval(y, nil, 60, 0.99)
		if err != nil {
			t.Fatal(err)
		}
		if least := slices.Min(slices.Concat(got.Values, got.Low, got.High)); !(least >= 0) {
			t.Errorf("Log %v: the least forecast is %v", log, least)
		}
	}
}
