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
