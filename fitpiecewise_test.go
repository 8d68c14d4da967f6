package sigmoidnet_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet"
)

// curvePoints returns f at n evenly spaced points.
func curvePoints(f func(float64) float64, lo, hi float64, n int) (xs, ys []float64) {
	xs = floats.Span(make([]float64, n), lo, hi)
	for _, x := range xs {
		ys = append(ys, f(x))
	}
	return xs, ys
}

// noisyCurvePoints returns f plus normal noise at n random points of [0, hi].
func noisyCurvePoints(seed int, f func(float64) float64, hi float64, n int, sd float64) (xs, ys []float64) {
	rnd := rand.New(rand.NewPCG(uint64(seed), 5))
	for range n {
		x := hi * rnd.Float64()
		xs, ys = append(xs, x), append(ys, f(x)+sd*rnd.NormFloat64())
	}
	return xs, ys
}

func fitCurve(t testing.TB, xs, ys []float64, segments int, c sigmoidnet.Criterion) *sigmoidnet.PiecewiseLinear {
	t.Helper()
	p, err := sigmoidnet.FitPiecewise(t.Context(), xs, ys, &sigmoidnet.PiecewiseSettings{Segments: segments, Criterion: c})
	if err != nil {
		t.Fatal(err)
	}
	if segments != 0 && p.Segments() != segments {
		t.Fatalf("got %d segments, want %d", p.Segments(), segments)
	}
	return p
}

func wantBreaks(t *testing.T, p *sigmoidnet.PiecewiseLinear, want []float64, tol float64) {
	t.Helper()
	if got := p.Breakpoints(); len(got) != len(want) || !(floats.Distance(got, want, math.Inf(1)) <= tol) {
		t.Errorf("breakpoints %v, want %v within %v", got, want, tol)
	}
}

// forCurveCriteria runs a test under the default criterion and under MSE, each
// with the given number of segments and with none given.
func forCurveCriteria(t *testing.T, segments int, test func(t *testing.T, segments int, c sigmoidnet.Criterion)) {
	for _, c := range []sigmoidnet.Criterion{nil, sigmoidnet.MSE{}} {
		for _, k := range []int{0, segments} {
			t.Run(fmt.Sprintf("%T/%d", c, k), func(t *testing.T) { test(t, k, c) })
		}
	}
}

func skipCurveSearchIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("runs many searches")
	}
}

func redCurve(t testing.TB) *sigmoidnet.PiecewiseLinear {
	return curveThrough(t, []float64{0, 2, 5, 8}, []float64{0, 4, 1, 7})
}

// zigzagCurve has uneven segments on [0, 10].
func zigzagCurve(t testing.TB, segments int) *sigmoidnet.PiecewiseLinear {
	xs, ys := floats.Span(make([]float64, segments+1), 0, 10), make([]float64, segments+1)
	for i := 1; i < segments; i++ {
		xs[i] += 2 * math.Sin(float64(i*i)) / float64(segments)
		ys[i] = float64(i%2) * (3 + math.Cos(float64(i)))
	}
	ys[segments] = float64(segments%2) * 3
	return curveThrough(t, xs, ys)
}

