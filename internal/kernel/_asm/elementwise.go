package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The activations, numbered as kernel.Activation is.
const (
	sigmoid = iota
	hardSigmoid
	relu
	identity
)

func activate(v variant) {
	a := arg("a")
	apply := func(f func(r vectors) vectors) {
		v.sweep(byISA(v, 4, 2), false, func(c cursor) { c.write(a, f(c.peek(a))) })
	}
	choose(arg("act"), []int{sigmoid, hardSigmoid, relu}, func(act int) {
		switch {
		case act == hardSigmoid:
			apply(hardSigmoidOf(v))
		case act == relu:
			apply(reluOf(v))
		case v.isa == avx2:
			apply(sigmoidOf(v, false))
		default:
			either("fastDivider", func() { apply(sigmoidOf(v, false)) }, func() { apply(sigmoidOf(v, true)) })
		}
	})
}

// sigmoidOf follows sigmoidGo, but a vector cannot look up powers cheaply. So
// its step is ln 2, and eˣ is (even + odd)/(even − odd) by Padé's [5/5]
// approximant, which is good to 9e-16, or in float32 by the [3/3].
func sigmoidOf(v variant, newton bool) func(r vectors) vectors {
	constants := func(xs ...float64) (out []vectors) {
		for _, x := range xs {
			out = append(out, v.constant(x))
		}
		return out
	}
	var (
		floor   = v.fields("floor", 1)[0]
		ceiling = v.held(v.constant(bySize(v, 40.0, 20.0)))
		shifter = v.constant(bySize(v, 0x1.8p52+1023, 0x1.8p23+127))
		log2e   = v.constant(math.Log2E)
		ln2     = v.constant(math.Ln2)
		evens   = constants(bySize(v, []float64{1, 1.0 / 9, 1.0 / 1008}, []float64{1, 1.0 / 10})...)
		odds    = constants(bySize(v, []float64{0.5, 1.0 / 72, 1.0 / 30240}, []float64{0.5, 1.0 / 120})...)
		divide  = v.div
	)
	if newton {
		divide = v.divider(evens[0])
	}
	toExponent := func(o ...Op) { bySize(v, VPSLLQ, VPSLLD)(U8(bySize(v, 52, 23)), o[0], o[1]) }
	return func(given vectors) vectors {
		r := v.atMost(given, ceiling) // Lanes below the floor hold rubbish until the last step.
		z := v.minus(shifter, r, log2e)
		x := v.plus(r, v.sub(z, shifter), ln2)
		xx := v.mul(x, x)
		even, odd := v.polynomial(xx, evens), v.polynomial(xx, odds)
		top := v.plus(even, x, odd)
		bottom := v.plus(top, v.minus(even, x, odd), v.unary(toExponent, z))
		return v.where(floor, notGreater, given, divide(top, bottom))
	}
}

func hardSigmoidOf(v variant) func(r vectors) vectors {
	zero, one := vectors{v.zero()}, v.held(v.constant(1))
	three, sixth := v.held(v.constant(3)), v.constant(1.0/6)
	return func(r vectors) vectors { return v.atMost(v.atLeast(v.mul(v.add(three, r), sixth), zero), one) }
}

func reluOf(v variant) func(r vectors) vectors {
	zero := vectors{v.zero()}
	return func(r vectors) vectors { return v.atLeast(r, zero) }
}

func chain(v variant) {
	lda, factors := arg("lda"), arg("v")
	zero, one, sixth := vectors{v.zero()}, v.constant(1), v.constant(1.0/6)
	slopes := []func(a vectors) vectors{
		sigmoid:     func(a vectors) vectors { return v.minus(a, a, a) },
		hardSigmoid: func(a vectors) vectors { return v.where(zero, less, v.minus(a, a, a), sixth) },
		relu:        func(a vectors) vectors { return v.where(zero, less, a, one) },
		identity:    func(vectors) vectors { return one },
	}
	choose(arg("act"), []int{sigmoid, hardSigmoid, relu, identity}, func(act int) {
		v.sweep(byISA(v, 4, 2), true, func(c cursor) {
			a, u, factor := arg("a"), arg("u"), c.read(factors)
			c.mask = nil // The rows of a are padded.
			repeat(arg("m"), func() {
				c.write(a, v.mul(v.mul(factor, vectors{v.broadcast(at(u))}), slopes[act](c.read(a))))
				ADDQ(lda, a)
				ADDQ(U8(v.size), u)
			})
		})
	})
}

func residuals(v variant) {
	f := v.fields("costs", 6)
	bias, gain, lo, hi, half, factor := f[0], f[1], f[2], f[3], f[4], f[5]
	p, y, w, cost, slope := arg("p"), arg("y"), arg("w"), v.zero(), v.zero()
	v.sweep(1, true, func(c cursor) {
		e := v.sub(c.read(y), v.add(c.read(p), bias))
		t := v.atMost(v.atLeast(v.mul(v.mul(e, gain), gain), lo), hi)
		wt := v.mul(t, c.read(w))
		v.addProduct(cost, wt[0], v.minus(e, t, half)[0])
		v.addProduct(slope, wt[0], factor[0])
		c.write(p, v.mul(wt, factor))
	})
	move, totals := v.first(v.sums([]reg.VecVirtual{cost, slope})[0], 2)
	move(totals, at(arg("sums")))
}

func addScaled(v variant) {
	dst, s, alpha := arg("dst"), arg("s"), v.fields("alpha", 1)[0]
	v.sweep(4, true, func(c cursor) { c.write(dst, v.plus(c.read(dst), alpha, c.read(s))) })
}

func addProducts(v variant) {
	dst, a, b, alpha := arg("dst"), arg("a"), arg("b"), vectors{v.broadcast(argMem("alpha"))}
	repeat(arg("m"), func() {
		v.sweep(2, true, func(c cursor) { c.write(dst, v.plus(c.read(dst), v.mul(alpha, c.read(a)), c.read(b))) })
		ADDQ(argMem("ldd"), dst)
		ADDQ(argMem("lda"), a)
		ADDQ(argMem("ldb"), b)
	})
}
