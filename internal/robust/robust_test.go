package robust

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestQuantileAgreesWithSorting(t *testing.T) {
	rnd := rand.New(rand.NewPCG(1, 1))
	for n := 1; n < 300; n++ {
		v, levels, q := make([]float64, n), 1+rnd.IntN(2*n), rnd.Float64()
		for i := range v {
			v[i] = float64(rnd.IntN(levels))
		}
		want := slices.Sorted(slices.Values(v))[int(q*float64(n))]
		if got := Quantile(v, q); got != want {
			t.Fatalf("quantile %v of %d values is %v, want %v", q, n, got, want)
		}
	}
}
