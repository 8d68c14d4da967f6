package sigmoidnet_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
)

type trainArgs struct {
	*sigmoidnet.Loss
	opt sigmoidnet.Optimizer
	s   sigmoidnet.TrainSettings
}

func TestTrainRefusesBadInput(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		want  string
		spoil func(a *trainArgs)
	}{
		{"x is NaN at row 7, column 2", func(a *trainArgs) { a.X.(*mat.Dense).Set(7, 2, nan) }},
		{"x is -Inf at row 19, column 0", func(a *trainArgs) { a.X.(*mat.Dense).Set(19, 0, -inf); a.X = strided(a.X) }},
		{"x is NaN at row 3, column 1", func(a *trainArgs) { a.X.(*mat.Dense).Set(3, 1, nan); a.X = strided(a.X.T()).T() }},
		{"y is +Inf at row 4", func(a *trainArgs) { a.Y[4] = inf }},
		{"weights is NaN at row 5", func(a *trainArgs) { a.Weights = make([]float64, 20); a.Weights[5] = nan }},
		{"weights is -1 at row 0", func(a *trainArgs) { a.Weights = slices.Repeat([]float64{-1}, 20) }},
		{"weights are all zero", func(a *trainArgs) { a.Weights = make([]float64, 20) }},
		{"20 rows but there are 2 weights", func(a *trainArgs) { a.Weights = []float64{1, 1} }},
		{"x has no rows", func(a *trainArgs) { a.X, a.Y = &mat.Dense{}, nil }},
		{"x is nil", func(a *trainArgs) { a.X = (*mat.Dense)(nil) }},
		{"20 rows but y has 19", func(a *trainArgs) { a.Y = a.Y[1:] }},
		{"2 columns but the model has 3", func(a *trainArgs) { a.X = mat.NewDense(20, 2, nil) }},
		{"SGD.Rate is -1", func(a *trainArgs) { a.opt = &sigmoidnet.SGD{Rate: -1} }},
		{"Adam.Rate is NaN", func(a *trainArgs) { a.opt = &sigmoidnet.Adam{Rate: nan} }},
		{"SGD.Momentum is 1", func(a *trainArgs) { a.opt = &sigmoidnet.SGD{Momentum: 1} }},
		{"optimizer is nil", func(a *trainArgs) { a.opt = (*sigmoidnet.SGD)(nil) }},
		{"used on 1 parameters", func(a *trainArgs) { a.opt = &sigmoidnet.Adam{}; a.opt.Step([]float64{1}, []float64{1}) }},
		{"used on 2 parameters", func(a *trainArgs) {
			a.opt = halved{&sigmoidnet.SGD{Momentum: 0.5}}
			a.opt.Step([]float64{1, 2}, []float64{1, 2})
		}},
		{"optimizer is nil", func(a *trainArgs) { a.opt = halved{} }},
		{"BatchSize is -1", func(a *trainArgs) { a.s.BatchSize = -1 }},
		{"Epochs is -1", func(a *trainArgs) { a.s.Epochs = -1 }},
		{"Decay is -1", func(a *trainArgs) { a.Decay = -1 }},
		{"Quantile.Q is 90", func(a *trainArgs) { a.Criterion = &sigmoidnet.Quantile{Q: 90} }},
		{"Huber.Delta is -1", func(a *trainArgs) { a.Criterion = sigmoidnet.Huber{Delta: -1} }},
		{"model is nil", func(a *trainArgs) { a.Model = &sigmoidnet.Model{} }},
		{"loss is nil", func(a *trainArgs) { a.Loss = nil }},
		{"in the Validation loss", func(a *trainArgs) { a.s.Validation = &sigmoidnet.Loss{X: a.X} }},
		{"another shape", func(a *trainArgs) { a.s.Validation = randomLoss(5, 3, 9, sigmoidnet.Sigmoid) }},
		{"x is NaN at row 9, column 1", func(a *trainArgs) { // After a run that found X sound.
			m := a.Model
			a.Model = m.Clone()
			mustTrain(t, a.Loss, a.opt, nil)
			a.Model = m
			a.X.(*mat.Dense).Set(9, 1, nan)
		}},
	} {
		a := &trainArgs{Loss: randomLoss(20, 3, 4, sigmoidnet.Sigmoid), opt: &sigmoidnet.SGD{}}
		m, before := a.Model, a.Model.Clone()
		c.spoil(a)
		r, err := sigmoidnet.Train(t.Context(), a.Loss, a.opt, &a.s)
		if r != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v and error %v, want %q", r, err, c.want)
		}
		if bad := new(sigmoidnet.DataError); errors.As(err, &bad) != strings.Contains(c.want, "at row") {
			t.Errorf("%q is a %T", err, err)
		}
		wantClose(t, c.want+": θ", m.Theta(), before.Theta(), 0)
	}
}

