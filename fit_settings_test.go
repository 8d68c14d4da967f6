package sigmoidnet_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
)

// saddle is a surface that no line can follow.
func saddle(x []float64) float64 { return math.Sin(2*x[0]) + x[0]*x[1] }

// trueMAE scores m on new rows without noise.
func trueMAE(m *sigmoidnet.Model, f func(x []float64) float64) float64 {
	cols, _ := m.Dims()
	x, y := fitSample(1000, 2000, cols, 0, f)
	return sigmoidnet.Score(y, m.PredictTo(nil, x)).MAE
}

func TestFitHiddenRecoversUnits(t *testing.T) {
	needsFullFit(t)
	for _, want := range []*sigmoidnet.Model{
		sigmoidnet.NewModel(1, 1, sigmoidnet.Sigmoid, []float64{0.07, -2.6, 72, 3}),
		sigmoidnet.NewModel(1, 2, sigmoidnet.Sigmoid, []float64{0.3, 0.12, -6, -7, 900, -400, 80}),
	} {
		x := asColumn(floats.Span(make([]float64, 30), 0, 80))
		y := want.PredictTo(nil, x)
		_, hidden := want.Dims()
		for seed := range uint64(fitRuns(20)) {
			s := &sigmoidnet.FitSettings{Hidden: hidden, Criterion: sigmoidnet.MSE{}, Effort: 0.2, Src: rand.NewPCG(seed, 0)}
			if seed%4 == 0 {
				s.Criterion = sigmoidnet.MAE{}
			}
			m, r := mustFit(t, x, y, s)
			if _, h := m.Dims(); h != hidden || r.Hidden != hidden {
				t.Fatalf("the model has %d units and the report %d, want %d", h, r.Hidden, hidden)
			}
			if rmse := sigmoidnet.Score(y, m.PredictTo(nil, x)).RMSE; !(rmse < 1e-4) {
				t.Errorf("%d units, seed %d: RMSE %g on an exact curve", hidden, seed, rmse)
			}
		}
	}
}

// Data that is already scaled shows the very loss that Hidden and Decay promise to minimise.
func TestFitHiddenEndsAtZeroGradient(t *testing.T) {
	needsFullFit(t)
	x, y := fitSample(2, 200, 2, 0.3, saddle)
	scaler, err := sigmoidnet.NewScaler(x, y)
	if err != nil {
		t.Fatal(err)
	}
	x, y = scaler.Scale(x, y)
	floats.Scale(math.Sqrt(200)/floats.Norm(y, 2), y) // Under MSE, y's spread is its root mean square.
	m, r := mustFit(t, x, y, &sigmoidnet.FitSettings{Hidden: 3, Decay: 1e-3, Criterion: sigmoidnet.MSE{}, Effort: 0.3})
	loss, grad := sigmoidnet.Loss{Model: m, X: x, Y: y, Criterion: sigmoidnet.MSE{}, Decay: 1e-3}, make([]float64, len(m.Theta()))
	loss.Grad(grad, m.Theta())
	if size := floats.Norm(grad, math.Inf(1)); !(size < 1e-5) || r.Decay != 1e-3 {
		t.Errorf("the gradient is %g, and the reported decay %g", size, r.Decay)
	}
}

func TestFitHiddenManyUnits(t *testing.T) {
	needsFullFit(t)
	x, y := fitSample(3, 1000, 2, 0, saddle)
	m, _ := mustFit(t, x, y, &sigmoidnet.FitSettings{Hidden: 40, Effort: 0.3})
	if _, h := m.Dims(); h != 40 || !(trueMAE(m, saddle) < 0.05) {
		t.Errorf("%d units have MAE %g, want 40 and under 0.05", h, trueMAE(m, saddle))
	}
}

func TestFitWeights(t *testing.T) {
	needsFullFit(t)
	// Each x comes with two targets, and the heavier has three quarters of the weight.
	var x, y, weights []float64
	for i := range 100 {
		v := float64(i) / 50
		x, y, weights = append(x, v, v), append(y, v*v, v*v+4), append(weights, 3e-5, 1e-5)
	}
	for c, lift := range map[sigmoidnet.Criterion]float64{sigmoidnet.MAE{}: 0, sigmoidnet.MSE{}: 1} {
		for _, hidden := range []int{0, 2} {
			s := sigmoidnet.FitSettings{Criterion: c, Hidden: hidden, Weights: weights, Effort: 0.1}
			m, r := mustFit(t, asColumn(x), y, &s)
			if got := m.Predict([]float64{1}); !(math.Abs(got-1-lift) < 0.4) {
				t.Errorf("%T, Hidden %d: predicts %.2f, want %v", c, hidden, got, 1+lift)
			}
			if want := 1 + lift/2; !(math.Abs(r.Model.MAE-want) < 0.2) {
				t.Errorf("%T, Hidden %d: the weighted MAE is %.2f, want %v", c, hidden, r.Model.MAE, want)
			}

			s.Weights = append(slices.Clone(weights), 0)
			with, _ := mustFit(t, asColumn(append(slices.Clone(x), 1e9)), append(slices.Clone(y), -1e9), &s)
			if !slices.Equal(with.Theta(), m.Theta()) {
				t.Errorf("%T, Hidden %d: a row of weight 0 changed the model", c, hidden)
			}
		}
	}
}

