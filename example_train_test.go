package sigmoidnet_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/x/sigmoidnet"
)

// bell returns n points of a bell curve, which no line can follow.
func bell(n int) (x *mat.Dense, y []float64) {
	xs := floats.Span(make([]float64, n), -3, 3)
	for _, v := range xs {
		y = append(y, math.Exp(-v*v/2))
	}
	return mat.NewDense(n, 1, xs), y
}

func ExampleModel_Forward() {
	m := sigmoidnet.NewModel(2, 2, sigmoidnet.Sigmoid, []float64{
		1, -1, // W's first column
		2, 0, // W's second column
		0, 1, // b
		10, 4, // c
		5, // the bias
	})
	r, a, y := m.Forward([]float64{1, 0.5})
	fmt.Printf("r = %.2f\na = %.2f\ny = %.2f\n", r, a, y)
	// Output:
	// r = [2.00 0.00]
	// a = [0.88 0.50]
	// y = 15.81
}

func ExampleTrain() {
	x, y := bell(320)
	m := sigmoidnet.NewModel(1, 8, sigmoidnet.Sigmoid, nil)
	m.Init(nil)
	loss := &sigmoidnet.Loss{Model: m, X: x, Y: y}
	opt := &sigmoidnet.Adam{Rate: 0.05, Schedule: sigmoidnet.LinearSchedule(3000)}

	result, err := sigmoidnet.Train(context.Background(), loss, opt, &sigmoidnet.TrainSettings{MaxUpdates: 3000})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, "after", len(result.History), "epochs")
	fmt.Printf("at 0: %.1f, at 1: %.1f\n", m.Predict([]float64{0}), m.Predict([]float64{1}))
	// Output:
	// update limit after 300 epochs
	// at 0: 1.0, at 1: 0.6
}

// Train's loop, written by hand.
func ExampleLoss_BatchGrad() {
	x, y := bell(320)
	m := sigmoidnet.NewModel(1, 8, sigmoidnet.Sigmoid, nil)
	m.Init(nil)
	loss := &sigmoidnet.Loss{Model: m, X: x, Y: y}
	opt := &sigmoidnet.SGD{Rate: 0.1, Momentum: 0.9, Schedule: sigmoidnet.LinearSchedule(3000)}

	theta, src := m.Theta(), rand.NewPCG(1, 1)
	g := make([]float64, len(theta))
	for range 300 {
		for rows := range sigmoidnet.Batches(len(y), 32, src) {
			loss.BatchGrad(g, theta, rows)
			opt.Step(theta, g)
		}
	}
	fmt.Println("MAE under 0.02:", loss.Func(theta) < 0.02)
	// Output: MAE under 0.02: true
}

// Data too large for memory is trained on a chunk at a time. The model, the
// optimizer and the source carry over from one call to the next.
func ExampleTrain_chunks() {
	src := rand.NewPCG(1, 1)
	readChunk := func() (*mat.Dense, []float64) { // Stands for reading a file.
		x, y := mat.NewDense(640, 1, nil), make([]float64, 640)
		for i := range y {
			x.Set(i, 0, rand.New(src).NormFloat64())
			y[i] = math.Abs(x.At(i, 0))
		}
		return x, y
	}

	m := sigmoidnet.NewModel(1, 8, sigmoidnet.Sigmoid, nil)
	m.Init(src)
	opt := &sigmoidnet.Adam{Rate: 0.05, Schedule: sigmoidnet.LinearSchedule(200 * 20)}
	for range 200 {
		x, y := readChunk()
		loss := &sigmoidnet.Loss{Model: m, X: x, Y: y}
		if _, err := sigmoidnet.Train(context.Background(), loss, opt, &sigmoidnet.TrainSettings{Epochs: 1, Src: src}); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("|−1| ≈ %.1f\n", m.Predict([]float64{-1}))
	// Output: |−1| ≈ 1.0
}

// A validation loss stops training before the model learns the noise.
func ExampleTrain_earlyStopping() {
	x, y := bell(15)
	for i := range y {
		y[i] += 0.3 * math.Cos(math.Pi*float64(i))
	}
	heldX, heldY := bell(100)
	m := sigmoidnet.NewModel(1, 30, sigmoidnet.Sigmoid, nil)
	m.Init(nil)

	result, err := sigmoidnet.Train(context.Background(),
		&sigmoidnet.Loss{Model: m, X: x, Y: y, Criterion: sigmoidnet.MSE{}},
		&sigmoidnet.Adam{Rate: 0.05},
		&sigmoidnet.TrainSettings{Epochs: 10_000, Validation: &sigmoidnet.Loss{X: heldX, Y: heldY}, Patience: 100})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, len(result.History)-result.BestEpoch, "epochs after the best")
	// Output: early stop 100 epochs after the best
}

