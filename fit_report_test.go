package sigmoidnet_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
)

// With y = 100·(2x₀ + x₂² + noise of sd 0.5), every figure of the report is known.
func TestReport(t *testing.T) {
	needsFullFit(t)
	f := func(x []float64) float64 { return 100 * (2*x[0] + x[2]*x[2]) }
	x, y := fitSample(1, 1500, 4, 50, f)
	m, r := mustFit(t, x, y, &sigmoidnet.FitSettings{Criterion: sigmoidnet.MSE{}, Effort: 0.2, Names: []string{"a", "b", "c", "d"}})

	near := func(what string, got, want, tol float64) {
		t.Helper()
		if !(math.Abs(got-want) <= tol) {
			t.Errorf("%s is %.4g, want %.4g\n%v", what, got, want, r)
		}
	}
	near("the model's RMSE", r.Model.RMSE, 50, 5)
	near("the line's RMSE", r.Linear.RMSE, 150, 15)
	near("the constant's RMSE", r.Constant.RMSE, 250, 20)
	near("the loss", r.Model.Loss, r.Model.RMSE*r.Model.RMSE, 1e-6)
	near("the residuals' RMSE", floats.Norm(r.Residuals, 2)/math.Sqrt(float64(len(r.HeldOut))), r.Model.RMSE, 1e-9)
	for j, share := range []float64{4.0 / 6, 0, 2.0 / 6, 0} {
		near("an importance", r.Importance[j], share, 0.07)
	}
	var stray float64 // A residual is mostly its own row's noise.
	for k, row := range r.HeldOut {
		stray += math.Abs(r.Residuals[k]-(y[row]-f(x.RawRowView(row)))) / float64(len(r.HeldOut))
	}
	near("the residuals' distance from the noise", stray, 0, 15)

	x, y = fitSample(2, 4000, 4, 50, f)
	for _, level := range []float64{0.5, 0.9} {
		var covered float64
		for i, p := range m.PredictTo(nil, x) {
			if lo, hi := r.Interval(p, level); lo <= y[i] && y[i] <= hi {
				covered++
			}
		}
		near("the coverage", covered/4000, level, 0.035)
	}

	if _, hidden := m.Dims(); r.Rows != 1500 || r.Hidden != hidden || !r.Learned {
		t.Errorf("the model has %d units, and the report is\n%v", hidden, r)
	}
	for _, want := range []string{"1500 rows by MSE", "a linear model", "90% interval", "Inputs that matter: a "} {
		if !strings.Contains(r.String(), want) {
			t.Errorf("the report lacks %q:\n%v", want, r)
		}
	}
}

func TestReportOfSkewedTarget(t *testing.T) {
	needsFullFit(t)
	x, y := fitSample(3, 200, 1, 0, func(x []float64) float64 { return math.Exp(2 * x[0]) })
	if _, r := mustFit(t, x, y, &sigmoidnet.FitSettings{Criterion: sigmoidnet.MSE{}, Effort: 0.2}); !r.Learned {
		t.Errorf("a few huge targets hide what was learned:\n%v", r)
	}
}

func TestReportOfFewRows(t *testing.T) {
	for rows, want := range map[int]string{4: "whether anything was learned", 18: "for a 90% interval", 19: "90% interval: "} {
		x, y := fitSample(4, rows, 1, 0.01, func(x []float64) float64 { return x[0] })
		_, r := mustFit(t, x, y, &sigmoidnet.FitSettings{Effort: 0.001})
		if text := r.String(); !strings.Contains(text, want) || strings.Contains(text, "Nothing") {
			t.Errorf("the report of a line lacks %q, or denies the line:\n%s", want, text)
		}
	}
}

