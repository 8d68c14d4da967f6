package sigmoidnet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/x/sigmoidnet"
)

type shape struct {
	name                        string
	rows, inputs, hidden, batch int
}

// benchShapes returns the five standard shapes, or those in the environment
// variable SHAPES, such as "10000,3,3,32 5000,20,7,1".
func benchShapes(b *testing.B) (shapes []shape) {
	for _, f := range strings.Fields(os.Getenv("SHAPES")) {
		s := shape{name: f}
		if _, err := fmt.Sscanf(f, "%d,%d,%d,%d", &s.rows, &s.inputs, &s.hidden, &s.batch); err != nil {
			b.Fatalf("SHAPES: %q: %v", f, err)
		}
		shapes = append(shapes, s)
	}
	if shapes != nil {
		return shapes
	}
	return []shape{
		{"tiny", 10000, 3, 3, 32},
		{"curve", 10000, 1, 32, 64},
		{"tabular", 10000, 8, 50, 32},
		{"medium", 20000, 56, 100, 256},
		{"wide", 20000, 128, 512, 512},
	}
}

// randomLoss returns a smooth problem on normal inputs, with a model at a random start.
func randomLoss(rows, inputs, hidden int, act sigmoidnet.Activation) *sigmoidnet.Loss {
	rnd := rand.New(rand.NewPCG(uint64(rows), uint64(inputs)))
	x, y := mat.NewDense(rows, inputs, nil), make([]float64, rows)
	x.Apply(func(_, _ int, _ float64) float64 { return rnd.NormFloat64() }, x)
	for i := range y {
		z := floats.Sum(x.RawRowView(i)) / math.Sqrt(float64(inputs))
		y[i] = 1 + z + math.Sin(2*z)/2
	}
	m := sigmoidnet.NewModel(inputs, hidden, act, nil)
	m.Init(rnd)
	return &sigmoidnet.Loss{Model: m, X: x, Y: y}
}

// benchPerRow times, on each shape, the pass over the data that setUp returns.
func benchPerRow(b *testing.B, name string, setUp func(b *testing.B, l *sigmoidnet.Loss, batch int) (pass func())) {
	for _, s := range benchShapes(b) {
		b.Run(strings.TrimPrefix(name+"/"+s.name, "/"), func(b *testing.B) {
			rows := s.rows - s.rows%s.batch
			pass := setUp(b, randomLoss(rows, s.inputs, s.hidden, sigmoidnet.Sigmoid), s.batch)
			timePasses(b, rows, pass)
		})
	}
}

// timePasses reports the fastest pass, which a busy machine disturbs least.
func timePasses(b *testing.B, rows int, pass func()) {
	pass()
	best := time.Duration(math.MaxInt64)
	for b.Loop() {
		start := time.Now()
		pass()
		best = min(best, time.Since(start))
	}
	b.ReportMetric(float64(best)/float64(rows), "ns/row")
}

