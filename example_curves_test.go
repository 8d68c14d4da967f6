package sigmoidnet_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/x/sigmoidnet"
)

func ExampleRamp() {
	r := sigmoidnet.Ramp{X0: 2, X1: 4, Height: 10}
	fmt.Println(r.Predict(0), r.Predict(3), r.Predict(9))
	// Output: 0 5 10
}

// The lecture's red curve is a constant plus three blue ones.
func ExamplePiecewiseLinear_Ramps() {
	red, err := sigmoidnet.NewPiecewiseLinear([]float64{0, 2, 5, 8}, []float64{1, 5, 2, 8})
	if err != nil {
		log.Fatal(err)
	}
	constant, ramps := red.Ramps()
	fmt.Println("constant", constant)
	for _, r := range ramps {
		fmt.Printf("%+v\n", r)
	}
	// Output:
	// constant 1
	// {X0:0 X1:2 Height:4}
	// {X0:2 X1:5 Height:-3}
	// {X0:5 X1:8 Height:6}
}

func ExamplePiecewiseLinear_Model() {
	red, err := sigmoidnet.NewPiecewiseLinear([]float64{0, 2, 5, 8}, []float64{1, 5, 2, 8})
	if err != nil {
		log.Fatal(err)
	}
	hard, smooth := red.Model(sigmoidnet.HardSigmoid), red.Model(sigmoidnet.Sigmoid)
	x := []float64{2}
	fmt.Printf("%.2f %.2f %.2f\n", red.Predict(2), hard.Predict(x), smooth.Predict(x))
	// Output: 5.00 5.00 4.67
}

func ExampleModel_PiecewiseLinear() {
	// y = relu(x − 1) − 3·relu(x − 4) + 2
	m := sigmoidnet.NewModel(1, 2, sigmoidnet.ReLU, []float64{1, 1, -1, -4, 1, -3, 2})
	p, err := m.PiecewiseLinear(0, 6)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Knots())
	// Output: [0 1 4 6] [2 2 5 1]
}

func ExampleApproximate() {
	p, err := sigmoidnet.Approximate(math.Sin, 0, 2*math.Pi, 1e-3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Segments(), "segments")
	// Output: 39 segments
}

func ExampleApproximateSegments() {
	p, err := sigmoidnet.ApproximateSegments(math.Sqrt, 0, 1, 3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("breaks at %.2f\n", p.Breakpoints())
	// Output: breaks at [0.03 0.25]
}

func ExampleApproximateEvenly() {
	p, err := sigmoidnet.ApproximateEvenly(func(x float64) float64 { return x * x }, 0, 4, 4)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Knots())
	// Output: [0 1 2 3 4] [0 1 4 9 16]
}

func ExampleFitPiecewise() {
	// A noisy response that levels off at x = 6, with one wrong reading.
	rnd := rand.New(rand.NewPCG(1, 1))
	var xs, ys []float64
	for i := range 60 {
		x := float64(i) / 4
		xs, ys = append(xs, x), append(ys, min(3*x, 18)+0.2*x+0.1*rnd.NormFloat64())
	}
	ys[40] = -999

	p, err := sigmoidnet.FitPiecewise(context.Background(), xs, ys, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("breaks %.1f, slopes %.1f\n", p.Breakpoints(), p.Slopes())
	// Output: breaks [6.0], slopes [3.2 0.2]
}
