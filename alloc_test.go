//go:build !race

package sigmoidnet_test

import (
	"runtime"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
)

func TestNoAllocation(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		for _, hidden := range []int{2, 150} {
			l := randomLoss(100, 3, hidden, sigmoidnet.Sigmoid)
			l.Decay = 0.1
			m, theta := l.Model, l.Model.Theta()
			dst, grad, transposed := make([]float64, 100), make([]float64, len(theta)), mat.DenseCopyOf(l.X.T()).T()
			sgd, momentum, adam := &sigmoidnet.SGD{}, &sigmoidnet.SGD{Momentum: 0.5}, &sigmoidnet.Adam{}
			rows := []int{5, 1, 99, 7, 8}
			for name, f := range map[string]func(){
				"Predict":   func() { m.Predict([]float64{1, 2, 3}) },
				"PredictTo": func() { m.PredictTo(dst, l.X); m.PredictTo(dst, transposed) },
				"Loss":      func() { l.Func(theta); l.Grad(grad, theta); l.BatchGrad(grad, theta, rows) },
				"Step":      func() { sgd.Step(theta, grad); momentum.Step(theta, grad); adam.Step(theta, grad) },
			} {
				if n := testing.AllocsPerRun(10, f); n != 0 {
					t.Errorf("%s with %d units allocates %v times", name, hidden, n)
				}
			}
			train := func(epochs int) float64 {
				return testing.AllocsPerRun(3, func() { mustTrain(t, l, adam, &sigmoidnet.TrainSettings{Epochs: epochs, BatchSize: 7}) })
			}
			if one, many := train(1), train(9); many != one {
				t.Errorf("Train allocates %v times for one epoch and %v for nine", one, many)
			}
		}
	})
}

func TestTrainDoesNotCopyADense(t *testing.T) {
	l := randomLoss(4000, 50, 2, sigmoidnet.Sigmoid)
	l.X = strided(l.X)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	mustTrain(t, l, &sigmoidnet.SGD{}, &sigmoidnet.TrainSettings{Epochs: 1, Float32: true})
	runtime.ReadMemStats(&after)
	if got, data := after.TotalAlloc-before.TotalAlloc, uint64(4000*50*8); got > data/8 {
		t.Errorf("Train allocated %d bytes for %d of data", got, data)
	}
}