func TestFitActivations(t *testing.T) {
	needsFullFit(t)
	x, y := fitSample(4, 400, 2, 0.1, saddle)
	for _, act := range allActivations {
		m, r := mustFit(t, x, y, &sigmoidnet.FitSettings{Activation: act, Effort: 0.2})
		limit := 0.15
		if act == sigmoidnet.Identity {
			limit = 1.1 * r.Linear.MAE
		}
		if mae := trueMAE(m, saddle); m.Activation() != act || !(mae < limit) {
			t.Errorf("%v: got %v units with MAE %.3f, want under %.3f", act, m.Activation(), mae, limit)
		}
	}
}

func TestFitHoldsOutTheRowsAskedFor(t *testing.T) {
	// The last fifth breaks with the rest, which only an honest report shows.
	x, y := floats.Span(make([]float64, 50), 0, 49), make([]float64, 50)
	floats.ScaleTo(y, 2, x)
	floats.AddConst(100, y[40:])
	last := []int{40, 41, 42, 43, 44, 45, 46, 47, 48, 49}
	for _, s := range []sigmoidnet.FitSettings{{Ordered: true}, {Validation: []int{49, 40, 48, 41, 47, 42, 46, 43, 45, 44}}} {
		s.Effort = 0.001
		_, r := mustFit(t, asColumn(x), y, &s)
		if !slices.Equal(r.HeldOut, last) || !(math.Abs(r.Linear.MAE-100) < 1e-3 && r.Model.MAE > 80) {
			t.Errorf("held out %v, and the report is\n%v", r.HeldOut, r)
		}
	}
}

func TestFitLearnsFromHeldOutRows(t *testing.T) {
	needsFullFit(t)
	x, y := floats.Span(make([]float64, 200), 0, 5), make([]float64, 200)
	for i, v := range x {
		y[i] = math.Sin(v)
	}
	m, _ := mustFit(t, asColumn(x), y, &sigmoidnet.FitSettings{Ordered: true, Effort: 0.3})
	if got := m.Predict([]float64{4.8}); !(math.Abs(got-math.Sin(4.8)) < 0.1) {
		t.Errorf("predicts %.2f among the last rows, want %.2f", got, math.Sin(4.8))
	}
}

func TestFitEffort(t *testing.T) {
	needsFullFit(t)
	x, y := fitSample(5, 300, 2, 0, saddle)
	_, quick := mustFit(t, x, y, &sigmoidnet.FitSettings{Effort: 0.02})
	_, long := mustFit(t, x, y, &sigmoidnet.FitSettings{Effort: 0.5})
	if !(long.Model.MAE < quick.Model.MAE/2 && long.Updates > quick.Updates) {
		t.Errorf("little effort gives\n%v\nand more gives\n%v", quick, long)
	}
}

func TestFitStart(t *testing.T) {
	needsFullFit(t)
	x, y := fitSample(6, 400, 2, 0.1, saddle)
	earlier, _ := mustFit(t, x, y, &sigmoidnet.FitSettings{Effort: 0.3})
	theta := slices.Clone(earlier.Theta())

	drifted := func(x []float64) float64 { return saddle(x) + 0.5 + 0.2*x[1] }
	x, y = fitSample(7, 100, 2, 0.1, drifted)
	fresh, _ := mustFit(t, x, y, &sigmoidnet.FitSettings{Effort: 0.3})
	m, _ := mustFit(t, x, y, &sigmoidnet.FitSettings{Effort: 0.3, Start: earlier})
	if got, from := trueMAE(m, drifted), trueMAE(fresh, drifted); !(got < from) || len(m.Theta()) != len(theta) {
		t.Errorf("MAE %.3f with %d parameters, from Start's %d; a new fit has %.3f", got, len(m.Theta()), len(theta), from)
	}
	if !slices.Equal(earlier.Theta(), theta) {
		t.Error("Start was changed")
	}

	// A start that is no use must not spoil the fit.
	m, _ = mustFit(t, x, y, &sigmoidnet.FitSettings{Effort: 0.3, Start: sigmoidnet.NewModel(2, 1, sigmoidnet.Sigmoid, nil)})
	if got, from := trueMAE(m, drifted), trueMAE(fresh, drifted); !(got < 1.5*from) {
		t.Errorf("MAE %.3f from a useless Start; a new fit has %.3f", got, from)
	}
}