// A Loss is a problem for gonum's optimizers. Those with a line search want a
// smooth criterion.
func ExampleLoss() {
	x, y := bell(50)
	m := sigmoidnet.NewModel(1, 4, sigmoidnet.Sigmoid, nil)
	m.Init(nil)
	loss := &sigmoidnet.Loss{Model: m, X: x, Y: y, Criterion: sigmoidnet.MSE{}, Decay: 1e-6}

	result, err := optimize.Minimize(optimize.Problem{Func: loss.Func, Grad: loss.Grad}, m.Theta(),
		&optimize.Settings{GradientThreshold: 1e-5}, &optimize.LBFGS{})
	if err != nil {
		log.Fatal(err)
	}
	copy(m.Theta(), result.X)
	fmt.Printf("at 1: %.1f\n", m.Predict([]float64{1}))
	// Output: at 1: 0.6
}

func ExampleScaler() {
	x, y := bell(320)
	x.Apply(func(_, _ int, v float64) float64 { return 5000 + 1000*v }, x)
	floats.Scale(1e6, y)

	scaler, err := sigmoidnet.NewScaler(x, y)
	if err != nil {
		log.Fatal(err)
	}
	m := sigmoidnet.NewModel(1, 8, sigmoidnet.Sigmoid, nil)
	m.Init(nil)
	loss := &sigmoidnet.Loss{Model: m}
	loss.X, loss.Y = scaler.Scale(x, y)
	opt := &sigmoidnet.Adam{Rate: 0.05, Schedule: sigmoidnet.LinearSchedule(3000)}
	if _, err := sigmoidnet.Train(context.Background(), loss, opt, &sigmoidnet.TrainSettings{Epochs: 300, Float32: true}); err != nil {
		log.Fatal(err)
	}

	raw := scaler.Fold(m) // It takes and gives the original units.
	fmt.Printf("%.0e\n", raw.Predict([]float64{6000}))
	// Output: 6e+05
}

// The criterion decides what one wild target does to the line.
func ExampleFitLinear() {
	x := mat.NewVecDense(5, []float64{1, 2, 3, 4, 5})
	y := []float64{3, 5, 107, 9, 11}
	for _, c := range []sigmoidnet.Criterion{sigmoidnet.MAE{}, sigmoidnet.MSE{}, sigmoidnet.Huber{Delta: 2}} {
		m, err := sigmoidnet.FitLinear(x, y, c)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%T: y = %.1f + %.1f·x\n", c, m.Bias(), m.W().At(0, 0))
	}
	// Output:
	// sigmoidnet.MAE: y = 1.0 + 2.0·x
	// sigmoidnet.MSE: y = 21.0 + 2.0·x
	// sigmoidnet.Huber: y = 1.5 + 2.0·x
}

func ExampleBatches() {
	for rows := range sigmoidnet.Batches(10, 4, nil) {
		fmt.Println(rows)
	}
	// Output:
	// [0 1 2 3]
	// [4 5 6]
	// [7 8 9]
}

func ExampleWindows() {
	x, y := sigmoidnet.Windows([]float64{1, 2, 3, 4, 5}, 3)
	fmt.Println(x.RawRowView(0), "→", y[0])
	fmt.Println(x.RawRowView(1), "→", y[1])
	// Output:
	// [1 2 3] → 4
	// [2 3 4] → 5
}
