package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/x/sigmoidnet"
)

// noisyCurve returns 200 noisy points of the red curve.
func noisyCurve() (red *sigmoidnet.PiecewiseLinear, x *mat.VecDense, y []float64, err error) {
	if red, err = redCurve(); err != nil {
		return nil, nil, nil, err
	}
	rnd := rand.New(rand.NewPCG(1, 2))
	x, y = mat.NewVecDense(200, nil), make([]float64, 200)
	for n := range y {
		x.SetVec(n, 6*rnd.Float64()-3)
		y[n] = red.Predict(x.AtVec(n)) + 0.1*rnd.NormFloat64()
	}
	return red, x, y, nil
}

func modelBias() ([]*plot.Plot, error) {
	red, x, y, err := noisyCurve()
	if err != nil {
		return nil, err
	}
	line, err := sigmoidnet.FitLinear(x, y, nil)
	if err != nil {
		return nil, err
	}
	var ps panels
	ps.add("Model bias: no line can follow this curve")(sigmoidnet.PlotCurves(-3, 3, x.RawVector().Data, y,
		sigmoidnet.Curve{Name: "truth", Piecewise: red},
		sigmoidnet.Curve{Name: "best line", Model: line}))
	return ps.plots, ps.err
}

// descend trains eight sigmoids from a fixed start, and shows the model to watch after each epoch.
func descend(x mat.Matrix, y []float64, batch int, watch func(*sigmoidnet.Model, sigmoidnet.Epoch)) (*sigmoidnet.Result, error) {
	const epochs = 600
	m := sigmoidnet.NewModel(1, 8, sigmoidnet.Sigmoid, nil)
	m.Init(rand.NewPCG(3, 4))
	sgd := &sigmoidnet.SGD{Rate: 0.3, Schedule: sigmoidnet.LinearSchedule(epochs * len(y) / batch)}
	return sigmoidnet.Train(context.Background(), &sigmoidnet.Loss{Model: m, X: x, Y: y}, sgd,
		&sigmoidnet.TrainSettings{Epochs: epochs, BatchSize: batch, Progress: func(e sigmoidnet.Epoch) { watch(m, e) }})
}

func batches() ([]*plot.Plot, error) {
	_, x, y, err := noisyCurve()
	if err != nil {
		return nil, err
	}
	var ps panels
	for _, batch := range []int{200, 10} {
		result, err := descend(x, y, batch, func(*sigmoidnet.Model, sigmoidnet.Epoch) {})
		if err != nil {
			return nil, err
		}
		ps.add(fmt.Sprintf("Batches of %d rows: %d updates", batch, result.Updates))(sigmoidnet.PlotLoss(result))
	}
	for _, p := range ps.plots {
		p.Y.Scale, p.Y.Min, p.Y.Max = plot.LogScale{}, 0.07, 3
	}
	return ps.plots, ps.err
}

func training() ([]*plot.Plot, error) {
	_, x, y, err := noisyCurve()
	if err != nil {
		return nil, err
	}
	var ps panels
	next := 1
	_, err = descend(x, y, 10, func(m *sigmoidnet.Model, e sigmoidnet.Epoch) {
		if e.Number == next { // most happens early, so the frames spread out
			next = min(next+1+next/5, 600)
			ps.add(fmt.Sprintf("Epoch %d, loss %.2f", e.Number, e.Loss))(sigmoidnet.PlotFit(m, x, y))
		}
	})
	if err != nil {
		return nil, err
	}
	for _, p := range ps.plots {
		p.Y.Min, p.Y.Max = 0.5, 4.5
	}
	return ps.plots, ps.err
}

// diagnostics fits a table of three inputs, two of which interact.
func diagnostics() ([]*plot.Plot, error) {
	rnd := rand.New(rand.NewPCG(5, 6))
	table := func(rows int) *sigmoidnet.Loss {
		x, y := mat.NewDense(rows, 3, nil), make([]float64, rows)
		for n := range y {
			a, b, c := 4*rnd.Float64()-2, 4*rnd.Float64()-2, 4*rnd.Float64()-2
			x.SetRow(n, []float64{a, b, c})
			y[n] = math.Sin(2*a) + a*b/3 + c/2 + 0.15*rnd.NormFloat64()
		}
		return &sigmoidnet.Loss{X: x, Y: y}
	}
	m := sigmoidnet.NewModel(3, 16, sigmoidnet.Sigmoid, nil)
	m.Init(nil)
	train, held := table(800), table(400)
	train.Model = m
	result, err := sigmoidnet.Train(context.Background(), train, &sigmoidnet.Adam{Rate: 0.01},
		&sigmoidnet.TrainSettings{Epochs: 400, Validation: held, Patience: 30})
	if err != nil {
		return nil, err
	}
	var ps panels
	ps.add("PlotLoss")(sigmoidnet.PlotLoss(result))
	ps.add("PlotFit")(sigmoidnet.PlotFit(m, held.X, held.Y))
	ps.add("PlotResiduals")(sigmoidnet.PlotResiduals(m, held.X, held.Y))
	ps.add("PlotEffect")(sigmoidnet.PlotEffect(m, held.X, 0))
	return ps.plots, ps.err
}

// series draws a made-up weekly cycle with a gap, and its true continuation
// with the band that holds 90% of the noise.
func series() ([]*plot.Plot, error) {
	const past, ahead, noise = 70, 21, 25.0
	rnd := rand.New(rand.NewPCG(7, 8))
	var days []time.Time
	history, future := sigmoidnet.Trace{Name: "history"}, sigmoidnet.Trace{Name: "expected, 90% band", Start: past}
	for i := range past + ahead {
		days = append(days, time.Date(2020, time.November, 1+i, 0, 0, 0, 0, time.UTC))
		mean := 500 + 2*float64(i) + 80*math.Sin(2*math.Pi*float64(i)/7)
		if i < past {
			history.Values = append(history.Values, mean+noise*rnd.NormFloat64())
			continue
		}
		future.Values = append(future.Values, mean)
		future.Low, future.High = append(future.Low, mean-1.645*noise), append(future.High, mean+1.645*noise)
	}
	history.Values[30], history.Values[31] = math.NaN(), math.NaN()
	var ps panels
	ps.add("")(sigmoidnet.PlotSeries(days, history, future))
	return ps.plots, ps.err
}