func TestFitPiecewiseExactData(t *testing.T) {
	for _, c := range []struct {
		name           string
		f              func(float64) float64
		hi             float64
		n              int
		breaks, slopes []float64
	}{
		{"plateau", func(x float64) float64 { return min(3*x, 18) }, 15, 16, []float64{6}, []float64{3, 0}},
		{"red", redCurve(t).Predict, 8, 81, []float64{2, 5}, []float64{2, -1, 2}},
		{"breaks between points", redCurve(t).Predict, 8, 20, []float64{2, 5}, []float64{2, -1, 2}},
		{"line", func(x float64) float64 { return 0.1*x + 7 }, 8, 81, nil, []float64{0.1}},
		{"two points", func(x float64) float64 { return -x }, 1, 2, nil, []float64{-1}},
		{"constant", func(float64) float64 { return 0.3 }, 8, 30, nil, []float64{0}},
		{"narrow peak", func(x float64) float64 { return max(0, 9-3*math.Abs(x-50)) }, 100, 101, []float64{47, 50, 53}, []float64{0, 3, -3, 0}},
		{"late take-off", func(x float64) float64 { return max(0, 5*(x-96.5)) }, 100, 101, []float64{96.5}, []float64{0, 5}},
		{"five points", func(x float64) float64 { return max(0, x-2) }, 4, 5, []float64{2}, []float64{0, 1}},
		{"step", func(x float64) float64 { return math.Floor(x / 30) }, 49, 50, []float64{29, 30}, []float64{0, 1, 0}},
	}[:curveTrials(10)] {
		t.Run(c.name, func(t *testing.T) {
			xs, ys := curvePoints(c.f, 0, c.hi, c.n)
			forCurveCriteria(t, len(c.slopes), func(t *testing.T, k int, crit sigmoidnet.Criterion) {
				p := fitCurve(t, xs, ys, k, crit)
				wantBreaks(t, p, c.breaks, 1e-7)
				if !floats.EqualApprox(p.Slopes(), c.slopes, 1e-7) {
					t.Errorf("slopes %v, want %v", p.Slopes(), c.slopes)
				}
			})
		})
	}
}

func TestFitPiecewiseZigzag(t *testing.T) {
	skipCurveSearchIfShort(t)
	truth := zigzagCurve(t, 8)
	xs, ys := noisyCurvePoints(1, truth.Predict, 10, 5000, 0.3)
	forCurveCriteria(t, 8, func(t *testing.T, k int, c sigmoidnet.Criterion) {
		wantBreaks(t, fitCurve(t, xs, ys, k, c), truth.Breakpoints(), 0.1)
	})
}

func TestFitPiecewiseManySegments(t *testing.T) {
	skipCurveSearchIfShort(t)
	for segments, asked := range map[int]int{20: 0, 70: 70} {
		truth := zigzagCurve(t, segments)
		xs, ys := noisyCurvePoints(2, truth.Predict, 10, 3000, 0.1)
		wantBreaks(t, fitCurve(t, xs, ys, asked, sigmoidnet.MSE{}), truth.Breakpoints(), 1/float64(segments))
	}
}

func TestFitPiecewiseFindsNoBreakInNoise(t *testing.T) {
	for _, c := range []sigmoidnet.Criterion{sigmoidnet.MSE{}, nil, sigmoidnet.Quantile{Q: 0.8}} {
		wrong := 0
		for seed := range curveTrials(10) {
			xs, ys := noisyCurvePoints(seed, func(x float64) float64 { return x }, 10, 30+20*seed, 1)
			if fitCurve(t, xs, ys, 0, c).Segments() != 1 {
				wrong++
			}
		}
		if wrong > 1 {
			t.Errorf("%T: breaks in %d straight lines", c, wrong)
		}
	}
}

func TestFitPiecewiseFindsNoBreakWhereNoiseIsHigh(t *testing.T) {
	for seed := range curveTrials(4) {
		xs, ys := noisyCurvePoints(seed, func(float64) float64 { return 1 }, 10, 200, 0.1)
		for i, x := range xs {
			ys[i] *= max(0, x-7)
		}
		for _, c := range []sigmoidnet.Criterion{nil, sigmoidnet.MSE{}} {
			wantBreaks(t, fitCurve(t, xs, ys, 0, c), []float64{7}, 0.2)
		}
	}
}

