package sigmoidnet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
)

// byFormula returns a batch's loss and gradient, one row at a time from Forward.
func byFormula(l *sigmoidnet.Loss, rows []int) (loss float64, grad []float64) {
	m := l.Model
	inputs, hidden := m.Dims()
	g := sigmoidnet.NewModel(inputs, hidden, m.Activation(), nil)
	gw := g.W()
	meanWeight := floats.Sum(l.Weights) / float64(len(l.Weights))
	for _, n := range rows {
		x := mat.Row(nil, n, l.X)
		r, a, y := m.Forward(x)
		share := l.Weights[n] / meanWeight / float64(len(rows))
		loss += share * l.Criterion.Cost(l.Y[n]-y)
		dy := -share * l.Criterion.Slope(l.Y[n]-y)
		g.SetBias(g.Bias() + dy)
		for i := range r {
			slope := [...]float64{a[i] * (1 - a[i]), 1.0 / 6, 1, 1}[m.Activation()]
			if m.Activation() == sigmoidnet.HardSigmoid && math.Abs(r[i]) >= 3 || m.Activation() == sigmoidnet.ReLU && r[i] <= 0 {
				slope = 0
			}
			dr := dy * m.C()[i] * slope
			g.C()[i] += dy * a[i]
			g.B()[i] += dr
			for j := range x {
				gw.Set(i, j, gw.At(i, j)+dr*x[j])
			}
		}
	}
	return loss, g.Theta()
}

// The shapes are drawn to reach every layout, with blocks, slices and parts.
func TestRandomShapesFollowTheFormula(t *testing.T) {
	trials, limit := 150, 400_000
	if testing.Short() {
		trials, limit = 12, 20_000
	}
	eachKernel(t, func(t *testing.T) {
		rnd := rand.New(rand.NewPCG(5, 5))
		size := func(most float64) int { return int(math.Pow(most, rnd.Float64())) }
		for k := 0; k < trials; {
			n, inputs, hidden := size(3000), size(80), size(600)
			if k == 0 {
				n, inputs, hidden = 30, 17, 531
			} else if n*inputs*hidden > limit {
				continue
			}
			k++
			l := randomLoss(n+3, inputs, hidden, allActivations[k%4])
			l.Criterion, l.Weights = allCriteria[k%5], floats.Span(make([]float64, n+3), 0, 3)
			rows, theta := rnd.Perm(n + 3)[:n], l.Model.Theta()
			name := fmt.Sprintf("%d rows, %d inputs, %d %v units, %T", n, inputs, hidden, l.Model.Activation(), l.Criterion)

			wantLoss, wantGrad := byFormula(l, rows)
			grad := slices.Repeat([]float64{math.NaN()}, len(theta))
			loss := l.BatchGrad(grad, theta, rows)
			wantClose(t, name, append(grad, loss), append(wantGrad, wantLoss), 1e-12)

			predicted := l.Model.PredictTo(nil, l.X)
			for _, i := range []int{0, n / 2, n + 2} {
				_, _, y := l.Model.Forward(mat.Row(nil, i, l.X))
				wantClose(t, name+": PredictTo", predicted[i:i+1], []float64{y}, 1e-12)
			}

			// Rounding to float32 can move a row across a kink, so only smooth cases are held to it.
			if _, smooth := l.Criterion.(logCosh); (smooth || k%5 == 1) && (k%4 == 0 || k%4 == 3) {
				l.Grad(grad, theta)
				want := floats.AddScaledTo(make([]float64, len(theta)), theta, -0.01, grad)
				mustTrain(t, l, &sigmoidnet.SGD{Rate: 0.01}, &sigmoidnet.TrainSettings{Epochs: 1, BatchSize: n + 3, Float32: true})
				wantClose(t, name+": float32", theta, want, 1e-6)
			}
		}
	})
}