func TestFitStartDoesNotFlatter(t *testing.T) {
	needsFullFit(t)
	x, y := fitSample(12, 40, 2, 0.5, saddle)
	learnedByHeart, _ := mustFit(t, x, y, &sigmoidnet.FitSettings{Hidden: 12, Criterion: sigmoidnet.MSE{}, Effort: 0.2})
	for _, hidden := range []int{0, 12} {
		if _, r := mustFit(t, x, y, &sigmoidnet.FitSettings{Start: learnedByHeart, Hidden: hidden, Effort: 0.1}); !(r.Model.RMSE > 0.4) {
			t.Errorf("Hidden %d: the noise is 0.5, but the report is\n%v", hidden, r)
		}
	}
}

func TestFitProgress(t *testing.T) {
	x, y := fitSample(8, 40, 2, 0.1, saddle)
	for _, hidden := range []int{0, 2} {
		var shares []float64
		mustFit(t, x, y, &sigmoidnet.FitSettings{
			Hidden: hidden, Effort: 0.001, Progress: func(done float64) { shares = append(shares, done) },
		})
		if len(shares) < 3 || shares[0] < 0 || !slices.IsSorted(shares) || slices.Index(shares, 1) != len(shares)-1 {
			t.Errorf("Hidden %d: progress was %.2f", hidden, shares)
		}
	}
}

func TestFitRepeats(t *testing.T) {
	rows, effort := 300, 0.05
	if testing.Short() {
		rows, effort = 20, 0.001
	}
	x, y := fitSample(9, rows, 3, 0.1, saddle)
	xBefore, yBefore := mat.DenseCopyOf(x), slices.Clone(y)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, hidden := range []int{0, 2} {
		s := sigmoidnet.FitSettings{Hidden: hidden, Effort: effort}
		runtime.GOMAXPROCS(1)
		want, wantReport := mustFit(t, x, y, &s)
		for procs, view := range map[int]mat.Matrix{2: strided(x), 7: mat.DenseCopyOf(x.T()).T()} {
			runtime.GOMAXPROCS(procs)
			if m, r := mustFit(t, view, y, &s); !slices.Equal(m.Theta(), want.Theta()) || !reflect.DeepEqual(r, wantReport) {
				t.Errorf("Hidden %d: %d cores and a %T give another fit", hidden, procs, view)
			}
		}
		s.Src = rand.NewPCG(5, 6)
		if m, _ := mustFit(t, x, y, &s); slices.Equal(m.Theta(), want.Theta()) {
			t.Errorf("Hidden %d: another seed gives the same bits", hidden)
		}
	}
	if !mat.Equal(x, xBefore) || !slices.Equal(y, yBefore) {
		t.Error("the data was changed")
	}
}

func TestFitCanceled(t *testing.T) {
	if testing.Short() {
		t.Skip("needs some effort")
	}
	x, y := fitSample(10, 300, 2, 0.1, saddle)
	before := runtime.NumGoroutine()
	for _, hidden := range []int{0, 6} {
		for _, at := range []float64{0, 0.3, 0.5} {
			ctx, cancel := context.WithCancel(t.Context())
			m, r, err := sigmoidnet.Fit(ctx, x, y, &sigmoidnet.FitSettings{Hidden: hidden, Effort: 0.2, Progress: func(done float64) {
				if ctx.Err() != nil {
					t.Error("Progress was called after the cancellation")
				}
				if done >= at {
					cancel()
				}
			}})
			cancel()
			if !errors.Is(err, context.Canceled) || m == nil || r == nil {
				t.Fatalf("Hidden %d, stopped at %v: got %v, %v", hidden, at, r, err)
			}
			limit := 0.5 * r.Constant.MAE
			if at == 0 {
				limit *= 2.4
			}
			if mae := trueMAE(m, saddle); !(mae < limit && r.Model.MAE < limit) {
				t.Errorf("Hidden %d, stopped at %v: MAE %.2f, want under %.2f\n%v", hidden, at, mae, limit, r)
			}
		}
	}
	wantNoNewGoroutines(t, before)
}

func TestFitCanceledKeepsStart(t *testing.T) {
	start := sigmoidnet.NewModel(1, 2, sigmoidnet.Sigmoid, []float64{4, 4, 2, -2, 5, -5, 1})
	x, y := fitSample(13, 30, 1, 0.01, start.Predict)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, hidden := range []int{0, 2} {
		m, _, err := sigmoidnet.Fit(ctx, x, y, &sigmoidnet.FitSettings{Start: start, Hidden: hidden})
		if !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		wantClose(t, "the predictions", m.PredictTo(nil, x), start.PredictTo(nil, x), 1e-12)
	}
}