func TestFitPiecewiseAcrossAHole(t *testing.T) {
	skipCurveSearchIfShort(t)
	tent := func(x float64) float64 { return min(x, 10-x) }
	for seed, f := range []func(float64) float64{math.Sin, math.Sqrt, tent, math.Cos, math.Floor} {
		xs, ys := noisyCurvePoints(seed, func(float64) float64 { return 0 }, 2, 60, 0.1)
		for i := range xs {
			xs[i] += 8 * math.Floor(xs[i])
			ys[i] += f(xs[i])
		}
		low, high := slices.Min(ys), slices.Max(ys)
		for _, c := range []sigmoidnet.Criterion{nil, sigmoidnet.MSE{}} {
			p := fitCurve(t, xs, ys, 6, c)
			_, gap := curvePoints(p.Predict, 1, 9, 200)
			if margin := (high - low) / 10; slices.Min(gap) < low-margin || slices.Max(gap) > high+margin {
				t.Errorf("case %d, %T: %v to %v in the hole, %v to %v in the data", seed, c, slices.Min(gap), slices.Max(gap), low, high)
			}
		}
	}
}

func TestFitPiecewiseUntidyData(t *testing.T) {
	skipCurveSearchIfShort(t)
	xs, ys := noisyCurvePoints(3, redCurve(t).Predict, 8, 200, 0.1)
	forCurveCriteria(t, 3, func(t *testing.T, k int, c sigmoidnet.Criterion) {
		given := slices.Clone(xs)
		clean := fitCurve(t, xs, ys, k, c)
		wantBreaks(t, clean, []float64{2, 5}, 0.06)
		if !slices.Equal(xs, given) {
			t.Error("xs changed")
		}

		x, y := slices.Clone(xs), slices.Clone(ys)
		slices.Reverse(x)
		slices.Reverse(y)
		wantBreaks(t, fitCurve(t, x, y, k, c), clean.Breakpoints(), 0)
		wantBreaks(t, fitCurve(t, append(x, xs...), append(y, ys...), 3, c), clean.Breakpoints(), 1e-3)

		for _, u := range []struct{ x0, xUnit, y0, yUnit float64 }{{1.7e9, 60, 1e9, 1}, {0, 1e-200, 0, 1e200}} {
			want := clean.Breakpoints()
			floats.AddConst(u.x0, floats.ScaleTo(want, u.xUnit, want))
			floats.AddConst(u.x0, floats.ScaleTo(x, u.xUnit, xs))
			floats.AddConst(u.y0, floats.ScaleTo(y, u.yUnit, ys))
			wantBreaks(t, fitCurve(t, x, y, k, c), want, 1e-3*u.xUnit)
		}

		for i := range xs {
			x[i] = math.Round(2*xs[i]) / 2
			y[i] = ys[i] + redCurve(t).Predict(x[i]) - redCurve(t).Predict(xs[i])
		}
		wantBreaks(t, fitCurve(t, x, y, k, c), []float64{2, 5}, 0.06)
	})
}

func TestFitPiecewiseIgnoresGrossOutliers(t *testing.T) {
	for seed := range curveTrials(3) {
		xs, ys := noisyCurvePoints(seed, redCurve(t).Predict, 8, 200, 0.1)
		size := []float64{20, 1e3, 1e30}[seed%3]
		for i := range 9 {
			ys[i] += size * math.Cos(float64(i*seed))
		}
		ys[floats.MaxIdx(xs)] = size // at an end, one knot would be enough to reach it
		for _, k := range []int{0, 3} {
			p := fitCurve(t, xs, ys, k, nil)
			wantBreaks(t, p, []float64{2, 5}, 0.1)
			if d := curveDistance(p, redCurve(t).Predict); d > 0.2 {
				t.Errorf("seed %d: the fit is %v from the truth", seed, d)
			}
		}
	}
}

func TestFitPiecewiseSpendsNoSegmentsOnStrayRows(t *testing.T) {
	skipCurveSearchIfShort(t)
	xs, ys := noisyCurvePoints(1, redCurve(t).Predict, 8, 300, 0.1)
	for i := range 18 {
		ys[i] += 3
	}
	for _, c := range []sigmoidnet.Criterion{sigmoidnet.MSE{}, sigmoidnet.Quantile{Q: 0.9}} {
		wantBreaks(t, fitCurve(t, xs, ys, 0, c), []float64{2, 5}, 0.5)
	}
}

