package sigmoidnet_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
)

func curveThrough(t testing.TB, xs, ys []float64) *sigmoidnet.PiecewiseLinear {
	t.Helper()
	p, err := sigmoidnet.NewPiecewiseLinear(xs, ys)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// curveTrials returns n, or a tenth of it in a short run.
func curveTrials(n int) int {
	if testing.Short() {
		return max(n/10, 1)
	}
	return n
}

func wantCurveError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), "sigmoidnet: ") {
		t.Errorf("got error %v, want one of this package's with %q", err, parts)
		return
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error %q lacks %q", err, part)
		}
	}
}

func randomKnots(rnd *rand.Rand) (xs, ys []float64) {
	x := 10 * rnd.NormFloat64()
	for range 2 + rnd.IntN(10) {
		x += math.Exp(rnd.NormFloat64())
		xs, ys = append(xs, x), append(ys, 5*rnd.NormFloat64())
	}
	return xs, ys
}

func TestPiecewiseLinearForms(t *testing.T) {
	rnd := rand.New(rand.NewPCG(1, 1))
	for range curveTrials(50) {
		xs, ys := randomKnots(rnd)
		p := curveThrough(t, xs, ys)
		var oracle interp.PiecewiseLinear
		if err := oracle.Fit(xs, ys); err != nil {
			t.Fatal(err)
		}
		constant, ramps := p.Ramps()
		hard, relu, smooth := p.Model(sigmoidnet.HardSigmoid), p.Model(sigmoidnet.ReLU), p.Model(sigmoidnet.Sigmoid)
		for _, x := range append(floats.Span(make([]float64, 200), xs[0]-5, xs[len(xs)-1]+5), xs...) {
			want, sum, bound := oracle.Predict(x), constant, 0.0
			for _, r := range ramps {
				sum += r.Predict(x)
				bound += 0.07 * math.Abs(r.Height)
			}
			row := []float64{x}
			for i, got := range []float64{p.Predict(x), sum, hard.Predict(row), relu.Predict(row)} {
				if !(math.Abs(got-want) < 1e-10) {
					t.Fatalf("form %d at %v is %v, want %v", i, x, got, want)
				}
			}
			if d := math.Abs(smooth.Predict(row) - want); !(d <= bound) {
				t.Fatalf("the sigmoids are %v off at %v, over the bound %v", d, x, bound)
			}
		}

		for _, m := range []*sigmoidnet.Model{hard, relu} {
			back, err := m.PiecewiseLinear(xs[0], xs[len(xs)-1])
			if err != nil {
				t.Fatal(err)
			}
			if bx, by := back.Knots(); !floats.EqualApprox(bx, xs, 1e-10) || !floats.EqualApprox(by, ys, 1e-10) {
				t.Fatalf("%v: knots %v, %v came back as %v, %v", m.Activation(), xs, ys, bx, by)
			}
		}
	}
}

func TestPiecewiseLinearTwoKnots(t *testing.T) {
	xs, ys := []float64{1, 3}, []float64{5, 1}
	p := curveThrough(t, xs, ys)
	kx, ky := p.Knots()
	xs[0], ys[0], kx[1], ky[1] = 0, 0, 0, 0 // none of these is the curve's own
	constant, ramps := p.Ramps()
	if constant != 5 || !slices.Equal(ramps, []sigmoidnet.Ramp{{X0: 1, X1: 3, Height: -4}}) {
		t.Errorf("got %v + %v", constant, ramps)
	}
	if !slices.Equal(p.Slopes(), []float64{-2}) || len(p.Breakpoints()) != 0 {
		t.Errorf("slopes %v, breakpoints %v", p.Slopes(), p.Breakpoints())
	}
	if p.Predict(math.Inf(-1)) != 5 || p.Predict(math.Inf(1)) != 1 || !math.IsNaN(p.Predict(math.NaN())) {
		t.Error("wrong value at an infinity or NaN")
	}
}

func TestNewPiecewiseLinearErrors(t *testing.T) {
	three := []float64{0, 1, 2}
	for _, c := range []struct {
		xs, ys []float64
		want   string
	}{
		{nil, nil, "at least 2"},
		{three, three[:2], "3 values"},
		{[]float64{0, 2, 1}, three, "xs[2]"},
		{[]float64{0, 0, 1}, three, "xs[1]"},
		{[]float64{0, math.NaN(), 1}, three, "xs is NaN at row 1"},
		{three, []float64{0, 1, math.Inf(1)}, "ys is +Inf at row 2"},
		{three, []float64{0, -1e308, 1e308}, "knot 2"},
	} {
		_, err := sigmoidnet.NewPiecewiseLinear(c.xs, c.ys)
		wantCurveError(t, err, c.want)
	}
}

func TestModelToPiecewiseLinear(t *testing.T) {
	for _, act := range []sigmoidnet.Activation{sigmoidnet.HardSigmoid, sigmoidnet.ReLU, sigmoidnet.Identity} {
		m := sigmoidnet.NewModel(1, 12, act, nil)
		m.Init(rand.NewPCG(2, 2))
		m.W().Set(3, 0, 0) // a unit that never bends
		p, err := m.PiecewiseLinear(-4, 6)
		if err != nil {
			t.Fatal(err)
		}
		if d := curveDistance(p, func(x float64) float64 { return m.Predict([]float64{x}) }); !(d < 1e-12) {
			t.Errorf("%v: the curve is %v from the model", act, d)
		}
	}
	for want, m := range map[string]*sigmoidnet.Model{
		"nil":         nil,
		"2 inputs":    sigmoidnet.NewModel(2, 1, sigmoidnet.ReLU, nil),
		"Approximate": sigmoidnet.NewModel(1, 1, sigmoidnet.Sigmoid, nil),
	} {
		_, err := m.PiecewiseLinear(0, 1)
		wantCurveError(t, err, want)
	}
	_, err := sigmoidnet.NewModel(1, 1, sigmoidnet.ReLU, nil).PiecewiseLinear(1, 0)
	wantCurveError(t, err, "[1, 0]")
}

func TestSmoothCurveIsAGoodStart(t *testing.T) {
	p, err := sigmoidnet.ApproximateEvenly(math.Sin, -3, 3, 6)
	if err != nil {
		t.Fatal(err)
	}
	xs, ys := curvePoints(math.Sin, -3, 3, 64)
	random := sigmoidnet.NewModel(1, 6, sigmoidnet.Sigmoid, nil)
	random.Init(nil)
	var losses []float64
	for _, m := range []*sigmoidnet.Model{p.Model(sigmoidnet.Sigmoid), random} {
		loss := &sigmoidnet.Loss{Model: m, X: mat.NewDense(len(xs), 1, xs), Y: ys}
		if _, err := sigmoidnet.Train(t.Context(), loss, &sigmoidnet.Adam{Rate: 0.003}, &sigmoidnet.TrainSettings{Epochs: 100}); err != nil {
			t.Fatal(err)
		}
		losses = append(losses, loss.Func(m.Theta()))
	}
	if losses[0] > 0.04 || losses[0] > losses[1]/3 {
		t.Errorf("loss %v from the curve and %v from a random start", losses[0], losses[1])
	}
}
