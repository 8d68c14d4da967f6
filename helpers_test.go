package sigmoidnet_test

import (
	"math"
	"runtime"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
	"github.com/x/sigmoidnet/internal/kernel"
)

var (
	allActivations = []sigmoidnet.Activation{sigmoidnet.Sigmoid, sigmoidnet.HardSigmoid, sigmoidnet.ReLU, sigmoidnet.Identity}
	allCriteria    = []sigmoidnet.Criterion{
		sigmoidnet.MAE{}, sigmoidnet.MSE{}, sigmoidnet.Huber{Delta: 0.7}, sigmoidnet.Quantile{Q: 0.8}, logCosh{},
	}
)

// logCosh is a criterion that the kernels do not know.
type logCosh struct{}

func (logCosh) Cost(e float64) float64 {
	return math.Abs(e) + math.Log1p(math.Exp(-2*math.Abs(e))) - math.Ln2
}
func (logCosh) Slope(e float64) float64 { return math.Tanh(e) }

// eachKernel runs f once on each kernel. Such a test must not be parallel.
func eachKernel(t *testing.T, f func(t *testing.T)) {
	for isa := kernel.Portable; isa <= kernel.AVX512; isa++ {
		t.Run(isa.String(), func(t *testing.T) {
			if isa > kernel.Best() {
				t.Skip("not in this build or on this processor")
			}
			defer kernel.Use(isa)()
			f(t)
		})
	}
}

// strided returns a copy of x that is a slice of a wider matrix of NaNs.
func strided(x mat.Matrix) mat.Matrix {
	rows, cols := x.Dims()
	all := mat.NewDense(rows+1, cols+3, nil)
	all.Apply(func(_, _ int, _ float64) float64 { return math.NaN() }, all)
	part := all.Slice(1, rows+1, 1, cols+1).(*mat.Dense)
	part.Copy(x)
	return part
}

// wantClose fails unless got is within tol of want, relative to values above 1.
func wantClose(t *testing.T, what string, got, want []float64, tol float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has length %d, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tol*max(1, math.Abs(want[i]))) {
			t.Fatalf("%s[%d] = %v, want %v", what, i, got[i], want[i])
		}
	}
}

func mustTrain(t *testing.T, l *sigmoidnet.Loss, opt sigmoidnet.Optimizer, s *sigmoidnet.TrainSettings) *sigmoidnet.Result {
	t.Helper()
	r, err := sigmoidnet.Train(t.Context(), l, opt, s)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// wantNoNewGoroutines gives those that have signalled their end a moment to reach it.
func wantNoNewGoroutines(t *testing.T, before int) {
	t.Helper()
	for range 1000 {
		if runtime.NumGoroutine() <= before {
			return
		}
		time.Sleep(time.Millisecond)
	}
	t.Errorf("%d goroutines are left, from %d", runtime.NumGoroutine(), before)
}