// curveCriterion is a user's criterion.
type curveCriterion struct{ cost, slope func(float64) float64 }

func (c curveCriterion) Cost(e float64) float64  { return c.cost(e) }
func (c curveCriterion) Slope(e float64) float64 { return c.slope(e) }

func TestFitPiecewiseCancels(t *testing.T) {
	xs, ys := noisyCurvePoints(1, math.Sin, 10, 100, 0.1)
	for _, k := range []int{0, 5} {
		ctx, cancel := context.WithCancel(t.Context())
		calls := 0
		c := curveCriterion{math.Abs, func(e float64) float64 {
			if calls++; calls == 5000 {
				cancel()
			}
			return sigmoidnet.MAE{}.Slope(e)
		}}
		p, err := sigmoidnet.FitPiecewise(ctx, xs, ys, &sigmoidnet.PiecewiseSettings{Segments: k, Criterion: c})
		if p != nil || !errors.Is(err, context.Canceled) || calls > 10_000 {
			t.Errorf("got %v, %v after %d calls", p, err, calls)
		}
		if _, err := sigmoidnet.FitPiecewise(ctx, xs, ys, nil); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v from a context that had ended", err)
		}
		cancel()
	}
}

func TestFitPiecewiseErrors(t *testing.T) {
	type settings = sigmoidnet.PiecewiseSettings
	xs, ys := []float64{0, 1, 1, 2, 3}, []float64{0, 1, 3, 2, 7}
	nan := func(float64) float64 { return math.NaN() }
	for _, c := range []struct {
		xs, ys []float64
		s      settings
		want   string
	}{
		{nil, nil, settings{}, "at least 2"},
		{xs, ys[1:], settings{}, "5 values"},
		{xs, []float64{0, 0, 0, math.NaN(), 0}, settings{}, "ys is NaN at row 3"},
		{xs[1:3], ys[1:3], settings{}, "2 distinct"},
		{xs, ys, settings{Segments: 4}, "5 distinct"},
		{xs, ys, settings{Segments: -1}, "-1 segments"},
		{xs, ys, settings{Segments: math.MaxInt}, "1 to 1000"},
		{[]float64{-1e308, 1e308}, ys[:2], settings{}, "overflows"},
		{xs, ys, settings{Criterion: sigmoidnet.Quantile{Q: 2}}, "Quantile.Q"},
		{xs, ys, settings{Criterion: curveCriterion{nan, math.Tanh}}, "criterion"},
		{xs, ys, settings{Criterion: curveCriterion{math.Abs, nan}}, "criterion"},
	} {
		_, err := sigmoidnet.FitPiecewise(t.Context(), c.xs, c.ys, &c.s)
		wantCurveError(t, err, c.want)
	}
}

// Few points, ties and wildly uneven gaps must still give a curve, and one that
// is no worse than a constant.
func TestFitPiecewiseDegenerateData(t *testing.T) {
	rnd := rand.New(rand.NewPCG(4, 4))
	for trial := range curveTrials(40) {
		xs, ys := []float64{0, 1}, []float64{0, 0}
		for range rnd.IntN(20) {
			xs = append(xs, float64(rnd.IntN(5))*math.Pow(10, float64(trial%4*(rnd.IntN(7)-3))))
			ys = append(ys, float64(rnd.IntN(3)))
		}
		c := []sigmoidnet.Criterion{sigmoidnet.MAE{}, sigmoidnet.MSE{}, sigmoidnet.Huber{}}[trial%3]
		k := rnd.IntN(min(5, len(slices.Compact(slices.Sorted(slices.Values(xs))))))
		got := curveCost(fitCurve(t, xs, ys, k, c).Predict, xs, ys, c)
		if flat := curveCost(func(float64) float64 { return 1 }, xs, ys, c); !(got <= flat*(1+1e-4)) {
			t.Errorf("%T, %d segments on %v, %v: cost %v, but a constant's is %v", c, k, xs, ys, got, flat)
		}
	}
}
