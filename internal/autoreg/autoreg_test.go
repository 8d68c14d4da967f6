package autoreg

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// radius returns the size of the filter's largest root, from its companion matrix.
func radius(t *testing.T, f Filter) (largest float64) {
	n := slices.Max(f.Lags)
	a := mat.NewDense(n, n, nil)
	for k, lag := range f.Lags {
		a.Set(0, lag-1, f.Weights[k])
	}
	for i := 1; i < n; i++ {
		a.Set(i, i-1, 1)
	}
	var e mat.Eigen
	if !e.Factorize(a, mat.EigenNone) {
		t.Fatal("no eigenvalues")
	}
	for _, root := range e.Values(nil) {
		largest = max(largest, cmplx.Abs(root))
	}
	return largest
}

func TestStabilizedMovesOnlyExplosiveRoots(t *testing.T) {
	rnd := rand.New(rand.NewPCG(1, 1))
	for trial := range 100 {
		f, differenced := Filter{Lags: []int{1, 2, 3, 7}}, trial%2 == 0
		for range f.Lags {
			f.Weights = append(f.Weights, rnd.NormFloat64()/2)
		}
		if differenced {
			f.Weights[0] += 1 - floats.Sum(f.Weights)
		}
		s, same := f.stabilized(differenced)
		before, after := radius(t, f), radius(t, s)
		if same != (before < 1.00001) || after > 1.00001 || !same && after < 0.9 || differenced && math.Abs(floats.Sum(s.Weights)-1) > 1e-12 {
			t.Fatalf("%v, of radius %v, became %v, of radius %v", f, before, s, after)
		}
	}
}

func TestFindSeason(t *testing.T) {
	rnd := rand.New(rand.NewPCG(1, 1))
	wave := func(t, period int) float64 { return math.Sin(2 * math.Pi * float64(t) / float64(period)) }
	for name, c := range map[string]struct {
		n, want int
		y       func(t int) float64
	}{
		"three years of months": {38, 12, func(t int) float64 { return float64(t) + 8*wave(t, 12) + 4*wave(t, 3) }},
		"a weak week":           {400, 7, func(t int) float64 { return float64(t % 7 / 5) }},
		"days within weeks":     {1200, 24, func(t int) float64 { return 5 * wave(t, 24) * float64(2-t/24%7/5) }},
		"weeks within years":    {1500, 7, func(t int) float64 { return 10*wave(t, 365) + 2*float64(t%7/5) }},
		"a smooth year":         {1500, 365, func(t int) float64 { return 2 * wave(t, 365) }},
		"no calendar's season":  {300, 17, func(t int) float64 { return 3 * float64(t%17/16) }},
	} {
		y := make([]float64, c.n)
		for t := range y {
			y[t] = c.y(t) + rnd.NormFloat64()
		}
		if got := findSeason(y); got != c.want {
			t.Errorf("%s: found %d, want %d", name, got, c.want)
		}
	}

	var found int
	for trial := range 100 {
		y := make([]float64, 150)
		for t := 1; t < len(y); t++ {
			y[t] = float64(trial%2)*y[t-1] + rnd.NormFloat64()
		}
		found += min(findSeason(y), 1)
	}
	if found > 4 {
		t.Errorf("%d of 100 noises and random walks have a season", found)
	}
}

func TestFillFollowsTheTrendAndTheSeason(t *testing.T) {
	nan := math.NaN()
	if got := fill([]float64{nan, 1, nan, nan, 7, nan}, 1); !slices.Equal(got, []float64{1, 1, 3, 5, 7, 7}) {
		t.Errorf("with no season: %v", got)
	}
	if got := fill([]float64{0, 11, 2, 13, nan, nan, nan, 17}, 2); !slices.Equal(got[4:], []float64{4, 15, 6, 17}) {
		t.Errorf("with a season of 2: %v", got)
	}
}