func TestContinuedAndHandWrittenRunsGiveTheSameBits(t *testing.T) {
	run := func(train func(*sigmoidnet.Loss, sigmoidnet.Optimizer, rand.Source)) []float64 {
		l := randomLoss(100, 3, 9, sigmoidnet.Sigmoid)
		train(l, &sigmoidnet.Adam{Rate: 0.01, Schedule: sigmoidnet.LinearSchedule(200)}, rand.NewPCG(8, 8))
		return l.Model.Theta()
	}
	inCalls := func(epochs ...int) []float64 {
		return run(func(l *sigmoidnet.Loss, opt sigmoidnet.Optimizer, src rand.Source) {
			for _, n := range epochs {
				mustTrain(t, l, opt, &sigmoidnet.TrainSettings{Epochs: n, BatchSize: 33, Src: src})
			}
		})
	}
	wantClose(t, "25 + 25 epochs", inCalls(25, 25), inCalls(50), 0)
	wantClose(t, "by hand", run(func(l *sigmoidnet.Loss, opt sigmoidnet.Optimizer, src rand.Source) {
		theta := l.Model.Theta()
		grad := make([]float64, len(theta))
		for range 50 {
			for rows := range sigmoidnet.Batches(100, 33, src) {
				l.BatchGrad(grad, theta, rows)
				opt.Step(theta, grad)
			}
		}
	}), inCalls(50), 0)
}

func TestStoppingRules(t *testing.T) {
	for _, c := range []struct {
		s               sigmoidnet.TrainSettings
		status          sigmoidnet.Status
		epochs, updates int
	}{
		{sigmoidnet.TrainSettings{}, sigmoidnet.EpochLimit, 100, 400},
		{sigmoidnet.TrainSettings{Epochs: 3, BatchSize: 1000}, sigmoidnet.EpochLimit, 3, 3},
		{sigmoidnet.TrainSettings{MaxUpdates: 502}, sigmoidnet.UpdateLimit, 126, 502},
		{sigmoidnet.TrainSettings{Tolerance: 10}, sigmoidnet.GradientVanished, 1, 4},
	} {
		var seen []sigmoidnet.Epoch
		c.s.Progress = func(e sigmoidnet.Epoch) { seen = append(seen, e) }
		r := mustTrain(t, randomLoss(100, 2, 3, sigmoidnet.Sigmoid), &sigmoidnet.SGD{}, &c.s)
		if r.Status != c.status || len(r.History) != c.epochs || len(seen) != c.epochs || r.Updates != c.updates {
			t.Errorf("got %v after %d epochs and %d updates, want %+v", r.Status, len(r.History), r.Updates, c)
		}
	}

	l := randomLoss(100, 2, 1, sigmoidnet.Identity)
	l.Criterion = sigmoidnet.MSE{}
	r := mustTrain(t, l, &sigmoidnet.SGD{Rate: 0.05}, &sigmoidnet.TrainSettings{Epochs: 1e4, BatchSize: 100, Tolerance: 1e-9})
	grad := make([]float64, 5)
	if l.Grad(grad, l.Model.Theta()); r.Status != sigmoidnet.GradientVanished || floats.Norm(grad, math.Inf(1)) > 1e-9 {
		t.Errorf("full-batch descent ended in %v, with the gradient %v", r.Status, grad)
	}
}

