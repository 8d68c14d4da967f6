package sigmoidnet_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
)

// chaos is the logistic map, of which a line can predict little, with noise of sd 0.005.
func chaos(n int) []float64 {
	y := 0.3
	return seriesOf(n, 1, func(_ int, noise float64) float64 { y = 3.9 * y * (1 - y); return y + noise/200 })
}

func mustBacktest(t *testing.T, f *sigmoidnet.Forecaster, y []float64, x mat.Matrix, from, horizon int) []sigmoidnet.HorizonScores {
	t.Helper()
	errs, err := f.Backtest(y, x, from, horizon)
	if err != nil {
		t.Fatal(err)
	}
	return errs
}

func TestForecastUsesSigmoidsWhereTheyHelp(t *testing.T) {
	if testing.Short() {
		t.Skip("trains networks")
	}
	y := chaos(500)
	f, report := mustFitForecaster(t, y[:400], nil)
	if e := mustBacktest(t, f, y, nil, 400, 1)[0]; report.Hidden == 0 || !(e.Model < 0.025 && e.Linear > 0.1) {
		t.Errorf("on new values the errors are %+v\n%v", e, report)
	}
	if far := mustForecast(t, f, y, 5000); slices.Max(far) > 1.2 {
		t.Errorf("the map stays below 1, but its forecast reaches %v", slices.Max(far))
	}
}

func TestForecastChoosesItsTransforms(t *testing.T) {
	for name, c := range map[string]struct {
		y      func(t int, noise float64) float64
		season int
		log    bool
	}{
		"a trend":         {func(t int, e float64) float64 { return 10 + 5*float64(t) + 3*e }, 1, false},
		"a smooth season": {func(t int, e float64) float64 { return float64(t) + 20*math.Sin(math.Pi*float64(t)/12) + e - 50 }, 24, false},
		"a growing season": {func(t int, e float64) float64 {
			return math.Exp(0.02*float64(t) + 0.3*float64(t%12/9) + 0.02*e)
		}, 12, true},
	} {
		_, r := mustFitForecaster(t, seriesOf(200, 2, c.y), linearOnly())
		if r.Season != c.season || r.Log != c.log || !r.Differenced {
			t.Errorf("%s: want season %d, log %v and differences\n%v", name, c.season, c.log, r)
		}
	}
}

func TestForecastSettingsFixEachChoice(t *testing.T) {
	y := seriesOf(60, 1, weekly)
	for k := range 8 {
		if testing.Short() && k%7 > 0 {
			continue
		}
		choice := func(bit int) sigmoidnet.Choice {
			return []sigmoidnet.Choice{sigmoidnet.Never, sigmoidnet.Always}[k>>bit&1]
		}
		_, r := mustFitForecaster(t, y, &sigmoidnet.ForecastSettings{
			Difference: choice(0), Log: choice(1), Sigmoids: choice(2), Season: 5, Horizon: 3, Effort: 0.01,
		})
		if r.Differenced != (k&1 > 0) || r.Log != (k&2 > 0) || r.Hidden > 0 != (k&4 > 0) || r.Season != 5 || len(r.Backtest) != 3 {
			t.Errorf("choices %03b gave %+v", k, r)
		}
	}
}

func TestForecastWithInputsKnownInAdvance(t *testing.T) {
	const n, horizon = 200, 20
	rnd, x := rand.New(rand.NewPCG(1, 2)), mat.NewDense(n+horizon, 2, nil)
	y := seriesOf(n+horizon, 1, func(t int, noise float64) float64 {
		x.SetRow(t, []float64{5 + rnd.Float64(), float64(rnd.IntN(10) / 9)}) // a price, and holidays
		return weekly(t, noise/10) + 2*float64(t) - 100*x.At(t, 0) + 300*x.At(t, 1)
	})
	x.Set(50, 0, math.NaN())
	f, _ := mustFitForecaster(t, y[:n], &sigmoidnet.ForecastSettings{X: x, Sigmoids: sigmoidnet.Never})
	got, err := f.ForecastInterval(y[:n], x, horizon, 0.9)
	if err != nil {
		t.Fatal(err)
	}
	if mae := sigmoidnet.Score(y[n:], got.Values).MAE; !(mae < 2) || got.Start != n {
		t.Errorf("the forecast starts at %d with an MAE of %v, want %d and near the noise's 0.8", got.Start, mae, n)
	}

	_, err = f.Forecast(y[:n], 1)
	wantForecastError(t, err, "needs 2 inputs")
	x.Set(n+3, 1, math.NaN())
	for want, x := range map[string]mat.Matrix{"0 columns": nil, "1 column": x.ColView(0), "205 rows": x.Slice(0, n+5, 0, 2), "203": x} {
		_, err = f.ForecastInterval(y[:n], x, horizon, 0.9)
		wantForecastError(t, err, want)
	}
}

