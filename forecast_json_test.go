package sigmoidnet_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
)

// The predictions are NumPy's, from the same files.
func TestVersion1ForecastersStillPredict(t *testing.T) {
	var all map[string]struct {
		History, X, Values, Low, High []float64
		Level                         float64
	}
	if err := json.Unmarshal(version1File(t, "forecaster-predictions"), &all); err != nil || len(all) != 4 {
		t.Fatal(len(all), err)
	}
	for name, want := range all {
		var x mat.Matrix
		if want.X != nil {
			x = mat.NewVecDense(len(want.X), want.X)
		}
		file, _, _ := strings.Cut(name, ",")
		got, err := loadVersion1(t, file, new(sigmoidnet.Forecaster)).ForecastInterval(want.History, x, len(want.Values), want.Level)
		if err != nil {
			t.Fatal(err)
		}
		wantClose(t, name, slices.Concat(got.Values, got.Low, got.High), slices.Concat(want.Values, want.Low, want.High), 1e-9)
	}
	f := loadVersion1(t, "forecaster", new(sigmoidnet.Forecaster))
	if f.Target != "views" || !slices.Equal(f.DateColumns, []string{"day"}) ||
		f.Step != (sigmoidnet.Step{Duration: 24 * time.Hour, Weekdays: true}) || !slices.Equal(f.Lags(), []int{1, 2, 3, 5}) {
		t.Errorf("loaded %+v with the lags %v", f, f.Lags())
	}
}

func TestForecasterComesBackBitForBit(t *testing.T) {
	y, path := chaos(60), t.TempDir()+"/model.json"
	for _, choice := range []sigmoidnet.Choice{sigmoidnet.Always, sigmoidnet.Never} {
		f, _ := mustFitForecaster(t, y, &sigmoidnet.ForecastSettings{Sigmoids: choice, Log: choice, Difference: choice, Effort: 0.01})
		var loaded sigmoidnet.Forecaster
		if err := errors.Join(sigmoidnet.Save(path, f), sigmoidnet.Load(path, &loaded)); err != nil {
			t.Fatal(err)
		}
		want, err := f.ForecastInterval(y, nil, 50, 0.9)
		got, errLoaded := loaded.ForecastInterval(y, nil, 50, 0.9)
		if err != nil || errLoaded != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want %v, %v", got, errLoaded, want, err)
		}
	}
	wantForecastError(t, sigmoidnet.Save(path, sigmoidnet.Forecaster{}), "empty")
}

func TestForecasterFileIsChecked(t *testing.T) {
	good := string(version1File(t, "forecaster"))
	for _, c := range [][3]string{
		{`[1, 2, 5]`, `[0, 2, 5]`, "lag is 0"},
		{`[1, 2, 5]`, `[1, 5, 2]`, "2 comes after 5"},
		{`[1, 2, 5]`, `[1, 2]`, "2 lags but 3 weights"},
		{`[1, 5]`, `[1, 1000000000]`, "far.filters[0]"},
		{`[1, 3]`, `[1, 3, 4]`, "takes 4 inputs"},
		{`"unit": 2`, `"unit": 0`, "unit"},
		{`"season": 5`, `"season": 0`, "season"},
		{`"reach": 3`, `"reach": -1`, "reach"},
		{`"rows": 200`, `"rows": 0`, "rows"},
		{`"limit": 0.2`, `"limit": -1`, "limit"},
		{`0.1, 0.13`, `0.2, 0.13`, "spreads"},
		{`-0.3,`, `0.3,`, "quantiles"},
		{`86400000000000`, `5`, "step"},
		{`"weekdays": true`, `"months": 3`, "the step must"},
		{`{"name": "price"}`, `{"name": "a"}, {"name": "b"}`, "2 columns"},
	} {
		var f sigmoidnet.Forecaster
		err := f.UnmarshalJSON([]byte(strings.Replace(good, c[0], c[1], 1)))
		if wantForecastError(t, err, c[2]); !errors.Is(err, sigmoidnet.ErrModelFile) || f.Lags() != nil {
			t.Errorf("%s gave %v and left %+v", c[1], err, f)
		}
	}
}

func FuzzForecasterJSON(f *testing.F) {
	f.Add(version1File(f, "forecaster"))
	y := chaos(60)
	fuzzStored(f, "forecaster-linear", func(f *sigmoidnet.Forecaster) {
		for _, x := range []mat.Matrix{nil, mat.NewVecDense(len(y), y)} {
			_, _ = f.ForecastInterval(y[:50], x, 10, 0.9)
			_, _ = f.Backtest(y, x, 50, 3)
		}
	})
}