func TestEarlyStoppingRestoresTheBest(t *testing.T) {
	l, held := randomLoss(30, 6, 40, sigmoidnet.Sigmoid), randomLoss(200, 6, 40, sigmoidnet.Sigmoid)
	r := mustTrain(t, l, &sigmoidnet.Adam{Rate: 0.03}, &sigmoidnet.TrainSettings{Epochs: 5000, Validation: held, Patience: 20})
	if r.Status != sigmoidnet.EarlyStop || len(r.History) != r.BestEpoch+20 {
		t.Fatalf("%v after %d epochs, the best being %d", r.Status, len(r.History), r.BestEpoch)
	}
	best := r.History[r.BestEpoch-1].Validation
	if got := held.Func(l.Model.Theta()); got != best || slices.ContainsFunc(r.History, func(e sigmoidnet.Epoch) bool { return e.Validation < best }) {
		t.Errorf("the validation loss is %v, and was %v in the best epoch", got, best)
	}
}

func TestProgressMayUseTheLoss(t *testing.T) {
	run := func(progress func(l *sigmoidnet.Loss)) []float64 {
		l := randomLoss(100, 3, 9, sigmoidnet.Sigmoid)
		theta := l.Model.Theta()
		mustTrain(t, l, &sigmoidnet.Adam{}, &sigmoidnet.TrainSettings{
			Epochs: 3, Validation: l, Float32: true, Progress: func(sigmoidnet.Epoch) { progress(l) },
		})
		return theta
	}
	wantClose(t, "θ", run(func(l *sigmoidnet.Loss) {
		other := randomLoss(150, 2, 20, sigmoidnet.ReLU)
		l.Model, l.X, l.Y, l.Decay = other.Model, other.X, other.Y, 1
		mustTrain(t, l, &sigmoidnet.SGD{}, &sigmoidnet.TrainSettings{Epochs: 1})
	}), run(func(*sigmoidnet.Loss) {}), 0)
}

func TestPanicInProgressLeavesNothingBehind(t *testing.T) {
	l, before := randomLoss(600, 20, 70, sigmoidnet.Sigmoid), runtime.NumGoroutine()
	defer func() {
		if r := recover(); r != "from Progress" {
			t.Errorf("recovered %v", r)
		}
		wantNoNewGoroutines(t, before)
		fresh := &sigmoidnet.Loss{Model: l.Model, X: l.X, Y: l.Y}
		wantClose(t, "the loss", []float64{l.Func(l.Model.Theta())}, []float64{fresh.Func(l.Model.Theta())}, 0)
	}()
	mustTrain(t, l, &sigmoidnet.SGD{}, &sigmoidnet.TrainSettings{
		BatchSize: 600, Float32: true, Progress: func(sigmoidnet.Epoch) { panic("from Progress") },
	})
}

// cancelAfter is MAE, until it has seen enough rows to cancel a context.
type cancelAfter struct {
	sigmoidnet.MAE
	rows   *int
	cancel func()
}

func (c cancelAfter) Cost(e float64) float64 {
	if *c.rows--; *c.rows == 0 {
		c.cancel()
	}
	return c.MAE.Cost(e)
}

func TestCancellation(t *testing.T) {
	for _, batch := range []int{32, 5000} {
		before := runtime.NumGoroutine()
		ctx, cancel := context.WithCancel(t.Context())
		l, rows := randomLoss(5000, 3, 20, sigmoidnet.Sigmoid), 7000
		l.Criterion = cancelAfter{rows: &rows, cancel: cancel}
		start := l.Func(l.Model.Theta())
		rows = 7000
		r, err := sigmoidnet.Train(ctx, l, &sigmoidnet.SGD{}, &sigmoidnet.TrainSettings{BatchSize: batch})
		if !errors.Is(err, context.Canceled) || r.Status != sigmoidnet.Canceled || len(r.History) != 1 || rows < -256 {
			t.Errorf("batch %d: error %v, status %v, %d rows late", batch, err, r.Status, -rows)
		}
		l.Criterion = nil
		if end := l.Func(l.Model.Theta()); !(end < start) {
			t.Errorf("the loss went from %v to %v", start, end)
		}

		theta := slices.Clone(l.Model.Theta())
		if _, err := sigmoidnet.Train(ctx, l, &sigmoidnet.SGD{}, &sigmoidnet.TrainSettings{BatchSize: batch}); !errors.Is(err, context.Canceled) {
			t.Errorf("a context that was already done gave %v", err)
		}
		wantClose(t, "θ", l.Model.Theta(), theta, 0)
		wantNoNewGoroutines(t, before)
	}
}