func TestFitPanicInProgress(t *testing.T) {
	x, y := fitSample(14, 40, 2, 0.1, saddle)
	before := runtime.NumGoroutine()
	defer func() {
		if got := recover(); got != "stop" {
			t.Errorf("recovered %v, want Progress's own panic", got)
		}
		wantNoNewGoroutines(t, before)
	}()
	mustFit(t, x, y, &sigmoidnet.FitSettings{Effort: 0.001, Progress: func(float64) { panic("stop") }})
}

func TestFitDeadline(t *testing.T) {
	x, y := fitSample(11, 100, 2, 0.1, saddle)
	for _, hidden := range []int{0, 30} {
		for _, wait := range []time.Duration{0, 10 * time.Millisecond} {
			ctx, cancel := context.WithTimeout(t.Context(), wait)
			m, r, err := sigmoidnet.Fit(ctx, x, y, &sigmoidnet.FitSettings{Hidden: hidden, Effort: 1000})
			cancel()
			if !errors.Is(err, context.DeadlineExceeded) || m == nil || r == nil {
				t.Fatalf("Hidden %d, after %v: got %v, %v", hidden, wait, r, err)
			}
			if mae := sigmoidnet.Score(y, m.PredictTo(nil, x)).MAE; !(mae < 1.1*r.Constant.MAE) {
				t.Errorf("Hidden %d, after %v: MAE %.2f, but a constant has %.2f", hidden, wait, mae, r.Constant.MAE)
			}
		}
	}
}

// notANumber is a broken criterion.
type notANumber struct{}

func (notANumber) Cost(float64) float64  { return math.NaN() }
func (notANumber) Slope(float64) float64 { return math.NaN() }

func TestFitBadInput(t *testing.T) {
	type settings = sigmoidnet.FitSettings
	x, y := mat.NewDense(3, 2, []float64{1, 2, 3, 5, 4, 9}), []float64{1, 2, 4}
	refused := func(want string, x mat.Matrix, y []float64, s settings) {
		t.Helper()
		if m, r, err := sigmoidnet.Fit(t.Context(), x, y, &s); m != nil || r != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q and no model", err, want)
		}
	}
	refused("no rows", nil, y, settings{})
	refused("no rows", &mat.Dense{}, nil, settings{})
	refused("3 rows but y has 2", x, y[:2], settings{})
	refused("x is NaN at row 2, column 1", mat.NewDense(3, 2, []float64{1, 2, 3, 4, 5, math.NaN()}), y, settings{})
	refused("y is +Inf at row 1", x, []float64{0, math.Inf(1), 0}, settings{})

	start := sigmoidnet.NewModel(2, 3, sigmoidnet.ReLU, nil)
	for want, s := range map[string]settings{
		"2 weights":                {Weights: []float64{1, 1}},
		"weights is -1 at row 1":   {Weights: []float64{1, -1, 1}},
		"all zero":                 {Weights: []float64{0, 0, 0}},
		"Hidden is -1":             {Hidden: -1},
		"the most for 2 inputs":    {Hidden: math.MaxInt},
		"Decay is NaN":             {Hidden: 1, Decay: math.NaN()},
		"Decay needs Hidden":       {Decay: 0.1},
		"Effort is -1":             {Effort: -1},
		"the most is 1000":         {Effort: 1e9},
		"unknown activation 9":     {Activation: 9},
		"Q is":                     {Criterion: sigmoidnet.Quantile{Q: 2}},
		"NaN":                      {Criterion: notANumber{}, Effort: 0.001},
		"not both":                 {Ordered: true, Validation: []int{0}},
		"row 3, but x has 3 rows":  {Validation: []int{3}},
		"row 1 twice":              {Validation: []int{1, 1}},
		"but not all":              {Validation: []int{0, 1, 2}},
		"rows that have weight":    {Validation: []int{0}, Weights: []float64{0, 1, 1}},
		"1 Names":                  {Names: []string{"a"}},
		"empty (Start)":            {Start: &sigmoidnet.Model{}},
		"the model has 1 inputs":   {Start: sigmoidnet.NewModel(1, 1, sigmoidnet.Sigmoid, nil)},
		"Start has 3 units":        {Start: start, Hidden: 2},
		"but Start has relu units": {Start: start, Activation: sigmoidnet.HardSigmoid},
	} {
		refused(want, x, y, s)
	}
	var none context.Context
	if _, _, err := sigmoidnet.Fit(none, x, y, nil); err == nil {
		t.Error("a nil context was accepted")
	}
}
