package sigmoidnet_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/x/sigmoidnet"
)

func curveCost(f func(float64) float64, xs, ys []float64, c sigmoidnet.Criterion) (cost float64) {
	for i, x := range xs {
		cost += c.Cost(ys[i] - f(x))
	}
	return cost
}

// hingeCurve returns the least-squares curve with the given breaks, found by QR,
// or nil if there is no single one.
func hingeCurve(xs, ys, breaks []float64) func(float64) float64 {
	basis := func(x float64) []float64 {
		row := []float64{1, x}
		for _, b := range breaks {
			row = append(row, max(x-b, 0))
		}
		return row
	}
	a := mat.NewDense(len(xs), 2+len(breaks), nil)
	for i, x := range xs {
		a.SetRow(i, basis(x))
	}
	var beta mat.VecDense
	if beta.SolveVec(a, mat.NewVecDense(len(ys), ys)) != nil {
		return nil
	}
	return func(x float64) float64 { return floats.Dot(basis(x), beta.RawVector().Data) }
}

func TestFitPiecewiseBeatsEveryPairOfBreaks(t *testing.T) {
	skipCurveSearchIfShort(t)
	for seed := range 3 {
		xs, ys := noisyCurvePoints(seed, math.Sin, float64(2+2*seed), 30, 0.3)
		grid := append(floats.Span(make([]float64, 50), slices.Min(xs), slices.Max(xs)), xs...)
		got := curveCost(fitCurve(t, xs, ys, 3, sigmoidnet.MSE{}).Predict, xs, ys, sigmoidnet.MSE{})
		for _, pair := range combin.Combinations(len(grid), 2) {
			breaks := []float64{grid[pair[0]], grid[pair[1]]}
			if f := hingeCurve(xs, ys, breaks); f != nil && curveCost(f, xs, ys, sigmoidnet.MSE{}) < got*(1-1e-9) {
				t.Fatalf("seed %d: breaks %v do better than %v", seed, breaks, got)
			}
		}
	}
}

// Under a pinball loss, the best curve of two segments either has its break on
// a point and passes through three, or is two lines that each pass through two.
func TestFitPiecewiseFindsTheExactQuantileOptimum(t *testing.T) {
	skipCurveSearchIfShort(t)
	for seed := range 3 {
		c := []sigmoidnet.Criterion{sigmoidnet.MAE{}, sigmoidnet.Quantile{Q: 0.8}, sigmoidnet.Quantile{Q: 0.1}}[seed%3]
		xs, ys := noisyCurvePoints(seed, math.Sin, 4, 15, 0.3)
		best := math.Inf(1)
		try := func(p []int, b float64) {
			f := hingeCurve([]float64{xs[p[0]], xs[p[1]], xs[p[2]]}, []float64{ys[p[0]], ys[p[1]], ys[p[2]]}, []float64{b})
			if f != nil {
				best = min(best, curveCost(f, xs, ys, c))
			}
		}
		for _, p := range combin.Combinations(len(xs), 3) {
			for _, b := range xs {
				try(p, b)
			}
		}
		for _, p := range combin.Combinations(len(xs), 4) {
			slices.SortFunc(p, func(a, b int) int { return cmp.Compare(xs[a], xs[b]) })
			s, u := (ys[p[1]]-ys[p[0]])/(xs[p[1]]-xs[p[0]]), (ys[p[3]]-ys[p[2]])/(xs[p[3]]-xs[p[2]])
			try(p, (ys[p[2]]-ys[p[0]]+s*xs[p[0]]-u*xs[p[2]])/(s-u))
		}
		if got := curveCost(fitCurve(t, xs, ys, 2, c).Predict, xs, ys, c); math.Abs(got/best-1) > 1e-4 {
			t.Errorf("seed %d, %v: cost %v, want %v", seed, c, got, best)
		}
	}
}

func TestFitPiecewiseMinimisesAnyCriterion(t *testing.T) {
	skipCurveSearchIfShort(t)
	for name, c := range map[string]sigmoidnet.Criterion{
		"MAE":      sigmoidnet.MAE{},
		"Huber":    sigmoidnet.Huber{Delta: 0.2},
		"Quantile": sigmoidnet.Quantile{Q: 0.95},
		"fourth power": curveCriterion{
			func(e float64) float64 { return e * e * e * e },
			func(e float64) float64 { return 4 * e * e * e },
		},
		"linex": curveCriterion{
			func(e float64) float64 { return math.Exp(2*e) - 2*e - 1 },
			func(e float64) float64 { return 2 * (math.Exp(2*e) - 1) },
		},
		"dead zone": curveCriterion{
			func(e float64) float64 { return max(math.Abs(e)-0.3, 0) },
			func(e float64) float64 { return math.Copysign(min(math.Floor(math.Abs(e)/0.3), 1), e) },
		},
		"Cauchy": curveCriterion{
			func(e float64) float64 { return math.Log1p(4 * e * e) },
			func(e float64) float64 { return 8 * e / (1 + 4*e*e) },
		},
	} {
		for seed := range 2 {
			xs, ys := noisyCurvePoints(len(name)+seed, redCurve(t).Predict, 8, 60, 0.5)
			kx, ky := fitCurve(t, xs, ys, 3, c).Knots()
			cost := func(v []float64) float64 {
				p, err := sigmoidnet.NewPiecewiseLinear([]float64{kx[0], v[0], v[1], kx[3]}, v[2:])
				if err != nil {
					return math.MaxFloat64
				}
				return curveCost(p.Predict, xs, ys, c)
			}
			fitted := slices.Concat(kx[1:3], ky)
			rnd := rand.New(rand.NewPCG(6, 6))
			for restart := range 6 {
				start := slices.Clone(fitted)
				for i := range start {
					start[i] += 0.1 * float64(restart) * rnd.NormFloat64()
				}
				r, err := optimize.Minimize(optimize.Problem{Func: cost}, start, &optimize.Settings{FuncEvaluations: 1000}, &optimize.NelderMead{})
				if err != nil {
					t.Fatal(err)
				}
				if got := cost(fitted); r.F < got*(1-1e-3) {
					t.Errorf("%s, seed %d: cost %v, but Nelder–Mead found %v", name, seed, got, r.F)
					break
				}
			}
		}
	}
}
