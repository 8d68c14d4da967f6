package sigmoidnet_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
)

// The code of docs/tutorial.md and docs/tutorial.zh.md. TestDocsQuoteExamples keeps them the same.

func redCurveData() (x *mat.Dense, y []float64) {
	red, err := sigmoidnet.NewPiecewiseLinear([]float64{-3, -1, 1, 3}, []float64{1, 4, 2, 3.5})
	if err != nil {
		log.Fatal(err)
	}
	rnd := rand.New(rand.NewPCG(1, 2))
	x, y = mat.NewDense(200, 1, nil), make([]float64, 200)
	for n := range y {
		x.Set(n, 0, 6*rnd.Float64()-3)
		y[n] = red.Predict(x.At(n, 0)) + 0.1*rnd.NormFloat64()
	}
	return x, y
}

func Example_tutorial1ModelBias() {
	x, y := redCurveData()
	line, err := sigmoidnet.FitLinear(x, y, sigmoidnet.MAE{})
	if err != nil {
		log.Fatal(err)
	}
	loss := sigmoidnet.Loss{Model: line, X: x, Y: y}
	fmt.Printf("mean absolute error %.2f\n", loss.Func(line.Theta()))
	// Output: mean absolute error 0.53
}

func Example_tutorial2Ramps() {
	red, err := sigmoidnet.NewPiecewiseLinear([]float64{-3, -1, 1, 3}, []float64{1, 4, 2, 3.5})
	if err != nil {
		log.Fatal(err)
	}
	constant, ramps := red.Ramps()
	sum := constant
	for _, ramp := range ramps {
		fmt.Printf("%+v\n", ramp)
		sum += ramp.Predict(0)
	}
	fmt.Println("at x = 0:", sum, "=", red.Predict(0))
	// Output:
	// {X0:-3 X1:-1 Height:3}
	// {X0:-1 X1:1 Height:-2}
	// {X0:1 X1:3 Height:1.5}
	// at x = 0: 3 = 3
}

func Example_tutorial3AnyCurve() {
	for _, tolerance := range []float64{0.1, 0.001} {
		curve, err := sigmoidnet.Approximate(math.Sin, 0, 2*math.Pi, tolerance)
		if err != nil {
			log.Fatal(err)
		}
		_, ramps := curve.Ramps()
		fmt.Println(len(ramps), "ramps stay within", tolerance)
	}
	// Output:
	// 5 ramps stay within 0.1
	// 39 ramps stay within 0.001
}

func Example_tutorial4Sigmoid() {
	w, b, c := 2.0, -2.0, 3.0
	for _, x := range []float64{-1, 1, 2, 3} {
		r := b + w*x
		fmt.Printf("x = %2g: hard %.2f, soft %.2f\n", x, c*sigmoidnet.HardSigmoid.Apply(r), c*sigmoidnet.Sigmoid.Apply(r))
	}
	// Output:
	// x = -1: hard 0.00, soft 0.05
	// x =  1: hard 1.50, soft 1.50
	// x =  2: hard 2.50, soft 2.64
	// x =  3: hard 3.00, soft 2.95
}

func Example_tutorial5Network() {
	theta := []float64{
		1, 0, -1, 0.5, -2, 1, -1, 1, 2, // W
		0, 1, -2, // b
		2, -1, 3, // c
		0.5, // bias
	}
	m := sigmoidnet.NewModel(3, 3, sigmoidnet.Sigmoid, theta)
	x, _ := sigmoidnet.Windows([]float64{1, 2, 1.5, 3, 2.5}, 3)
	r, a, y := m.Forward(x.RawRowView(0))
	fmt.Printf("x = %.2f\nr = %.2f\na = %.2f\ny = %.2f\n", x.RawRowView(0), r, a, y)
	// Output:
	// x = [1.00 2.00 1.50]
	// r = [0.50 -1.50 2.00]
	// a = [0.62 0.18 0.88]
	// y = 4.20
}

func Example_tutorial6Descent() {
	x, y := redCurveData()
	m := sigmoidnet.NewModel(1, 8, sigmoidnet.Sigmoid, nil)
	m.Init(rand.NewPCG(3, 4))
	loss := sigmoidnet.Loss{Model: m, X: x, Y: y}

	const eta = 0.08
	theta := m.Theta()
	g := make([]float64, len(theta))
	fmt.Printf("L = %.1f at the start\n", loss.Func(theta))
	for range 600 {
		loss.Grad(g, theta)
		for k := range theta {
			theta[k] -= eta * g[k]
		}
	}
	fmt.Printf("L = %.1f after 600 updates\n", loss.Func(theta))
	// Output:
	// L = 2.6 at the start
	// L = 0.4 after 600 updates
}

func Example_tutorial7Batches() {
	x, y := redCurveData()
	m := sigmoidnet.NewModel(1, 8, sigmoidnet.Sigmoid, nil)
	m.Init(rand.NewPCG(3, 4))
	loss := &sigmoidnet.Loss{Model: m, X: x, Y: y}

	sgd := &sigmoidnet.SGD{Rate: 0.3, Schedule: sigmoidnet.LinearSchedule(600 * 20)}
	result, err := sigmoidnet.Train(context.Background(), loss, sgd, &sigmoidnet.TrainSettings{Epochs: 600, BatchSize: 10})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("L = %.1f after %d updates\n", loss.Func(m.Theta()), result.Updates)
	// Output: L = 0.1 after 12000 updates
}