// The 90% band of an autoregression is ±1.645·√(1 + φ² + φ⁴ + …).
func TestForecastIntervalsWidenAsTheoryHasIt(t *testing.T) {
	if testing.Short() {
		t.Skip("needs long series")
	}
	for _, phi := range []float64{0, 0.8, 1} {
		var level, variance float64
		y := seriesOf(3000, 3, func(_ int, noise float64) float64 { level = phi*level + noise; return level })
		f, _ := mustFitForecaster(t, y, linearOnly())
		got, err := f.ForecastInterval(y, nil, 100, 0.9)
		if err != nil {
			t.Fatal(err)
		}
		widths := floats.SubTo(got.High, got.High, got.Low)
		for h, width := range widths {
			variance = 1 + phi*phi*variance
			if want := 2 * 1.645 * math.Sqrt(variance); !(math.Abs(width/want-1) < 0.25) || width < widths[max(h-1, 0)]-1e-9 {
				t.Fatalf("φ = %v: %d steps ahead the band is %.2f wide, want about %.2f and never narrowing", phi, h+1, width, want)
			}
		}
	}
}

func TestBacktestIsRepeatedForecasting(t *testing.T) {
	const from, horizon = 100, 9
	y := seriesOf(120, 4, weekly)
	f, _ := mustFitForecaster(t, y[:from], &sigmoidnet.ForecastSettings{Sigmoids: sigmoidnet.Always, Effort: 0.01})
	for h, got := range mustBacktest(t, f, y, nil, from, horizon) {
		n, want := len(y)-from-h, make([]float64, 3)
		for origin := from; origin < from+n; origin++ {
			for k, guess := range []float64{mustForecast(t, f, y[:origin], h+1)[h], y[origin-1], y[origin-7+h%7]} {
				want[k] += math.Abs(y[origin+h]-guess) / float64(n)
			}
		}
		wantClose(t, fmt.Sprint("the errors at step ", h+1),
			[]float64{got.Model, got.LastValue, got.LastSeason, float64(got.Ahead), float64(got.Forecasts)}, append(want, float64(h+1), float64(n)), 1e-9)
	}
}

func TestForecastCarriesOnAfterUnknownValues(t *testing.T) {
	y := seriesOf(80, 5, weekly)
	f, _ := mustFitForecaster(t, y, linearOnly())
	wantClose(t, "the forecast", mustForecast(t, f, append(y, math.NaN(), math.NaN()), 5), mustForecast(t, f, y, 7)[2:], 0)
}

func TestForecastDoesNotDependOnTheUnits(t *testing.T) {
	y := seriesOf(80, 6, weekly)
	f, _ := mustFitForecaster(t, y, linearOnly())
	want := mustForecast(t, f, y, 10)
	for _, unit := range []float64{1e-300, 3, 1e300} {
		scaled := floats.ScaleTo(make([]float64, len(y)), unit, y)
		f, _ := mustFitForecaster(t, scaled, linearOnly())
		got := mustForecast(t, f, scaled, 10)
		wantClose(t, fmt.Sprint("the forecast in units of ", unit), floats.ScaleTo(got, 1/unit, got), want, 1e-6)
	}
}

// Short, wild series are those that fit explosive lines.
func TestForecastsStayInBounds(t *testing.T) {
	seeds := uint64(140)
	if testing.Short() {
		seeds = 7
	}
	for seed := range seeds {
		var walk, bend float64
		n := 6 + int(seed*37%60)
		y := seriesOf(n, seed, func(t int, e float64) float64 {
			walk, bend = walk+e, bend+walk
			return []float64{e, walk, bend, math.Exp(walk), math.Floor(math.Exp(2 * e)), 7, float64(2 * t / n)}[seed%7]
		})
		if n > 20 {
			y[n/3] = math.NaN()
		}
		f, report := mustFitForecaster(t, y, &sigmoidnet.ForecastSettings{Sigmoids: sigmoidnet.Choice(seed % 4 / 3), Effort: 0.01})
		got, err := f.ForecastInterval(y, nil, 10*n, 0.9)
		if err != nil {
			t.Fatal(err)
		}
		largest := floats.Norm(slices.DeleteFunc(y, math.IsNaN), math.Inf(1))
		for h, v := range got.Values {
			if !(got.Low[h] <= v && v <= got.High[h]) || math.Abs(v) > largest*(5+100*float64(h)/float64(n)) {
				t.Fatalf("seed %d: step %d is %v in [%v, %v], after values up to %v\n%v", seed, h+1, v, got.Low[h], got.High[h], largest, report)
			}
		}
	}
}

func TestForecastRepeatsOnAnyCoresAndLeavesItsData(t *testing.T) {
	y := chaos(80)
	fit := func(cores int) *sigmoidnet.Forecaster {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		f, _ := mustFitForecaster(t, y, &sigmoidnet.ForecastSettings{Sigmoids: sigmoidnet.Always, Effort: 0.01})
		return f
	}
	want, f := mustForecast(t, fit(1), y, 10), fit(3)
	var all sync.WaitGroup
	for range 8 {
		all.Add(1)
		go func() {
			defer all.Done()
			if got, err := f.Forecast(y, 10); err != nil || !slices.Equal(got, want) {
				t.Errorf("got %v, %v; want %v", got, err, want)
			}
		}()
	}
	all.Wait()
	wantClose(t, "the series", y, chaos(80), 0)
}