func TestInterval(t *testing.T) {
	q := sigmoidnet.ErrorQuantiles{-4, -3, -2, -1, 0, 2, 4, 6, 8} // The deciles.
	for level, want := range map[float64][]float64{0.2: {99, 102}, 0.5: {97.5, 105}, 0.8: {96, 108}, 0.99: {96, 108}} {
		lo, hi := q.Interval(100, level)
		wantClose(t, "the interval", []float64{lo, hi}, want, 1e-12)
	}
	if lo, hi := (sigmoidnet.ErrorQuantiles{}).Interval(1, 0.9); !math.IsNaN(lo) || !math.IsNaN(hi) {
		t.Errorf("no quantiles give %v to %v, want NaN", lo, hi)
	}
	defer func() {
		if recover() == nil {
			t.Error("a level of 90 did not panic")
		}
	}()
	q.Interval(0, 90)
}

func TestScore(t *testing.T) {
	nan := math.NaN()
	for _, c := range []struct {
		y, predicted []float64
		want         sigmoidnet.Scores
	}{
		{[]float64{1, 2, 6}, []float64{2, 2, 4}, sigmoidnet.Scores{MAE: 1, RMSE: math.Sqrt(5.0 / 3), R2: 1 - 5.0/14}},
		{[]float64{1e300, -1e300}, []float64{0, 0}, sigmoidnet.Scores{MAE: 1e300, RMSE: 1e300, R2: 0}},
		{[]float64{1e-300, -1e-300}, []float64{-1e-300, 1e-300}, sigmoidnet.Scores{MAE: 2e-300, RMSE: 2e-300, R2: -3}},
		{[]float64{0.1, 0.1, 0.1}, []float64{0.1, 0.1, 0.1}, sigmoidnet.Scores{R2: 1}},
		{[]float64{3, 3}, []float64{3, 5}, sigmoidnet.Scores{MAE: 1, RMSE: math.Sqrt2}},
		{[]float64{1, 2}, []float64{1, nan}, sigmoidnet.Scores{MAE: nan, RMSE: nan, R2: nan}},
		{nil, nil, sigmoidnet.Scores{MAE: nan, RMSE: nan, R2: nan}},
	} {
		got := sigmoidnet.Score(c.y, c.predicted)
		if !slices.EqualFunc([]float64{got.MAE, got.RMSE, got.R2}, []float64{c.want.MAE, c.want.RMSE, c.want.R2}, func(a, b float64) bool {
			return math.Abs(a-b) <= 1e-14*math.Abs(b) || math.IsNaN(a) && math.IsNaN(b)
		}) {
			t.Errorf("Score(%v, %v) = %v, want %v", c.y, c.predicted, got, c.want)
		}
	}
}

func TestAverage(t *testing.T) {
	x, _ := fitSample(1, 10, 3, 0, saddle)
	for _, act := range allActivations {
		var models []*sigmoidnet.Model
		want := make([]float64, 10)
		for _, hidden := range []int{1, 4, 19} {
			theta, _ := fitSample(uint64(hidden), 5*hidden+1, 1, 0, func([]float64) float64 { return 0 })
			m := sigmoidnet.NewModel(3, hidden, act, mat.Col(nil, 0, theta))
			models = append(models, m)
			floats.AddScaled(want, 1.0/3, m.PredictTo(nil, x))
		}
		mean, err := sigmoidnet.Average(models...)
		if err != nil {
			t.Fatal(err)
		}
		wantClose(t, act.String(), mean.PredictTo(nil, x), want, 1e-13)
	}
}

func TestAverageRefuses(t *testing.T) {
	m := sigmoidnet.NewModel(2, 1, sigmoidnet.Sigmoid, nil)
	for want, models := range map[string][]*sigmoidnet.Model{
		"no models":            nil,
		"empty (model 1)":      {m, nil},
		"model 1 has 3 inputs": {m, sigmoidnet.NewModel(3, 1, sigmoidnet.Sigmoid, nil)},
		"relu units":           {m, sigmoidnet.NewModel(2, 1, sigmoidnet.ReLU, nil)},
	} {
		if _, err := sigmoidnet.Average(models...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}
