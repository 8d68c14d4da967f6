package sigmoidnet_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/x/sigmoidnet"
)

// Each table is of a kind that defeats a network with fixed settings.
func TestFitAwkwardTables(t *testing.T) {
	needsFullFit(t)
	cases := []struct {
		name         string
		rows, cols   int
		noise, limit float64
		// F returns the target, and may first change the row.
		f func(x []float64) float64
	}{
		{"an exact line", 100, 3, 0, 1e-6, func(x []float64) float64 { return 5 + x[0] - 3*x[2] }},
		{"a small noisy line", 60, 10, 2, 1, func(x []float64) float64 { return x[0] + x[1] + x[2]/2 - x[3]/2 }},
		{"mostly idle columns", 400, 100, 0.2, 0.3, saddle},
		{"more columns than rows", 80, 200, 0.3, 1, func(x []float64) float64 { return 3*x[0] - 2*x[150] }},
		{"the gap between near twins", 400, 3, 0.1, 0.1, func(x []float64) float64 {
			gap := x[1]
			x[1] = x[0] + gap/100
			return math.Sin(x[0]) + math.Abs(gap)
		}},
		{"skewed columns", 400, 2, 0.1, 0.15, func(x []float64) float64 {
			y := x[0] + math.Sin(2*x[1])
			x[0], x[1] = math.Exp(2*x[0]), math.Exp(2*x[1])
			return y
		}},
	}
	for _, c := range cases[:fitRuns(len(cases))] {
		x, y := fitSample(1, c.rows, c.cols, c.noise, c.f)
		m, r := mustFit(t, x, y, &sigmoidnet.FitSettings{Criterion: sigmoidnet.MSE{}, Effort: 0.3})
		if mae := trueMAE(m, c.f); !(mae < c.limit) {
			t.Errorf("%s: MAE %.3g, want under %g\n%v", c.name, mae, c.limit, r)
		}
	}
}

func TestFitMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("needs many rows")
	}
	x, y := fitSample(1, 1_000_000, 3, 0.5, saddle)
	for _, s := range []sigmoidnet.FitSettings{{Effort: 0.01}, {Effort: 0.01, Ordered: true}} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, r := mustFit(t, x, y, &s)
		runtime.ReadMemStats(&after)
		if times := float64(after.TotalAlloc-before.TotalAlloc) / (1_000_000 * 4 * 8); times > 2 {
			t.Errorf("Ordered %t: allocated %.1f times the data's size, want at most 2", s.Ordered, times)
		}
		if first := r.HeldOut[0]; s.Ordered && (first < 800_000 || first > 801_000) {
			t.Errorf("the scored rows begin at %d, want a sample of the last fifth", first)
		}
	}
}

func BenchmarkFit(b *testing.B) {
	f := func(x []float64) float64 { return math.Sin(2*x[0]) + x[0]*x[1%len(x)] }
	for _, size := range [][2]int{{400, 1}, {1000, 8}, {10_000, 8}, {100_000, 8}, {1_000_000, 8}, {1000, 100}, {1000, 1000}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			x, y := fitSample(1, size[0], size[1], 0.5, f)
			b.ReportAllocs()
			var m *sigmoidnet.Model
			for b.Loop() {
				m, _ = mustFit(b, x, y, nil)
			}
			b.ReportMetric(trueMAE(m, f), "MAE")
		})
	}
}
