package sigmoidnet_test

import (
	"math"
	"slices"
	"testing"
)

// These tests fit a series, and forecast it after it has changed its ways.

func TestForecastFollowsALaterChangeOfLevel(t *testing.T) {
	const from = 300
	for name, change := range map[string]func(steps float64) float64{
		"none":    func(float64) float64 { return 0 },
		"a jump":  func(float64) float64 { return 15 },
		"a drop":  func(float64) float64 { return -4 },
		"a trend": func(steps float64) float64 { return steps / 5 },
	} {
		y := seriesOf(from+150, 1, func(t int, noise float64) float64 {
			if t > from+10 {
				noise += change(float64(t - from - 10))
			}
			return 100 + noise
		})
		f, _ := mustFitForecaster(t, y[:from], linearOnly())
		e := mustBacktest(t, f, y, nil, from, 1)[0]
		var sum float64
		for origin := from; origin < len(y); origin++ {
			sum += math.Abs(y[origin] - mustForecast(t, f, y[:origin], 1)[0])
		}
		if mae := sum / float64(len(y)-from); !(mae < 1.1*e.LastValue) || math.Abs(mae-e.Model) > 1e-9 {
			t.Errorf("%s: the error is %v, want that of the backtest and near the last value's or below: %+v", name, mae, e)
		}
	}
}

func TestForecastIsNotMovedByAnOutlier(t *testing.T) {
	y := seriesOf(200, 1, weekly)
	settings := linearOnly()
	settings.Lags = []int{7, 14}
	f, _ := mustFitForecaster(t, y, settings)
	want := mustForecast(t, f, y, 5)
	y[len(y)-1] += 5000
	wantClose(t, "the forecast", mustForecast(t, f, y, 5), want, 0)
}

func TestForecastIntervalsWidenWithTheNoise(t *testing.T) {
	const from, n = 300, 200
	y := seriesOf(from+n, 2, func(t int, noise float64) float64 { return 100 + noise*(1+max(float64(t-from), 0)/100) })
	f, _ := mustFitForecaster(t, y[:from], linearOnly())
	var inside int
	for origin := from; origin < len(y); origin++ {
		next, err := f.ForecastInterval(y[:origin], nil, 1, 0.9)
		if err != nil {
			t.Fatal(err)
		}
		if next.Low[0] <= y[origin] && y[origin] <= next.High[0] {
			inside++
		}
	}
	// A band of a fixed width would hold about 60%.
	if inside < n*80/100 || inside > n*96/100 {
		t.Errorf("the 90%% band held %d of %d values", inside, n)
	}
}

func TestLongLagsMustEarnTheirPlace(t *testing.T) {
	if testing.Short() {
		t.Skip("needs long series")
	}
	for _, yearly := range []float64{0, 150} {
		var level float64
		y := seriesOf(2000, 1, func(t int, noise float64) float64 {
			if level = 0.9*level + 3*noise; t%364%37 == 0 {
				return weekly(t, noise) + level + yearly
			}
			return weekly(t, noise) + level
		})
		f, report := mustFitForecaster(t, y, linearOnly())
		if long := slices.Max(f.Lags()) >= 364; long != (yearly > 0) {
			t.Errorf("with yearly peaks of %v:\n%v", yearly, report)
		}
	}
}
