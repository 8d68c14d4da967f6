// Package kernel does the arithmetic of y = bias + cᵀσ(b + Wx), of its gradient
// and of the updates.
//
// It has three layers. An Evaluator cuts the rows into parts, which it may give
// to several goroutines. A worker takes a part through the forward and backward
// passes a block at a time, so that the activations never leave the cache. Each
// pass is a few primitives, such as a matrix product, and only those exist more
// than once: in portable Go, which is the specification, and in the assembly
// that the program in _asm generates for AVX2 and AVX-512.
package kernel

import "unsafe"

//go:generate go run -C _asm . -out ../kernel_amd64.s -stubs ../stubs_amd64.go -pkg kernel

// ISA names one implementation of the primitives.
type ISA int

// The implementations. A processor that runs one runs all before it.
const (
	Portable ISA = iota
	AVX2
	AVX512
)

// String returns the implementation's name.
func (i ISA) String() string { return [...]string{"portable", "avx2", "avx512"}[i] }

var active = Best()

// Use makes all calls use isa until restore is called. It is for tests and
// benchmarks, which must see to it that nothing else is running.
func Use(isa ISA) (restore func()) {
	old := active
	active = isa
	return func() { active = old }
}

// Float is a precision that the kernels work in.
type Float interface{ float32 | float64 }

func sizeOf[T Float]() int { return int(unsafe.Sizeof(T(0))) }

// lanes returns how many values of type T fill a vector.
func lanes[T Float]() int {
	if active == Portable {
		return 1
	}
	return 16 << (active & 3) / sizeOf[T]()
}

// Activation is σ, numbered as in the root package.
type Activation int

// The activations.
const (
	Sigmoid Activation = iota
	HardSigmoid
	ReLU
	Identity
)

// Below a floor, the sigmoid is exactly 0. Predictions keep every normal number.
// Gradients stop sooner, because their products would be denormal, which some
// processors take a hundred times as long over.
const (
	predictFloor    = -708
	gradientFloor   = -200
	gradientFloor32 = -30
)

// Net is the shape of a model. Its θ holds W with a row of Hidden values for
// each input, then b, c and the bias. So b is one more row of W, which belongs
// to an input that is always 1.
type Net struct {
	Inputs, Hidden int
	Act            Activation
}

// Len returns the length of θ.
func (n Net) Len() int { return (n.Inputs+2)*n.Hidden + 1 }

// Predict returns y for the row x, straight from θ.
func (n Net) Predict(theta, x []float64) float64 {
	var buf []float64
	switch { // Each is on the stack, but zeroing a long one would take as long as all the rest.
	case n.Hidden <= 64:
		buf = make([]float64, 64)
	case n.Hidden <= 192:
		buf = make([]float64, 192)
	default:
		buf = make([]float64, 512)
	}
	b, c := theta[n.Inputs*n.Hidden:], theta[(n.Inputs+1)*n.Hidden:]
	y := [1]float64{c[n.Hidden]}
	for i := 0; i < n.Hidden; i += len(buf) {
		h := copy(buf, b[i:n.Hidden])
		mul(buf, 0, x, 0, 1, theta[i:], n.Hidden, 1, h, n.Inputs, true)
		activate(n.Act, buf[:roundUp(h, lanes[float64]())], predictFloor)
		dot(y[:], 0, buf, 0, c[i:], 0, 1, 1, h, true)
	}
	return y[0]
}

// Criterion is a cost of residuals. Unless it is Custom, it has the form
//
//	t = clamp(gain²·e, lo, hi)
//	cost = scale·t·(e − half·t)
//	slope = scale·t
type Criterion struct {
	Custom interface {
		Cost(e float64) float64
		Slope(e float64) float64
	}
	gain, lo, hi, half, scale float64
}

// Pinball returns the criterion whose slope is lo below zero and hi above.
func Pinball(lo, hi float64) Criterion {
	return Criterion{gain: 1e300, lo: lo, hi: hi, scale: 1}
}

// Quadratic returns scale times Huber's criterion. Delta may be infinite.
func Quadratic(scale, delta float64) Criterion {
	return Criterion{gain: 1, lo: -delta, hi: delta, half: 0.5, scale: scale}
}

// roundUp returns the least multiple of m, a power of two, that is at least n.
func roundUp(n, m int) int { return (n + m - 1) &^ (m - 1) }