// oneEpoch returns a function that calls Train for one epoch.
func oneEpoch(b *testing.B, l *sigmoidnet.Loss, opt sigmoidnet.Optimizer, batch int, float32 bool) func() {
	s := &sigmoidnet.TrainSettings{Epochs: 1, BatchSize: batch, Src: rand.NewPCG(1, 1), Float32: float32}
	return func() {
		if _, err := sigmoidnet.Train(b.Context(), l, opt, s); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkTrain(b *testing.B) {
	for _, bits := range []int{64, 32} {
		benchPerRow(b, fmt.Sprintf("sgd/f%d", bits), func(b *testing.B, l *sigmoidnet.Loss, batch int) func() {
			return oneEpoch(b, l, &sigmoidnet.SGD{}, batch, bits == 32)
		})
		benchPerRow(b, fmt.Sprintf("adam/f%d", bits), func(b *testing.B, l *sigmoidnet.Loss, batch int) func() {
			return oneEpoch(b, l, &sigmoidnet.Adam{}, batch, bits == 32)
		})
	}
}

// BenchmarkVariation changes one thing at a time from Train on MAE and sigmoids.
func BenchmarkVariation(b *testing.B) {
	activation := func(act sigmoidnet.Activation) func(*sigmoidnet.Loss) {
		return func(l *sigmoidnet.Loss) {
			inputs, hidden := l.Model.Dims()
			l.Model = sigmoidnet.NewModel(inputs, hidden, act, l.Model.Theta())
		}
	}
	for _, v := range []struct {
		name   string
		change func(*sigmoidnet.Loss)
	}{
		{"none", func(*sigmoidnet.Loss) {}},
		{"weights", func(l *sigmoidnet.Loss) { l.Weights = floats.Span(make([]float64, len(l.Y)), 1, 2) }},
		{"decay", func(l *sigmoidnet.Loss) { l.Decay = 1e-4 }},
		{"mse", func(l *sigmoidnet.Loss) { l.Criterion = sigmoidnet.MSE{} }},
		{"huber", func(l *sigmoidnet.Loss) { l.Criterion = sigmoidnet.Huber{} }},
		{"quantile", func(l *sigmoidnet.Loss) { l.Criterion = sigmoidnet.Quantile{Q: 0.9} }},
		{"custom", func(l *sigmoidnet.Loss) { l.Criterion = logCosh{} }},
		{"hardsigmoid", activation(sigmoidnet.HardSigmoid)},
		{"relu", activation(sigmoidnet.ReLU)},
		{"identity", activation(sigmoidnet.Identity)},
		{"strided", func(l *sigmoidnet.Loss) { l.X = strided(l.X) }},
		{"transposed", func(l *sigmoidnet.Loss) { l.X = mat.DenseCopyOf(l.X.T()).T() }},
	} {
		benchPerRow(b, v.name, func(b *testing.B, l *sigmoidnet.Loss, batch int) func() {
			v.change(l)
			return oneEpoch(b, l, &sigmoidnet.SGD{Rate: 0.001}, batch, false)
		})
	}
	benchPerRow(b, "byhand", func(_ *testing.B, l *sigmoidnet.Loss, batch int) func() {
		theta, opt, src := l.Model.Theta(), &sigmoidnet.SGD{}, rand.NewPCG(1, 1)
		grad := make([]float64, len(theta))
		return func() {
			for rows := range sigmoidnet.Batches(len(l.Y), batch, src) {
				l.BatchGrad(grad, theta, rows)
				opt.Step(theta, grad)
			}
		}
	})
}

// BenchmarkMinimize reports the time for each row and evaluation under L-BFGS.
func BenchmarkMinimize(b *testing.B) {
	for _, s := range benchShapes(b) {
		b.Run(s.name, func(b *testing.B) {
			l := randomLoss(s.rows, s.inputs, s.hidden, sigmoidnet.Sigmoid)
			l.Criterion = sigmoidnet.MSE{}
			evaluations := 0
			for b.Loop() {
				r, err := optimize.Minimize(optimize.Problem{Func: l.Func, Grad: l.Grad}, l.Model.Theta(),
					&optimize.Settings{MajorIterations: 10}, &optimize.LBFGS{})
				if err != nil {
					b.Fatal(err)
				}
				evaluations += r.FuncEvaluations
			}
			b.ReportMetric(float64(b.Elapsed())/float64(evaluations)/float64(s.rows), "ns/row")
		})
	}
}

func BenchmarkPredictTo(b *testing.B) {
	benchPerRow(b, "", func(_ *testing.B, l *sigmoidnet.Loss, _ int) func() {
		return func() { l.Model.PredictTo(l.Y, l.X) }
	})
}

func BenchmarkPredict(b *testing.B) {
	for _, s := range benchShapes(b) {
		b.Run(s.name, func(b *testing.B) {
			l := randomLoss(256, s.inputs, s.hidden, sigmoidnet.Sigmoid)
			x := l.X.(*mat.Dense)
			timePasses(b, len(l.Y), func() {
				for i := range l.Y {
					l.Y[i] = l.Model.Predict(x.RawRowView(i))
				}
			})
		})
	}
}

func BenchmarkFitLinear(b *testing.B) {
	for _, c := range []sigmoidnet.Criterion{sigmoidnet.MSE{}, sigmoidnet.MAE{}} {
		benchPerRow(b, strings.TrimPrefix(fmt.Sprintf("%T", c), "sigmoidnet."), func(b *testing.B, l *sigmoidnet.Loss, _ int) func() {
			return func() {
				if _, err := sigmoidnet.FitLinear(l.X, l.Y, c); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkGonum is an SGD epoch written with gonum's mat, to hold the portable kernel against.
func BenchmarkGonum(b *testing.B) {
	benchPerRow(b, "", func(_ *testing.B, l *sigmoidnet.Loss, batch int) func() {
		m, src := l.Model, rand.NewPCG(1, 1)
		inputs, hidden := m.Dims()
		grad := make([]float64, len(m.Theta()))
		w, c := m.W().T(), mat.NewVecDense(hidden, m.C())
		g := sigmoidnet.NewModel(inputs, hidden, sigmoidnet.Sigmoid, grad)
		gw, gb, gc := g.W().T().(*mat.Dense), g.B(), mat.NewVecDense(hidden, g.C())
		x, a, p := mat.NewDense(batch, inputs, nil), mat.NewDense(batch, hidden, nil), mat.NewVecDense(batch, nil)
		return func() {
			for rows := range sigmoidnet.Batches(len(l.Y), batch, src) {
				for i, row := range rows {
					x.SetRow(i, l.X.(*mat.Dense).RawRowView(row))
				}
				a.Mul(x, w)
				for i := range rows {
					r := a.RawRowView(i)
					for k, b := range m.B() {
						r[k] = 1 / (1 + math.Exp(-r[k]-b))
					}
				}
				p.MulVec(a, c)
				for i, row := range rows {
					p.SetVec(i, math.Copysign(1/float64(batch), p.AtVec(i)+m.Bias()-l.Y[row]))
				}
				gc.MulVec(a.T(), p)
				g.SetBias(mat.Sum(p))
				clear(gb)
				for i := range rows {
					r, s := a.RawRowView(i), p.AtVec(i)
					for k, c := range m.C() {
						r[k] *= (1 - r[k]) * s * c
						gb[k] += r[k]
					}
				}
				gw.Mul(x.T(), a)
				floats.AddScaled(m.Theta(), -0.01, grad)
			}
		}
	})
}
