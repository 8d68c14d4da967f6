package sigmoidnet_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet"
)

// halved embeds a rule of the package, but has a Step of its own.
type halved struct{ *sigmoidnet.SGD }

func (h halved) Step(theta, grad []float64) {
	floats.Scale(0.5, grad)
	h.SGD.Step(theta, grad)
}

func TestFloat32FollowsFloat64(t *testing.T) {
	for name, newOpt := range map[string]func() sigmoidnet.Optimizer{
		"SGD":      func() sigmoidnet.Optimizer { return &sigmoidnet.SGD{} },
		"momentum": func() sigmoidnet.Optimizer { return &sigmoidnet.SGD{Momentum: 0.9} },
		"Adam":     func() sigmoidnet.Optimizer { return &sigmoidnet.Adam{WeightDecay: 0.1} },
		"a user's": func() sigmoidnet.Optimizer { return halved{&sigmoidnet.SGD{}} },
	} {
		// Each precision is a call of the given epochs, after each of which a callback changes θ.
		path := func(t *testing.T, epochs int, precisions ...bool) []float64 {
			l, opt, src := randomLoss(150, 5, 21, sigmoidnet.Sigmoid), newOpt(), rand.NewPCG(1, 1)
			l.Criterion, l.Decay = sigmoidnet.MSE{}, 0.01
			for _, float32 := range precisions {
				mustTrain(t, l, opt, &sigmoidnet.TrainSettings{
					Epochs: epochs, Src: src, Float32: float32,
					Progress: func(sigmoidnet.Epoch) { floats.Scale(0.9, l.Model.Theta()) },
				})
			}
			return l.Model.Theta()
		}
		eachKernel(t, func(t *testing.T) {
			want := path(t, 6, false)
			wantClose(t, name, path(t, 6, true), want, 1e-6)
			wantClose(t, name+", changing precision", path(t, 2, true, false, true), want, 1e-6)
			wantClose(t, name+", continued", path(t, 3, true, true), path(t, 6, true), 0)
		})
	}
}

func TestFloat32KeepsStepsTooSmallForIt(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		l := randomLoss(64, 5, 21, sigmoidnet.Sigmoid)
		l.Criterion = sigmoidnet.MSE{}
		theta := l.Model.Theta()
		moved, grad := slices.Clone(theta), make([]float64, len(theta))
		l.Grad(grad, theta)
		mustTrain(t, l, &sigmoidnet.SGD{Rate: 1e-10}, &sigmoidnet.TrainSettings{Epochs: 1, BatchSize: 64, Float32: true})
		floats.Sub(moved, theta)
		floats.Scale(1e10, moved)
		wantClose(t, "the step over the rate", moved, grad, 1e-5)
	})
}
