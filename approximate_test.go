package sigmoidnet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet"
)

// curveDistance returns the greatest distance of p from f, seen at many points
// of every segment.
func curveDistance(p *sigmoidnet.PiecewiseLinear, f func(float64) float64) (d float64) {
	xs, _ := p.Knots()
	steps := max(17, curveTrials(30_011)/len(xs))
	for i, end := range xs[1:] {
		for j := range steps + 1 {
			x := min(xs[i]+(end-xs[i])*(float64(j)/float64(steps)), end)
			d = max(d, math.Abs(p.Predict(x)-f(x)))
		}
	}
	return d
}

func TestApproximate(t *testing.T) {
	// For sin on [0, 2π], ∫√|f″| is 4.7926.
	sine := func(tol float64) float64 { return 4.7926 / math.Sqrt(16*tol) }
	wave := func(height, period float64) func(float64) float64 {
		return func(x float64) float64 { return height * math.Sin(2*math.Pi*(x/period)) }
	}
	cases := []struct {
		name        string
		f           func(float64) float64
		lo, hi, tol float64
		fewest      float64 // ∫√(|f″|/(16·tol))
	}{
		{"sin", math.Sin, 0, 2 * math.Pi, 1e-3, sine(1e-3)},
		{"abs", math.Abs, -1, 2, 1e-9, 1},
		{"line", func(x float64) float64 { return 3*x + 1 }, -1, 2, 1e-9, 0},
		{"zero", func(float64) float64 { return 0 }, 0, 1, 1e-300, 0},
		{"loose", math.Sin, 0, 100, 1e300, 0},
		{"tight", math.Sin, 0, 2 * math.Pi, 1e-7, sine(1e-7)},
		{"square", func(x float64) float64 { return x * x }, -3, 5, 1e-2, 8 * math.Sqrt(2/0.16)},
		{"exp", math.Exp, 0, 10, 1e-2, 2 * (math.Exp(5) - 1) / 0.4},
		{"sqrt", math.Sqrt, 0, 1, 1e-4, 2 / 0.04},
		{"log", math.Log, 1e-100, 1, 1e-2, 100 * math.Ln10 / 0.4},
		{"semicircle", func(x float64) float64 { return math.Sqrt(1 - x*x) }, -1, 1, 1e-5, 5.2441 / math.Sqrt(16e-5)},
		{"peak", func(x float64) float64 { return math.Exp(-(x - 0.3137) * (x - 0.3137) / 9e-10) }, 0, 1, 1e-3, 36},
		{"small steps", math.Floor, 0.5, 3.5, 0.6, 0},
		{"huge", wave(1e300, 1e300), 0, 1e300, 1e297, sine(1e-3)},
		{"tiny", wave(1e-300, 1e-300), 0, 1e-300, 1e-303, sine(1e-3)},
		{"offset", func(x float64) float64 { return 1e9 + math.Sin(x-1.7e9) }, 1.7e9, 1.7e9 + 2*math.Pi, 1e-4, sine(1e-4)},
		{"in step with the samples", func(x float64) float64 { return wave(1, 0x1p-13)(min(x, 0x1p-6)) }, 0, 1, 0.5, 2*128 + 1},
	}
	for _, c := range cases[:curveTrials(len(cases))] {
		t.Run(c.name, func(t *testing.T) {
			p, err := sigmoidnet.Approximate(c.f, c.lo, c.hi, c.tol)
			if err != nil {
				t.Fatal(err)
			}
			n := p.Segments()
			if xs, _ := p.Knots(); xs[0] != c.lo || xs[n] != c.hi {
				t.Errorf("the knots run from %v to %v", xs[0], xs[n])
			}
			if d := curveDistance(p, c.f); !(d <= c.tol) || float64(n) > 1.03*c.fewest+1 {
				t.Errorf("%d segments at distance %v, want about %.1f within %v", n, d, c.fewest, c.tol)
			}
			if c.name == "small steps" {
				return
			}
			if p, err = sigmoidnet.ApproximateSegments(c.f, c.lo, c.hi, n); err != nil {
				t.Fatal(err)
			}
			if d := curveDistance(p, c.f); !(d <= 1.03*c.tol) || p.Segments() != n {
				t.Errorf("asked for %d segments, got %d at distance %v", n, p.Segments(), d)
			}
		})
	}
}

