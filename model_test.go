package sigmoidnet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
)

func TestViewsShareTheta(t *testing.T) {
	theta := make([]float64, 13)
	m := sigmoidnet.NewModel(2, 3, sigmoidnet.Sigmoid, theta)
	clone := m.Clone()
	m.W().Set(2, 0, 1)
	m.W().Set(0, 1, 2)
	m.B()[1], m.C()[0] = 3, 4
	m.SetBias(5)
	_ = append(m.B(), 9) // Must not reach c.
	wantClose(t, "θ", theta, []float64{0, 0, 1, 2, 0, 0, 0, 3, 0, 4, 0, 0, 5}, 0)
	wantClose(t, "the clone's θ", clone.Theta(), make([]float64, 13), 0)
	if !mat.Equal(m.W(), mat.NewDense(3, 2, []float64{0, 2, 0, 0, 1, 0})) {
		t.Errorf("W = %v", mat.Formatted(m.W()))
	}
}

func TestNaNInGivesNaNOut(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		for _, act := range allActivations {
			for _, hidden := range []int{2, 32} {
				l := randomLoss(45, 2, hidden, act)
				x := l.X.(*mat.Dense)
				x.Set(17, 1, math.NaN())
				for i, y := range l.Model.PredictTo(nil, x) {
					if math.IsNaN(y) != (i == 17) || math.IsNaN(l.Model.Predict(x.RawRowView(i))) != (i == 17) {
						t.Errorf("%d %v units: row %d is %v", hidden, act, i, y)
					}
				}
				theta := l.Model.Theta()
				grad := make([]float64, len(theta))
				for _, l.Criterion = range allCriteria {
					if l.Grad(grad, theta); !math.IsNaN(l.Func(theta)) || !floats.HasNaN(grad) {
						t.Errorf("%v, %T: the loss or gradient hides a NaN", act, l.Criterion)
					}
					if loss := l.BatchGrad(grad, theta, []int{0, 1, 2, 3, 4, 5, 6, 7, 8}); math.IsNaN(loss) || floats.HasNaN(grad) {
						t.Errorf("%v, %T: a NaN lingers in the buffers", act, l.Criterion)
					}
				}
			}
		}
	})
}

func TestWrongShapesPanic(t *testing.T) {
	l := randomLoss(10, 2, 3, sigmoidnet.Sigmoid)
	m, theta, grad := l.Model, l.Model.Theta(), make([]float64, 13)
	for name, f := range map[string]func(){
		"no units":      func() { sigmoidnet.NewModel(1, 0, sigmoidnet.Sigmoid, nil) },
		"activation":    func() { sigmoidnet.NewModel(1, 1, 7, nil) },
		"θ":             func() { sigmoidnet.NewModel(1, 1, sigmoidnet.Sigmoid, theta) },
		"Predict":       func() { m.Predict([]float64{1}) },
		"PredictTo dst": func() { m.PredictTo(make([]float64, 9), l.X) },
		"PredictTo x":   func() { m.PredictTo(nil, l.X.T()) },
		"Func":          func() { l.Func(theta[1:]) },
		"Grad":          func() { l.Grad(grad[1:], theta) },
		"empty batch":   func() { l.BatchGrad(grad, theta, nil) },
		"row too large": func() { l.BatchGrad(grad, theta, []int{1, 10}) },
		"negative row":  func() { l.BatchGrad(grad, theta, []int{-1}) },
		"Step":          func() { new(sigmoidnet.Adam).Step(theta, grad[1:]) },
		"Batches":       func() { sigmoidnet.Batches(5, 0, nil) },
		"Windows":       func() { sigmoidnet.Windows(theta, 13) },
	} {
		func() {
			defer func() {
				if msg := fmt.Sprint(recover()); !strings.HasPrefix(msg, "sigmoidnet: ") {
					t.Errorf("%s: the panic is %s", name, msg)
				}
			}()
			f()
		}()
	}
}

func TestBatches(t *testing.T) {
	sizes := func(n, size int) (out []int) {
		for rows := range sigmoidnet.Batches(n, size, nil) {
			out = append(out, len(rows))
		}
		return out
	}
	if a, b := sizes(100, 33), sizes(100, math.MaxInt); !slices.Equal(a, []int{25, 25, 25, 25}) || !slices.Equal(b, []int{100}) {
		t.Errorf("sizes %v and %v", a, b)
	}
	src := rand.NewPCG(7, 7)
	for n := range 70 {
		for size := 1; size < 12; size++ {
			got, order := sizes(n, size), slices.Concat(slices.Collect(sigmoidnet.Batches(n, size, src))...)
			if len(got) != (n+size-1)/size || n > 0 && slices.Max(got)-slices.Min(got) > 1 {
				t.Fatalf("%d rows in batches of %d: sizes %v", n, size, got)
			}
			if n > 20 && slices.IsSorted(order) {
				t.Fatalf("%d rows were not shuffled", n)
			}
			slices.Sort(order)
			if len(slices.Compact(order)) != n || n > 0 && (order[0] != 0 || order[n-1] != n-1) {
				t.Fatalf("%d rows in batches of %d: got rows %v", n, size, order)
			}
		}
	}
}
