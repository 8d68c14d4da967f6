package sigmoidnet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet/internal/kernel"
)

const (
	badActivation = "sigmoidnet: unknown activation"
	badDims       = "sigmoidnet: the numbers of inputs and units must be positive, and θ must fit in memory"
)

// DataError reports a value that cannot be used: NaN, an infinity or a negative weight.
type DataError struct {
	Name   string // The argument that holds it, such as "x" or "weights".
	Row    int    // Counted from 0.
	Column int    // Counted from 0, or -1 if the argument is a slice.
	Value  float64
}

// Error says what the value is and where.
func (e *DataError) Error() string {
	if e.Column < 0 {
		return fmt.Sprintf("sigmoidnet: %s is %v at row %d", e.Name, e.Value, e.Row)
	}
	return fmt.Sprintf("sigmoidnet: %s is %v at row %d, column %d", e.Name, e.Value, e.Row, e.Column)
}

// checkData checks the shapes and the values of a data set. Weights may be nil.
func checkData(x mat.Matrix, y, weights []float64) error {
	if err := checkShapes(x, y, weights); err != nil {
		return err
	}
	return cmp.Or(checkMatrix(x), checkFinite("y", y), checkWeights(weights))
}

func checkShapes(x mat.Matrix, y, weights []float64) error {
	if t, ok := x.(mat.Untransposer); isNil(x) || ok && isNil(t.Untranspose()) {
		return errors.New("sigmoidnet: x is nil, so it has no rows")
	}
	switch rows, cols := x.Dims(); {
	case rows < 1:
		return errors.New("sigmoidnet: x has no rows")
	case cols < 1:
		return errors.New("sigmoidnet: x has no columns")
	case len(y) != rows:
		return fmt.Errorf("sigmoidnet: x has %d rows but y has %d values", rows, len(y))
	case weights != nil && len(weights) != rows:
		return fmt.Errorf("sigmoidnet: x has %d rows but there are %d weights", rows, len(weights))
	}
	return nil
}

func checkMatrix(x mat.Matrix) error {
	if i, j := kernel.View(x).FindNonFinite(); i >= 0 {
		return &DataError{Name: "x", Row: i, Column: j, Value: x.At(i, j)}
	}
	return nil
}

func checkFinite(name string, v []float64) error {
	if i := kernel.FindNonFinite(v); i >= 0 {
		return &DataError{Name: name, Row: i, Column: -1, Value: v[i]}
	}
	return nil
}

func checkWeights(weights []float64) error {
	var sum float64
	for i, w := range weights {
		if w < 0 || !finite(w) {
			return &DataError{Name: "weights", Row: i, Column: -1, Value: w}
		}
		sum += w
	}
	switch {
	case weights != nil && sum == 0:
		return errors.New("sigmoidnet: the weights are all zero")
	case math.IsInf(sum, 0):
		return errors.New("sigmoidnet: the sum of the weights overflows")
	}
	return nil
}

// checkModel checks that m came from NewModel and has a finite θ.
func checkModel(m *Model) error {
	if m == nil || m.theta == nil {
		return errors.New("sigmoidnet: the model is nil or empty")
	}
	if i := kernel.FindNonFinite(m.theta); i >= 0 {
		return fmt.Errorf("sigmoidnet: the model's θ[%d] is %v", i, m.theta[i])
	}
	return nil
}

// checkWidth checks that x has a column for each of m's inputs.
func checkWidth(m *Model, x mat.Matrix) error {
	if _, cols := x.Dims(); cols != m.inputs {
		return fmt.Errorf("sigmoidnet: x has %d columns but the model has %d inputs", cols, m.inputs)
	}
	return nil
}

func checkNonNegative[T int | float64](name string, v T) error {
	if v < 0 || !finite(float64(v)) {
		return fmt.Errorf("sigmoidnet: %s is %v; it must be finite and not negative", name, v)
	}
	return nil
}

func checkFraction(name string, v float64) error {
	if !(0 <= v && v < 1) {
		return fmt.Errorf("sigmoidnet: %s is %v; it must be at least 0 and below 1", name, v)
	}
	return nil
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// isNil reports whether v is nil or holds a nil pointer or function.
func isNil(v any) bool {
	r := reflect.ValueOf(v)
	return v == nil || (r.Kind() == reflect.Pointer || r.Kind() == reflect.Func) && r.IsNil()
}

// mustLen panics unless the argument called name has the right length.
func mustLen(name string, got, want int) {
	if got != want {
		panicLen(name, got, want)
	}
}

// panicLen stands apart so that mustLen is inlined.
//
//go:noinline
func panicLen(name string, got, want int) {
	panic(fmt.Sprintf("sigmoidnet: %s has length %d, want %d", name, got, want))
}

// sized returns s, which must have length n, or a new slice if s is nil.
func sized(name string, s []float64, n int) []float64 {
	if s == nil {
		return make([]float64, n)
	}
	mustLen(name, len(s), n)
	return s
}

// orDefault is cmp.Or for two values, cheap enough for an inner loop.
func orDefault(v, def float64) float64 {
	if v == 0 {
		return def
	}
	return v
}

// sourceOrFixed returns src, or a source with a fixed seed if it is nil.
func sourceOrFixed(src rand.Source) rand.Source {
	if isNil(src) {
		return rand.NewPCG(1, 2)
	}
	return src
}
