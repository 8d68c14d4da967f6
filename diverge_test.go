package sigmoidnet_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet"
)

func TestDivergence(t *testing.T) {
	for _, c := range allCriteria {
		for i, s := range []sigmoidnet.TrainSettings{
			{}, {Epochs: 1}, {MaxUpdates: 1}, {Epochs: 1, BatchSize: 200}, {Float32: true},
			{Validation: randomLoss(50, 3, 8, sigmoidnet.Sigmoid)},
		} {
			sgd, adam := &sigmoidnet.SGD{Rate: 1e6}, &sigmoidnet.Adam{Rate: 1e6}
			for _, opt := range []sigmoidnet.Optimizer{sgd, adam} {
				l := randomLoss(200, 3, 8, sigmoidnet.Sigmoid)
				l.Criterion = c
				before := l.Func(l.Model.Theta())
				r, err := sigmoidnet.Train(t.Context(), l, opt, &s)
				var d *sigmoidnet.DivergenceError
				if !errors.As(err, &d) || r.Status != sigmoidnet.Diverged || d.Epoch < 1 || d.Epoch > 4 ||
					!strings.Contains(err.Error(), fmt.Sprint("epoch ", d.Epoch)) {
					t.Fatalf("%T, %T, settings %d: error %v", c, opt, i, err)
				}
				if after := l.Func(l.Model.Theta()); !(after <= before) {
					t.Errorf("%T, %T, settings %d: the loss went from %v to %v", c, opt, i, before, after)
				}
				sgd.Rate, adam.Rate = 0.01, 0.01
				mustTrain(t, l, opt, &sigmoidnet.TrainSettings{Epochs: 2})
				adam.Rate = 1e6
			}
		}
	}
}

func TestLateDivergenceKeepsTheProgress(t *testing.T) {
	l := randomLoss(200, 3, 8, sigmoidnet.Sigmoid)
	before, opt := l.Func(l.Model.Theta()), &sigmoidnet.SGD{Rate: 0.1}
	_, err := sigmoidnet.Train(t.Context(), l, opt, &sigmoidnet.TrainSettings{Progress: func(e sigmoidnet.Epoch) {
		if e.Number == 50 {
			opt.Rate = 1e300
		}
	}})
	if after := l.Func(l.Model.Theta()); err == nil || !(after < before/2) {
		t.Errorf("the loss went from %v to %v, with error %v", before, after, err)
	}
}

func TestJitterAroundAPerfectFitIsNoDivergence(t *testing.T) {
	l := randomLoss(200, 3, 8, sigmoidnet.Sigmoid)
	l.Model.PredictTo(l.Y, l.X)
	floats.AddConst(1e-9, l.Y)
	if r := mustTrain(t, l, &sigmoidnet.SGD{}, &sigmoidnet.TrainSettings{Epochs: 10}); r.History[9].Loss < 1e-6 {
		t.Errorf("the loss stayed at %v, so nothing was tested", r.History[9].Loss)
	}
}

// shifted is MAE plus a constant, as a negative log-likelihood would be.
type shifted struct {
	sigmoidnet.MAE
	by float64
}

func (s shifted) Cost(e float64) float64 { return s.by + math.Abs(e) }

func TestDivergenceIgnoresAConstantInTheCriterion(t *testing.T) {
	for _, by := range []float64{-10, -1, 1e9} {
		for _, rate := range []float64{0.1, 1e6} {
			l := randomLoss(200, 3, 8, sigmoidnet.Sigmoid)
			l.Criterion = shifted{by: by}
			_, err := sigmoidnet.Train(t.Context(), l, &sigmoidnet.SGD{Rate: rate}, &sigmoidnet.TrainSettings{Epochs: 10})
			if (err != nil) != (rate > 1) {
				t.Errorf("cost %v + |e| at rate %v: error %v", by, rate, err)
			}
		}
	}
}

func TestDivergenceWithFewWeightedRows(t *testing.T) {
	l := randomLoss(640, 3, 8, sigmoidnet.Sigmoid)
	l.Weights = make([]float64, 640)
	l.Weights[7], l.Weights[333] = 1, 1
	r, err := sigmoidnet.Train(t.Context(), l, &sigmoidnet.SGD{Rate: 1e6}, &sigmoidnet.TrainSettings{Epochs: 1, BatchSize: 640})
	if r.Status != sigmoidnet.Diverged {
		t.Errorf("%v, with the error %v and a loss of %v", r.Status, err, l.Func(l.Model.Theta()))
	}
}

func TestRetryAfterDivergenceIsAFreshRun(t *testing.T) {
	for name, newOpt := range map[string]func() (opt sigmoidnet.Optimizer, rate *float64){
		"Adam": func() (sigmoidnet.Optimizer, *float64) {
			o := &sigmoidnet.Adam{Schedule: sigmoidnet.LinearSchedule(14)}
			return o, &o.Rate
		},
		"embedded SGD": func() (sigmoidnet.Optimizer, *float64) {
			o := &sigmoidnet.SGD{Momentum: 0.9, Schedule: sigmoidnet.LinearSchedule(14)}
			return halved{o}, &o.Rate
		},
	} {
		atRates := func(rates ...float64) []float64 {
			l := randomLoss(200, 3, 8, sigmoidnet.Sigmoid)
			opt, rate := newOpt()
			for _, *rate = range rates {
				if _, err := sigmoidnet.Train(t.Context(), l, opt, &sigmoidnet.TrainSettings{MaxUpdates: 14}); (err != nil) != (*rate > 1) {
					t.Fatalf("%s at rate %v: error %v", name, *rate, err)
				}
			}
			return l.Model.Theta()
		}
		wantClose(t, name, atRates(1e6, 0.1), atRates(0.1), 0)
	}
}

func TestCancelingADivergingRunLeavesASoundTheta(t *testing.T) {
	for _, epochs := range []int{2, 100} {
		ctx, cancel := context.WithCancel(t.Context())
		l := randomLoss(1280, 3, 8, sigmoidnet.Sigmoid)
		before := l.Func(l.Model.Theta())
		_, err := sigmoidnet.Train(ctx, l, &sigmoidnet.SGD{Rate: 1e6}, &sigmoidnet.TrainSettings{Epochs: epochs, Progress: func(e sigmoidnet.Epoch) {
			if e.Number == 2 {
				cancel()
			}
		}})
		cancel()
		if after := l.Func(l.Model.Theta()); !errors.Is(err, context.Canceled) || after > before {
			t.Errorf("%d epochs: the loss went from %v to %v, with error %v", epochs, before, after, err)
		}
	}
}