func TestGradientMatchesDifferences(t *testing.T) {
	for _, act := range allActivations {
		for _, c := range allCriteria {
			l := randomLoss(23, 3, 5, act)
			l.Criterion, l.Decay, l.Weights = c, 0.1, floats.Span(make([]float64, 23), 0, 2)
			theta := l.Model.Theta()
			grad := make([]float64, len(theta))
			l.Grad(grad, theta)
			want := fd.Gradient(nil, l.Func, theta, &fd.Settings{Formula: fd.Central, Concurrent: true})
			wantClose(t, fmt.Sprintf("%v, %T", act, c), grad, want, 1e-7)
		}
	}
}

func TestSlopeIsZeroAtAPerfectFit(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		for _, c := range allCriteria {
			m := sigmoidnet.NewModel(1, 1, sigmoidnet.Identity, []float64{2, 0, 1, 1})
			l := &sigmoidnet.Loss{Model: m, X: mat.NewDense(2, 1, []float64{1, 2}), Y: []float64{3, 5}, Criterion: c}
			grad := make([]float64, 4)
			wantClose(t, fmt.Sprintf("%T", c), append(grad, l.BatchGrad(grad, m.Theta(), []int{0, 1})), make([]float64, 5), 1e-16)
			wantClose(t, fmt.Sprintf("%T", c), append(grad, c.Slope(0)), make([]float64, 5), 0)
		}
	})
}

// Func may work out the gradient for the Grad that follows; no order of calls may show it.
func TestLossFollowsItsArgumentsAndFields(t *testing.T) {
	l, rnd := randomLoss(20, 2, 3, sigmoidnet.Sigmoid), rand.New(rand.NewPCG(6, 6))
	theta := slices.Clone(l.Model.Theta())
	got, want := make([]float64, len(theta)), make([]float64, len(theta))
	for range 1000 {
		fresh := &sigmoidnet.Loss{Model: l.Model, X: l.X, Y: l.Y, Criterion: l.Criterion, Decay: l.Decay}
		switch rnd.IntN(12) {
		case 0:
			theta[rnd.IntN(len(theta))] = rnd.NormFloat64()
		case 1:
			l.Criterion = allCriteria[rnd.IntN(len(allCriteria))]
		case 2:
			l.Decay = rnd.Float64()
		case 3:
			l.Y = floats.ScaleTo(make([]float64, len(l.Y)), -1, l.Y)
		case 4:
			x := mat.DenseCopyOf(l.X)
			x.Scale(-1, x)
			l.X = []mat.Matrix{x, mat.DenseCopyOf(x.T()).T(), opaque{x}, incomparable{Matrix: x}}[rnd.IntN(4)]
		case 5, 6, 7:
			wantClose(t, "Func", []float64{l.Func(theta)}, []float64{fresh.Func(theta)}, 0)
		default:
			l.Grad(got, theta)
			fresh.Grad(want, theta)
			wantClose(t, "Grad", got, want, 0)
		}
	}
}

func TestHugePreActivations(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		for _, hidden := range []int{1, 40} {
			for _, act := range allActivations {
				xs := slices.Repeat([]float64{1000, -1000, 1e300, -1e300}, 8)
				m := sigmoidnet.NewModel(1, hidden, act, nil)
				for i := range hidden {
					m.W().Set(i, 0, 1)
					m.C()[i] = 1 / float64(hidden)
				}
				l := &sigmoidnet.Loss{Model: m, X: mat.NewVecDense(len(xs), xs), Y: slices.Repeat([]float64{0.5}, len(xs))}
				grad := make([]float64, len(m.Theta()))
				l.Grad(grad, m.Theta())
				if sum := floats.Norm(grad, 1) + l.Func(m.Theta()); math.IsNaN(sum) || math.IsInf(sum, 0) {
					t.Errorf("%v: loss %v, gradient %v", act, l.Func(m.Theta()), grad)
				}
				if act <= sigmoidnet.HardSigmoid {
					wantClose(t, "a saturated unit's gradient", grad[:2*hidden], make([]float64, 2*hidden), 0)
				}
				for i, y := range m.PredictTo(nil, l.X) {
					want := act.Apply(xs[i])
					wantClose(t, act.String(), []float64{y, m.Predict(xs[i : i+1])}, []float64{want, want}, 1e-14)
				}
			}
		}
	})
}

// opaque hides a matrix's storage.
type opaque struct{ mat.Matrix }