// A curve that stays near one of k segments needs no more than k.
func TestApproximateNeedsNoMoreThanAKnownCurve(t *testing.T) {
	rnd := rand.New(rand.NewPCG(3, 3))
	for range curveTrials(10) {
		xs, ys := randomKnots(rnd)
		known, tol, w := curveThrough(t, xs, ys), math.Pow(10, -3*rnd.Float64()), 30*rnd.Float64()
		f := func(x float64) float64 { return known.Predict(x) + 0.9*tol*math.Sin(w*x) }
		p, err := sigmoidnet.Approximate(f, xs[0], xs[len(xs)-1], tol)
		if err != nil {
			t.Fatal(err)
		}
		if d := curveDistance(p, f); !(d <= tol) || p.Segments() > known.Segments() {
			t.Errorf("%d segments at distance %v, want %d within %v", p.Segments(), d, known.Segments(), tol)
		}
	}
}

// On x², chords of width h are h²/4 away, and the best segments half as far.
func TestApproximateByCount(t *testing.T) {
	square := func(x float64) float64 { return x * x }
	for _, n := range []int{7, 1, 2, 300}[:curveTrials(4)] {
		even, err1 := sigmoidnet.ApproximateEvenly(square, 0, 1, n)
		best, err2 := sigmoidnet.ApproximateSegments(square, 0, 1, n)
		spare, err3 := sigmoidnet.ApproximateSegments(math.Abs, -1, 2, n+1)
		if err1 != nil || err2 != nil || err3 != nil {
			t.Fatal(err1, err2, err3)
		}
		chord := 0.25 / float64(n*n)
		if got := []float64{curveDistance(even, square) / chord, curveDistance(best, square) / chord}; !floats.EqualApprox(got, []float64{1, 0.5}, 0.015) {
			t.Errorf("%d segments: distances are %v of a chord's", n, got)
		}
		if d := curveDistance(spare, math.Abs); !(d < 1e-9) || spare.Segments() != n+1 || even.Segments() != n {
			t.Errorf("|x| in %d segments: got %d at distance %v", n+1, spare.Segments(), d)
		}
	}
}

func TestApproximateErrors(t *testing.T) {
	for _, c := range []struct {
		f           func(float64) float64
		lo, hi, tol float64
		want        []string
	}{
		{math.Floor, 0.3, 1.4, 1e-3, []string{"jumps", "x = 1,"}},
		{func(x float64) float64 { return math.Copysign(1, x) }, -1, 2, 0.1, []string{"jumps", "x = 0,"}},
		{math.Sqrt, -2, 1, 1e-3, []string{"f(-2) is NaN"}},
		{math.Log, 0, 1, 1e-3, []string{"f(0) is -Inf"}},
		{math.Exp, 2, 3, 1e-17, []string{"rounding", "x = 2,"}},
		{nil, 0, 1, 1, []string{"nil"}},
		{math.Sin, 1, 1, 1, []string{"[1, 1]"}},
		{math.Sin, 0, math.Inf(1), 1, []string{"finite"}},
		{math.Sin, 0, 1, 0, []string{"tolerance"}},
		{math.Sin, 0, 1, math.NaN(), []string{"tolerance"}},
	} {
		_, err := sigmoidnet.Approximate(c.f, c.lo, c.hi, c.tol)
		wantCurveError(t, err, c.want...)
	}
	if !testing.Short() {
		_, err := sigmoidnet.Approximate(math.Tan, 0, 3, 1e-3)
		wantCurveError(t, err, "x = 1.570")
	}
	for _, by := range []func(func(float64) float64, float64, float64, int) (*sigmoidnet.PiecewiseLinear, error){
		sigmoidnet.ApproximateSegments, sigmoidnet.ApproximateEvenly,
	} {
		for _, n := range []int{0, -1, math.MaxInt} {
			_, err := by(math.Sin, 0, 1, n)
			wantCurveError(t, err, "segments")
		}
		_, err := by(math.Sqrt, -1, 1, 4)
		wantCurveError(t, err, "f(-1) is NaN")
		_, err = by(math.Sqrt, 1e16, 1e16+4, 4)
		wantCurveError(t, err, "too narrow")
	}
}

func BenchmarkApproximate(b *testing.B) {
	for _, tol := range []float64{1e-3, 1e-7, 1e-9} {
		b.Run(fmt.Sprint("tol=", tol), func(b *testing.B) {
			for b.Loop() {
				if _, err := sigmoidnet.Approximate(math.Sin, 0, 2*math.Pi, tol); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkApproximateSegments(b *testing.B) {
	for _, n := range []int{40, 400, 4000} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			for b.Loop() {
				if _, err := sigmoidnet.ApproximateSegments(math.Sin, 0, 2*math.Pi, n); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
