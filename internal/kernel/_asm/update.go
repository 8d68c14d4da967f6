package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func descend(v variant) {
	grad, move := arg("grad"), v.mover(false)
	v.sweep(2, true, func(c cursor) { move(c, c.read(grad)) })
}

// tiny is as in portable_update.go.
func (v variant) tiny() float64 { return bySize(v, 1e-150, 1e-15) }

func momentum(v variant) {
	velocity, grad, move := arg("v"), arg("grad"), v.mover(false)
	mu, small := v.fields("mu", 1)[0], v.constant(v.tiny())
	v.sweep(2, true, func(c cursor) {
		u := v.sub(v.add(v.plus(c.read(grad), mu, c.read(velocity)), small), small)
		c.write(velocity, u)
		move(c, u)
	})
}

func adam(v variant) {
	f := v.fields("numbers", 5)
	beta1, rest1, beta2, rest2, epsilon := f[0], f[1], f[2], f[3], f[4]
	small, smaller := v.constant(v.tiny()), v.constant(v.tiny()*v.tiny())
	root, divide := v.rooter(), v.divider(v.constant(1))
	means, squares, grad, move := arg("m"), arg("v"), arg("grad"), v.mover(true)
	v.sweep(byISA(v, 4, 1), true, func(c cursor) {
		g := c.read(grad)
		square := v.plus(v.plus(smaller, g, v.mul(g, rest2)), beta2, c.read(squares))
		c.write(squares, square)
		mean := v.sub(v.plus(v.plus(small, g, rest1), beta1, c.read(means)), small)
		c.write(means, mean)
		move(c, divide(mean, v.add(root(square), epsilon)))
	})
}

// mover returns a function that sets θ ← keep·θ − rate·step at a cursor, with
// keep only if θ shrinks. θ is float64 in every variant. In float32, a vector
// of steps therefore moves two of θ, which are then rounded into the mirror.
func (v variant) mover(shrinks bool) func(c cursor, step vectors) {
	d := variant{isa: v.isa, bytes: v.bytes, size: 8}
	theta, rate := arg("theta"), vectors{d.broadcast(argMem("rate"))}
	var keep vectors
	if shrinks {
		keep = vectors{d.broadcast(argMem("keep"))}
	}
	move := func(at Mem, m mask, step Op) reg.VecVirtual {
		old := vectors{d.load(at, m)}
		if shrinks {
			old = d.mul(keep, old)
		}
		moved := d.minus(old, rate, vectors{step})[0]
		d.store(moved, at, m)
		return moved.(reg.VecVirtual)
	}
	if v == d {
		return func(c cursor, step vectors) {
			for i, at := range c.peek(theta) {
				move(at.(Mem), c.mask, step[i])
			}
		}
	}

	half, mirror := variant{isa: v.isa, bytes: v.bytes / 2, size: 4}, arg("mirror")
	return func(c cursor, step vectors) {
		masks, rounded := v.widenMask(c.mask), make(vectors, len(step))
		for i := range step {
			halves := v.halves(step[i])
			for j, h := range halves {
				at := Mem{Base: theta, Index: c.offset, Scale: 2, Disp: (2*i + j) * v.bytes}
				halves[j] = conversion{half, d}.convert(move(at, masks[j], conversion{d, half}.convert(h)))
			}
			rounded[i] = v.joined(halves)
		}
		c.write(mirror, rounded)
	}
}

// halves returns the lower and upper half of x.
func (v variant) halves(x Op) [2]reg.VecVirtual {
	half := variant{bytes: v.bytes / 2}
	lower, upper := half.register(), half.register()
	VMOVAPS(half.view(x.(reg.VecVirtual)), lower)
	if v.isa == avx2 {
		VEXTRACTF128(U8(1), x, upper)
	} else {
		VEXTRACTF64X4(U8(1), x, upper)
	}
	return [2]reg.VecVirtual{lower, upper}
}

// joined undoes halves.
func (v variant) joined(halves [2]reg.VecVirtual) reg.VecVirtual {
	x := v.register()
	if v.isa == avx2 {
		VINSERTF128(U8(1), halves[1], v.view(halves[0]), x)
	} else {
		VINSERTF64X4(U8(1), halves[1], v.view(halves[0]), x)
	}
	return x
}

// widenMask turns a mask of float32 lanes into two of float64 lanes.
func (v variant) widenMask(m mask) (masks [2]mask) {
	switch {
	case m == nil:
	case v.isa == avx512:
		masks = [2]mask{m, K()}
		KSHIFTRW(U8(8), m, masks[1])
	default:
		for i, h := range v.halves(m) {
			masks[i] = v.register()
			VPMOVSXDQ(h, masks[i])
		}
	}
	return masks
}
