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

// repeatRows returns the data so many times over.
func repeatRows(x *mat.Dense, y []float64, times int) (*mat.Dense, []float64) {
	rows, cols := x.Dims()
	return mat.NewDense(times*rows, cols, slices.Repeat(x.RawMatrix().Data, times)), slices.Repeat(y, times)
}

func TestFitCopiedRowsChangeNothing(t *testing.T) {
	x, y := fitSample(1, 25, 2, 0.5, saddle)
	s := &sigmoidnet.FitSettings{Effort: 0.001}
	want, wantReport := mustFit(t, x, y, s)
	x, y = repeatRows(x, y, 4)
	m, r := mustFit(t, x, y, s)
	wantClose(t, "the predictions", m.PredictTo(nil, x), want.PredictTo(nil, x), 1e-3)
	wantClose(t, "the residuals", r.Residuals, wantReport.Residuals, 1e-3)
	if r.Rows != 100 || r.Copies != 75 || !strings.Contains(r.String(), "75 of the rows repeat") {
		t.Errorf("the report is\n%v", r)
	}
}

func TestFitKeepsRepeatedObservations(t *testing.T) {
	for name, f := range map[string]func(i int) (x, y float64){
		"few inputs":  func(i int) (x, y float64) { return float64(i % 10), float64(i % 10 * 7 % 10) },
		"few targets": func(i int) (x, y float64) { return float64(i % 25), float64(i % 7 / 6) },
	} {
		x, y := make([]float64, 100), make([]float64, 100)
		for i := range y {
			x[i], y[i] = f(i)
		}
		if _, r := mustFit(t, asColumn(x), y, &sigmoidnet.FitSettings{Effort: 0.001}); r.Copies != 0 || len(r.HeldOut) != 100 {
			t.Errorf("%s: the report is\n%v", name, r)
		}
	}
}

// Most of each target lies in a narrow band, so that a robust spread takes the rest for outliers.
func TestFitReachesBeyondQuietBaseline(t *testing.T) {
	needsFullFit(t)
	for name, f := range map[string]func(x []float64) float64{
		"a peak":      func(x []float64) float64 { return 100 * math.Exp(-50*x[0]*x[0]) },
		"late growth": func(x []float64) float64 { return 100 / (1 + math.Exp(20-20*x[0])) },
	} {
		for _, noise := range []float64{0, 0.01} {
			x, y := fitSample(2, 400, 1, noise, f)
			y[0] = 1e10
			m, _ := mustFit(t, x, y, &sigmoidnet.FitSettings{Effort: 0.3})
			if mae := trueMAE(m, f); !(mae < 0.3) {
				t.Errorf("%s, noise %g: MAE %.3g, want under 0.3", name, noise, mae)
			}
		}
	}
}

func TestFitTellsFillValuesFromSteps(t *testing.T) {
	needsFullFit(t)
	// Beyond x = 1.6 lie 5% of the rows.
	for name, c := range map[string]struct {
		curve      func(x float64) float64
		beyond, at float64
	}{
		"a curve with a stretch of 1e10": {math.Sin, 1e10, -1},
		"a curve with a stretch of 9999": {math.Sin, 9999, -1},
		"a baseline with a step":         {func(float64) float64 { return 0 }, 100, 2},
	} {
		f := func(x []float64) float64 {
			if x[0] > 1.6 {
				return c.beyond
			}
			return c.curve(x[0])
		}
		x, y := fitSample(2, 400, 1, 0.01, f)
		m, _ := mustFit(t, x, y, &sigmoidnet.FitSettings{Effort: 0.3})
		at := []float64{c.at}
		wantClose(t, name, []float64{m.Predict(at)}, []float64{f(at)}, 0.02)
	}
}

func TestFitDiscountsLightRows(t *testing.T) {
	needsFullFit(t)
	x, y := fitSample(3, 600, 2, 0.1, saddle)
	weights := slices.Repeat([]float64{1}, len(y))
	for i := 250; i < len(y); i++ {
		y[i], weights[i] = 1e4*math.Sin(float64(i*i)), 1e-10
	}
	m, _ := mustFit(t, x, y, &sigmoidnet.FitSettings{Weights: weights, Effort: 0.3})
	if mae := trueMAE(m, saddle); !(mae < 0.2) {
		t.Errorf("MAE %.3g, want under 0.2", mae)
	}
}

func TestFitLineStaysStraight(t *testing.T) {
	x, y := floats.LogSpan(make([]float64, 30), 1, 100), make([]float64, 30)
	x[28], x[29] = 1e5, 1e6
	floats.ScaleTo(y, 2, x)
	m, _ := mustFit(t, asColumn(x), y, &sigmoidnet.FitSettings{Effort: 0.001})
	wantClose(t, "the predictions", m.PredictTo(nil, asColumn(x)), y, 1e-4)
}

func TestFitVanishingWeights(t *testing.T) {
	x, y := asColumn([]float64{0, 1, 2, 3}), []float64{1, 4, 2, 3}
	for _, light := range []float64{1e-110, 1e-300} {
		m, r := mustFit(t, x, y, &sigmoidnet.FitSettings{Weights: []float64{light, 1e200, light, light}, Effort: 0.001})
		if got := m.Predict([]float64{1}); !(math.Abs(got-4) < 0.1) || strings.Contains(r.String(), "NaN") {
			t.Errorf("predicts %v for the heavy row, want 4; the report is\n%v", got, r)
		}
	}
}

// cauchy is a user's criterion that is not convex.
type cauchy struct{}

func (cauchy) Cost(e float64) float64  { return math.Log1p(e * e) }
func (cauchy) Slope(e float64) float64 { return 2 * e / (1 + e*e) }

func TestFitFadingCriterion(t *testing.T) {
	line := func(x []float64) float64 { return 300 * (x[0] - x[1]) }
	for seed := range uint64(4) {
		x, y := fitSample(seed, 20, 2, 1, line)
		m, r := mustFit(t, x, y, &sigmoidnet.FitSettings{Criterion: cauchy{}, Effort: 0.001})
		if mae := trueMAE(m, line); !(mae < 2 && r.Constant.MAE < 1000) {
			t.Errorf("seed %d: MAE %.3g, want under 2; the report is\n%v", seed, mae, r)
		}
	}
}