// incomparable is a matrix on which == panics.
type incomparable struct {
	mat.Matrix
	_ []float64
}

func TestKindsOfMatrix(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		for _, dims := range [][2]int{{1, 2}, {1, 30}, {11, 2}, {11, 32}} {
			outcome := func(kind func(mat.Matrix) mat.Matrix) []float64 {
				l := randomLoss(301, dims[0], dims[1], sigmoidnet.Sigmoid)
				l.X = kind(l.X)
				mustTrain(t, l, &sigmoidnet.SGD{}, &sigmoidnet.TrainSettings{Epochs: 2})
				line, err := sigmoidnet.FitLinear(l.X, l.Y, sigmoidnet.MSE{})
				if err != nil {
					t.Fatal(err)
				}
				return slices.Concat(l.Model.Theta(), l.Model.PredictTo(nil, l.X), line.Theta())
			}
			kinds := map[string]func(mat.Matrix) mat.Matrix{
				"strided":    strided,
				"transposed": func(x mat.Matrix) mat.Matrix { return strided(x.T()).T() },
				"opaque":     func(x mat.Matrix) mat.Matrix { return opaque{x} },
			}
			if dims[0] == 1 {
				kinds["vector"] = func(x mat.Matrix) mat.Matrix { return strided(x).(*mat.Dense).ColView(0) }
			}
			want := outcome(func(x mat.Matrix) mat.Matrix { return x })
			for name, kind := range kinds {
				wantClose(t, name, outcome(kind), want, 0)
			}
		}
	})
}

func TestSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	rows := 6000
	if testing.Short() {
		rows = 1500
	}
	for _, float32 := range []bool{false, true} {
		var want []float64
		for _, procs := range []int{1, 2, 5} {
			runtime.GOMAXPROCS(procs)
			before := runtime.NumGoroutine()
			l := randomLoss(rows, 20, 70, sigmoidnet.Sigmoid)
			mustTrain(t, l, &sigmoidnet.Adam{}, &sigmoidnet.TrainSettings{Epochs: 1, BatchSize: 1100, Float32: float32})
			theta := l.Model.Theta()
			grad := make([]float64, len(theta))
			l.Grad(grad, theta)
			got := slices.Concat(theta, grad, l.Model.PredictTo(nil, l.X), []float64{l.Func(theta)})
			if want == nil {
				want = got
			}
			wantClose(t, fmt.Sprint("GOMAXPROCS ", procs), got, want, 0)
			wantNoNewGoroutines(t, before)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	l := randomLoss(45, 4, 19, sigmoidnet.Sigmoid)
	m, x := l.Model, l.X.(*mat.Dense)
	xs, ys := mat.DenseCopyOf(x), slices.Clone(l.Y)
	mustTrain(t, l, &sigmoidnet.SGD{}, &sigmoidnet.TrainSettings{Epochs: 2})
	want, wantLoss := m.PredictTo(nil, x), l.Func(m.Theta())
	var wg sync.WaitGroup
	for range 8 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			for i := range want {
				if got := m.Predict(x.RawRowView(i)); math.Abs(got-want[i]) > 1e-14 {
					t.Errorf("row %d alone is %v, and among the others %v", i, got, want[i])
				}
				if !slices.Equal(m.PredictTo(nil, x), want) || l.Func(m.Theta()) != wantLoss {
					t.Error("a concurrent call gave another result")
				}
			}
		}()
	}
	other := &sigmoidnet.Loss{Model: m.Clone(), X: x, Y: l.Y}
	wg.Add(1)
	go func() { // Train shares a Loss with calls that bring their own θ.
		defer wg.Done()
		for range 50 {
			if other.Func(m.Theta()) != wantLoss {
				t.Error("a call beside Train gave another result")
			}
		}
	}()
	for range 50 {
		mustTrain(t, other, &sigmoidnet.SGD{}, &sigmoidnet.TrainSettings{Epochs: 1})
	}
	wg.Wait()
	if !mat.Equal(x, xs) || !slices.Equal(l.Y, ys) {
		t.Error("the caller's data changed")
	}
}