func TestFitForecasterReportsProgressAndStops(t *testing.T) {
	before := runtime.NumGoroutine()
	for _, stopAt := range []float64{0.1, 0.6, 2} {
		ctx, cancel := context.WithCancel(t.Context())
		var shares []float64
		f, _, err := sigmoidnet.FitForecaster(ctx, chaos(40), &sigmoidnet.ForecastSettings{
			Sigmoids: sigmoidnet.Always, Effort: 0.01, Progress: func(done float64) {
				if shares = append(shares, done); done >= stopAt {
					cancel()
				}
			},
		})
		cancel()
		if stopped := stopAt < 1; errors.Is(err, context.Canceled) != stopped || f == nil != stopped || slices.Max(shares) == 1 == stopped || !slices.IsSorted(shares) {
			t.Errorf("to stop at %v: the error is %v, after %v", stopAt, err, shares)
		}
	}
	wantNoNewGoroutines(t, before)
}

func TestForecastRefusesBadInput(t *testing.T) {
	type settings = sigmoidnet.ForecastSettings
	y, nan := seriesOf(30, 1, weekly), math.NaN()
	for want, c := range map[string]struct {
		y []float64
		s settings
	}{
		"no values":         {[]float64{nan}, settings{}},
		"too short":         {y[:4], settings{}},
		"too many gaps":     {slices.Repeat([]float64{1, nan}, 20), settings{}},
		"+Inf at row 2":     {[]float64{1, 2, math.Inf(1)}, settings{}},
		"-1 at row 0":       {append([]float64{-1}, y...), settings{Log: sigmoidnet.Always}},
		"Season":            {y, settings{Season: -1}},
		"Horizon":           {y, settings{Horizon: -1}},
		"Effort":            {y, settings{Effort: nan}},
		"Always or Never":   {y, settings{Log: 3}},
		"from 1 to 10000":   {y, settings{Lags: []int{math.MaxInt}}},
		"x has 29 rows":     {y, settings{X: mat.NewDense(29, 1, nil)}},
		"x has 201 columns": {y, settings{X: mat.NewDense(30, 201, nil)}},
	} {
		_, _, err := sigmoidnet.FitForecaster(t.Context(), c.y, &c.s)
		wantForecastError(t, err, want)
	}

	f, _ := mustFitForecaster(t, y, nil)
	for _, horizon := range []int{0, -1, math.MaxInt} {
		_, err := f.Forecast(y, horizon)
		wantForecastError(t, err, "horizon")
	}
	for _, from := range []int{-1, 0, 30} {
		_, err := f.Backtest(y, nil, from, 1)
		wantForecastError(t, err, "from is")
	}
	_, err := f.ForecastInterval(y, nil, 1, 90)
	wantForecastError(t, err, "level")
	_, err = f.Forecast(nil, 1)
	wantForecastError(t, err, "0 values")
	_, err = new(sigmoidnet.Forecaster).Forecast(y, 1)
	wantForecastError(t, err, "empty")
}

func TestForecastReportShowsTheBaselines(t *testing.T) {
	r := sigmoidnet.ForecastReport{
		Values: 100, Missing: 1, HeldOut: 20, Lags: []int{1, 2, 3, 7}, Season: 7, Log: true, Hidden: 8,
		Backtest: []sigmoidnet.HorizonScores{{1, 20, 1.5, 2, 12345.6, 3}, {2, 19, 2.5, 3, 23456, 3.25}},
	}
	want := `
Fitted 99 values: a linear model and 8 sigmoids on logarithms.
Lags: 1–3, 7.
Gaps: 1 missing value, filled in as lags but neither learned nor scored.
Mean absolute error on the last 20 steps:
  steps ahead                               1          2
  this forecaster                         1.5        2.5
  a linear model                            2          3
  repeating the last value              12346      23456
  repeating the last season (7)             3       3.25`
	if got := r.String(); got != strings.TrimSpace(want) {
		t.Errorf("got\n%s\nwant%s", got, want)
	}
}

// holidays has a week, a wandering level and days off, so sigmoids help.
func holidays(n int) []float64 {
	var level float64
	return seriesOf(n, 1, func(t int, noise float64) float64 {
		if level = 0.99*level + 5*noise; t%7 > 4 || t%365%41 == 0 {
			return 600 + level
		}
		return 1000 + level
	})
}

func BenchmarkFitForecaster(b *testing.B) {
	for _, n := range []int{500, 5000, 50_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			y := holidays(n)
			b.ReportAllocs()
			for b.Loop() {
				if _, report := mustFitForecaster(b, y, nil); report.Hidden == 0 {
					b.Log("no sigmoids were kept, which saves time")
				}
			}
		})
	}
}

func BenchmarkForecast(b *testing.B) {
	y := holidays(5000)
	f, _ := mustFitForecaster(b, y, nil)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := f.ForecastInterval(y, nil, 30, 0.9); err != nil {
			b.Fatal(err)
		}
	}
}
