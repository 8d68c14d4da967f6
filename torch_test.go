package sigmoidnet_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
)

// torchCase is one entry of the file that testdata/torch_reference.py writes.
type torchCase struct {
	Inputs, Hidden, Batch int
	Activation, Criterion string
	Predictions           []float64
	Plain, Weighted       []float64 // The loss, then its gradient.
	Paths                 map[string][]float64
}

func TestAgainstPyTorch(t *testing.T) {
	data, err := os.ReadFile("testdata/torch.json.gz")
	if err != nil {
		t.Fatal(err)
	}
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Cases []torchCase }
	if err := json.NewDecoder(r).Decode(&file); err != nil || len(file.Cases) == 0 {
		t.Fatalf("%d cases, error %v", len(file.Cases), err)
	}
	eachKernel(t, func(t *testing.T) {
		for _, c := range file.Cases {
			t.Run(fmt.Sprintf("%dx%d/%s/%s", c.Inputs, c.Hidden, c.Activation, c.Criterion), c.check)
		}
	})
}

func (c torchCase) check(t *testing.T) {
	const tol, steps = 1e-11, 5
	state := int64(1)
	draw := func(n int) []float64 {
		v := make([]float64, n)
		for i := range v {
			state = state * 48271 % (1<<31 - 1)
			v[i] = float64(state%2048*2-2047) / 1024
		}
		return v
	}
	n := steps * c.Batch
	start, x, y, weights := draw((c.Inputs+2)*c.Hidden+1), mat.NewDense(n, c.Inputs, draw(n*c.Inputs)), draw(n), draw(n)
	floats.Scale(1.0/8, start[(c.Inputs+1)*c.Hidden:])
	for i, w := range weights {
		weights[i] = math.Abs(w)
	}
	act := allActivations[slices.IndexFunc(allActivations, func(a sigmoidnet.Activation) bool { return a.String() == c.Activation })]
	criterion := allCriteria[slices.Index([]string{"mae", "mse", "huber", "quantile"}, c.Criterion)]
	m := sigmoidnet.NewModel(c.Inputs, c.Hidden, act, start)

	wantClose(t, "PredictTo", m.PredictTo(nil, x)[:c.Batch], c.Predictions, tol)
	for i, want := range c.Predictions {
		_, _, y := m.Forward(x.RawRowView(i))
		wantClose(t, "Predict and Forward", []float64{m.Predict(x.RawRowView(i)), y}, []float64{want, want}, tol)
	}

	plain := &sigmoidnet.Loss{Model: m, X: x, Y: y, Criterion: criterion}
	weighted := &sigmoidnet.Loss{Model: m, X: x, Y: y, Criterion: criterion, Weights: weights, Decay: 0.03}
	grad := make([]float64, len(start))
	for l, want := range map[*sigmoidnet.Loss][]float64{plain: c.Plain, weighted: c.Weighted} {
		l.Grad(grad, start)
		wantClose(t, "Func and Grad", append([]float64{l.Func(start)}, grad...), want, tol)
	}

	falling := sigmoidnet.LinearSchedule(8)
	for name, run := range map[string]struct {
		loss *sigmoidnet.Loss
		opt  sigmoidnet.Optimizer
	}{
		"sgd":      {plain, &sigmoidnet.SGD{Rate: 0.01}},
		"momentum": {weighted, &sigmoidnet.SGD{Rate: 0.005, Momentum: 0.8, Schedule: falling}},
		"adam":     {plain, &sigmoidnet.Adam{Rate: 0.02}},
		"adamw":    {weighted, &sigmoidnet.Adam{Rate: 0.02, Beta1: 0.8, Beta2: 0.95, Epsilon: 1e-3, WeightDecay: 0.1, Schedule: falling}},
	} {
		var path []float64
		theta := slices.Clone(start)
		for rows := range sigmoidnet.Batches(n, c.Batch, nil) {
			path = append(path, run.loss.BatchGrad(grad, theta, rows))
			run.opt.Step(theta, grad)
		}
		wantClose(t, name, append(path, theta...), c.Paths[name], tol)
	}
}
