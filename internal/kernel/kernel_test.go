package kernel

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

// eachISA runs f once for each implementation that this machine has.
func eachISA(t *testing.T, f func(t *testing.T)) {
	for isa := Portable; isa <= AVX512; isa++ {
		t.Run(isa.String(), func(t *testing.T) {
			if isa > Best() {
				t.Skip("not in this build or on this processor")
			}
			defer Use(isa)()
			f(t)
		})
	}
}

// arena hands out random slices that lie against an unmapped page where the
// system allows, so that a stray read faults, and between guard values, so that
// a stray write shows.
type arena[T Float] struct {
	t     *testing.T
	rnd   *rand.Rand
	pages []*fenced
	used  [][2][]T // Each slice's guards.
}

const guard = -12345.5

// fenced is a whole number of pages on any system.
type fenced [8192]float64

func view[T Float](f *fenced) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(f)), 8*len(f)/sizeOf[T]())
}

func (a *arena[T]) random(n int) []T {
	if len(a.used) == len(a.pages) {
		a.pages = append(a.pages, newFenced(a.t))
	}
	all := view[T](a.pages[len(a.used)])
	lo := a.rnd.IntN(2) * (len(all) - n)
	guards := [2][]T{all[max(lo-32, 0):lo], all[lo+n : min(lo+n+32, len(all))]}
	for _, g := range guards {
		for i := range g {
			g[i] = guard
		}
	}
	a.used = append(a.used, guards)
	s := all[lo : lo+n : lo+n]
	for i := range s {
		s[i] = T(a.rnd.NormFloat64())
	}
	return s
}

// check compares got with want, checks the guards, and frees the slices.
func (a *arena[T]) check(name string, got, want []T) {
	a.t.Helper()
	tol := 1e-13
	if sizeOf[T]() == 4 {
		tol = 2e-5
	}
	for i := range want {
		if g, w := float64(got[i]), float64(want[i]); !(math.Abs(g-w) <= tol*max(1, math.Abs(w))) {
			a.t.Fatalf("%s: element %d is %v, want %v", name, i, g, w)
		}
	}
	for _, guards := range a.used {
		if slices.ContainsFunc(slices.Concat(guards[:]...), func(v T) bool { return v != guard }) {
			a.t.Fatalf("%s wrote outside a slice", name)
		}
	}
	a.used = a.used[:0]
}

// A single row against a large matrix takes a path of its own.
func TestLongRow(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		t.Run("float64", testLongRow[float64])
		t.Run("float32", testLongRow[float32])
	})
}

func testLongRow[T Float](t *testing.T) {
	mem := &arena[T]{t: t, rnd: rand.New(rand.NewPCG(4, 4))}
	for n := 250; n < 290; n++ {
		k, add := 300+n%3, n%2 == 0
		c, a, b := mem.random(n), mem.random(2*k), mem.random(n+k-1) // The rows of b overlap.
		addScaledGo(a, -0.9, a)
		want := slices.Clone(c)
		mulGo(want, 0, a, 0, 2, b, 1, 1, n, k, add)
		mul(c, 0, a, 0, 2, b, 1, 1, n, k, add)
		mem.check(fmt.Sprintf("mul(n=%d)", n), c, want)
	}
}

func TestPrimitives(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		t.Run("float64", testPrimitives[float64])
		t.Run("float32", testPrimitives[float32])
	})
}

