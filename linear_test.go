package sigmoidnet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"

	"github.com/x/sigmoidnet"
)

// linearCost returns the mean cost of FitLinear's model.
func linearCost(t *testing.T, x mat.Matrix, y []float64, c sigmoidnet.Criterion) (*sigmoidnet.Model, float64) {
	t.Helper()
	m, err := sigmoidnet.FitLinear(x, y, c)
	if err != nil {
		t.Fatal(err)
	}
	return m, (&sigmoidnet.Loss{Model: m, X: x, Y: y, Criterion: c}).Func(m.Theta())
}

// simplexCost returns the least mean pinball cost, as a linear program.
func simplexCost(t *testing.T, x mat.Matrix, y []float64, q float64) float64 {
	n, d := x.Dims()
	a, cost, basis := mat.NewDense(n, 2*(d+1+n), nil), make([]float64, 2*(d+1+n)), make([]int, n)
	for i := range n {
		for j, v := range append(mat.Row(nil, i, x), 1) {
			a.Set(i, 2*j, v)
			a.Set(i, 2*j+1, -v)
		}
		k := 2 * (d + 1 + i)
		a.Set(i, k, 1)
		a.Set(i, k+1, -1)
		if cost[k], cost[k+1], basis[i] = q, 1-q, k; y[i] < 0 {
			basis[i]++
		}
	}
	least, _, err := lp.Simplex(cost, a, y, 1e-10, basis)
	if err != nil {
		t.Fatal(err)
	}
	return least / float64(n)
}

func TestFitLinearReachesTheMinimum(t *testing.T) {
	trials := 12
	if testing.Short() {
		trials = 2
	}
	for k := range trials {
		l := randomLoss(15+3*k, 1+k%6, 1, sigmoidnet.Identity)
		l.Y[3] += 50
		_, mae := linearCost(t, l.X, l.Y, nil)
		_, pinball := linearCost(t, l.X, l.Y, sigmoidnet.Quantile{Q: 0.9})
		wantClose(t, "MAE and quantile", []float64{mae, pinball}, []float64{2 * simplexCost(t, l.X, l.Y, 0.5), simplexCost(t, l.X, l.Y, 0.9)}, 1e-8)

		// A smooth convex loss is least where its gradient vanishes.
		for _, l.Criterion = range []sigmoidnet.Criterion{sigmoidnet.MSE{}, sigmoidnet.Huber{Delta: 0.1}, logCosh{}} {
			l.Model, _ = linearCost(t, l.X, l.Y, l.Criterion)
			grad := make([]float64, len(l.Model.Theta()))
			l.Grad(grad, l.Model.Theta())
			wantClose(t, fmt.Sprintf("the gradient of %T", l.Criterion), grad, make([]float64, len(grad)), 1e-7)
		}
	}
}

func TestFitLinearOnAwkwardColumns(t *testing.T) {
	l := randomLoss(90, 2, 1, sigmoidnet.Identity)
	awkward := mat.NewDense(90, 6, nil)
	for i := range l.Y {
		u, v := l.X.At(i, 0), l.X.At(i, 1)
		awkward.SetRow(i, []float64{21.3, 1e200 * u, 1e-200 * u, 1e4 + v, 2*u - 3*v, 0})
	}
	for _, c := range allCriteria {
		_, want := linearCost(t, l.X, l.Y, c)
		m, got := linearCost(t, awkward, l.Y, c)
		wantClose(t, fmt.Sprintf("%T", c), []float64{got}, []float64{want}, 1e-8)
		w := m.Theta()
		wantClose(t, "the idle slopes", []float64{w[0], w[2], w[4], w[5]}, make([]float64, 4), 0)

		few := randomLoss(4, 9, 1, sigmoidnet.Identity)
		_, exact := linearCost(t, few.X, few.Y, c)
		_, one := linearCost(t, mat.NewDense(1, 1, []float64{2}), []float64{7}, c)
		wantClose(t, "the cost with few rows", []float64{exact, one}, []float64{0, 0}, 1e-9)
	}
}

func TestFitLinearIgnoresWildTargets(t *testing.T) {
	for _, scale := range []float64{1e-150, 1, 1e150} {
		x, y := floats.Span(make([]float64, 41), 0, 40), make([]float64, 41)
		for i := range y {
			y[i] = scale * (3 + 2*x[i])
		}
		y[7], y[30] = scale*1e12, scale*-1e9
		m, _ := linearCost(t, mat.NewVecDense(41, x), y, nil)
		wantClose(t, "the line", []float64{m.Bias() / scale, m.W().At(0, 0) / scale}, []float64{3, 2}, 1e-8)
	}
}

func TestFitLinearRefusesTooManyColumns(t *testing.T) {
	_, err := sigmoidnet.FitLinear(mat.NewDense(2, 100_000, nil), []float64{1, 2}, nil)
	if err == nil || !strings.Contains(err.Error(), "100000 columns") {
		t.Errorf("error %v", err)
	}
}

func TestScaler(t *testing.T) {
	const n = 2000
	rnd := rand.New(rand.NewPCG(9, 9))
	x, y := mat.NewDense(n, 5, nil), make([]float64, n)
	for i := range y {
		z := rnd.NormFloat64()
		x.SetRow(i, []float64{50 + 7*z, 1e300 * z, 1e-300 * z, 21.3, float64(i % 20 / 19)})
		if y[i] = 3e6 + 1e5*z; i%50 == 0 {
			y[i] = 1e15
		}
	}
	s, err := sigmoidnet.NewScaler(x, y)
	if err != nil {
		t.Fatal(err)
	}
	wantClose(t, "the spreads", floats.DivTo(make([]float64, 6), append(s.XSpread, s.YSpread), []float64{7, 1e300, 1e-300, 1, 1, 1e5}),
		[]float64{1, 1, 1, 0, 1, 1}, 0.1)

	xs, ys := s.Scale(x, y)
	wantClose(t, "a scaled target", []float64{s.YCenter + s.YSpread*ys[1]}, y[1:2], 1e-15)
	for _, act := range allActivations {
		m := sigmoidnet.NewModel(5, 7, act, nil)
		m.Init(rnd)
		want := m.PredictTo(nil, xs)
		floats.Scale(s.YSpread, want)
		floats.AddConst(s.YCenter, want)
		raw := s.Fold(m)
		wantClose(t, "the folded model", raw.PredictTo(nil, x), want, 1e-12)
		wantClose(t, "a constant column's weights", mat.Col(nil, 3, raw.W()), make([]float64, 7), 0)
	}

	y[5] = math.NaN()
	if _, err := sigmoidnet.NewScaler(x, y); err == nil {
		t.Error("NewScaler took a NaN")
	}
}