func testPrimitives[T Float](t *testing.T) {
	mem := &arena[T]{t: t, rnd: rand.New(rand.NewPCG(1, 1))}
	wide := &arena[float64]{t: t, rnd: mem.rnd}
	trials := 3000
	if testing.Short() {
		trials = 100
	}
	for range trials {
		rnd := mem.rnd
		m, n, k := 1+rnd.IntN(20), 1+rnd.IntN(1+rnd.IntN(140)), 1+rnd.IntN(11)
		ld, add, act := n+rnd.IntN(3), rnd.IntN(2) == 0, Activation(rnd.IntN(4))
		shape := fmt.Sprintf("(m=%d n=%d k=%d ld=%d add=%v act=%d)", m, n, k, ld, add, act)

		ai, ap := k, 1
		if rnd.IntN(2) == 0 {
			ai, ap = 1, m
		}
		c, a, b := mem.random((m-1)*ld+n), mem.random(m*k), mem.random((k-1)*ld+n)
		want := slices.Clone(c)
		for i := range m {
			for j := range n {
				if !add {
					want[i*ld+j] = 0
				}
				for p := range k {
					want[i*ld+j] += a[i*ai+p*ap] * b[p*ld+j]
				}
			}
		}
		mul(c, ld, a, ai, ap, b, ld, m, n, k, add)
		mem.check("mul"+shape, c, want)

		c, a, b = mem.random(k*m), mem.random(k*n), mem.random((m-1)*ld+n)
		want = slices.Clone(c)
		for i := range k {
			for j := range m {
				if !add {
					want[i*m+j] = 0
				}
				for p := range n {
					want[i*m+j] += a[i*n+p] * b[j*ld+p]
				}
			}
		}
		dot(c, m, a, n, b, ld, k, m, n, add)
		mem.check("dot"+shape, c, want)

		padded := roundUp(n, lanes[T]())
		a = mem.random(padded)
		addScaledGo(a, 3, a)
		want = slices.Clone(a)
		activateGo(act, want, -8)
		activate(act, a, -8)
		mem.check("activate"+shape, a, want)

		a, u, v := mem.random(m*padded), mem.random(m), mem.random(n)
		activateGo(act, a, -8)
		want = slices.Clone(a)
		chainGo(act, want, padded, u, v)
		chain(act, a, padded, u, v)
		for i := range m {
			copy(want[i*padded+n:(i+1)*padded], a[i*padded+n:]) // The padding may hold anything.
		}
		mem.check("chain"+shape, a, want)

		p, y, w := mem.random(n), mem.random(n), mem.random(n)
		cs := []costs[T]{{0.2, 1e30, -0.3, 0.7, 0, -0.1}, {-3, 1, -0.5, 0.5, 0.5, 2}}[rnd.IntN(2)]
		want = slices.Clone(p)
		wantCost, wantSlope := residualsGo(want, y, w, &cs)
		cost, slope := residuals(p, y, w, &cs)
		mem.check("residuals"+shape, append(p, cost, slope), append(want, wantCost, wantSlope))

		var rows []int
		if add {
			rows = rnd.Perm(m)
		}
		c, src := mem.random((m-1)*ld+n), wide.random(m*n)
		want = slices.Clone(c)
		gatherGo(want, ld, src, n, rows, m, n)
		gather(c, ld, src, n, rows, m, n)
		back := slices.Clone(src)
		gatherGo(back, n, c, ld, nil, m, n)
		gather(src, n, c, ld, nil, m, n)
		mem.check("gather"+shape, c, want)
		wide.check("gather back"+shape, src, back)

		c, a = mem.random((m-1)*ld+n), mem.random(m*n)
		want = slices.Clone(c)
		gatherGo(want, ld, a, n, rows, m, n)
		gather(c, ld, a, n, rows, m, n)
		mem.check("gather alike"+shape, c, want)

		c, a = mem.random(n), mem.random(n)
		want = slices.Clone(c)
		addScaledGo(want, -0.3, a)
		addScaled(c, -0.3, a)
		mem.check("addScaled"+shape, c, want)

		ldd, ldb := rnd.IntN(2)*ld, rnd.IntN(2)*n
		dst, left, right := wide.random((m-1)*ldd+n), wide.random(m*n), wide.random((m-1)*ldb+n)
		back = slices.Clone(dst)
		addProductsGo(back, ldd, -0.3, left, n, right, ldb, m, n)
		addProducts(dst, ldd, -0.3, left, n, right, ldb, m, n)
		wide.check("addProducts"+shape, dst, back)

		c, src, rows = mem.random((n-1)*(m+1)+m), wide.random((m-1)*ld+n), rnd.Perm(m)
		want = slices.Clone(c)
		gatherTGo(want, m+1, src, ld, rows, n)
		gatherT(c, m+1, src, ld, rows, n)
		mem.check("gatherT"+shape, c, want)
		wide.check("gatherT"+shape, nil, nil)
	}
}

// exactSigmoid sums the series of e^(−r/1024) in 200 bits, and squares it ten times.
func exactSigmoid(r float64) float64 {
	number := func(x float64) *big.Float { return new(big.Float).SetPrec(200).SetFloat64(x) }
	x, term, exp := number(-r/1024), number(1), number(1)
	for k := 1.0; k < 40; k++ {
		exp.Add(exp, term.Quo(term.Mul(term, x), number(k)))
	}
	for range 10 {
		exp.Mul(exp, exp)
	}
	y, _ := exp.Quo(number(1), exp.Add(exp, number(1))).Float64()
	return y
}

func TestSigmoidAccuracy(t *testing.T) {
	rnd := rand.New(rand.NewPCG(3, 3))
	rs, want := make([]float64, 1024), make([]float64, 1024)
	for i := range rs {
		rs[i] = []float64{8*rnd.Float64() - 4, 80*rnd.Float64() - 40, -708 * rnd.Float64()}[i%3]
		want[i] = exactSigmoid(rs[i])
	}
	eachISA(t, func(t *testing.T) {
		got := slices.Clone(rs)
		activate(Sigmoid, got, predictFloor)
		for i, r := range rs {
			// The second term is less than what rounding r itself does.
			if err := math.Abs(got[i]/want[i] - 1); !(err <= 1.5e-15+4e-17*math.Abs(r)) {
				t.Errorf("σ(%v) has a relative error of %.2g", r, err)
			}
		}
	})
}

func TestActivationLimits(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		testActivationLimits[float64](t, predictFloor, 1e300)
		testActivationLimits[float32](t, gradientFloor32, 1e30)
	})
}

func testActivationLimits[T Float](t *testing.T, floor, huge T) {
	inf, nan := T(math.Inf(1)), T(math.NaN())
	for _, act := range []Activation{Sigmoid, HardSigmoid} {
		for _, c := range [][2]T{{-inf, 0}, {-huge, 0}, {-1000, 0}, {0, 0.5}, {45, 1}, {1000, 1}, {huge, 1}, {inf, 1}, {nan, nan}} {
			a := slices.Repeat(c[:1], 80) // Enough to take every path.
			activate(act, a, floor)
			for i, got := range a {
				if got != c[1] && !(math.IsNaN(float64(got)) && math.IsNaN(float64(c[1]))) {
					t.Fatalf("activation %d of %T %v is %v in lane %d, want %v", act, got, c[0], got, i, c[1])
				}
			}
		}
	}
}

func TestPermuteIsUniform(t *testing.T) {
	const trials = 24000
	counts := map[[4]int]float64{}
	for seed := range uint64(trials) {
		var p [4]int
		Permute(p[:], seed)
		counts[p]++
	}
	var chi2 float64
	for _, n := range counts {
		chi2 += (n - trials/24) * (n - trials/24) / (trials / 24)
	}
	if len(counts) != 24 || chi2 > 50 { // The 99.9th percentile for 23 degrees of freedom.
		t.Errorf("%d different orders of 4, with χ² = %.1f", len(counts), chi2)
	}
}
