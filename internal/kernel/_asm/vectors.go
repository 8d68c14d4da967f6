package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// vectors is several vectors that go through a formula together. Emitting each
// step for all of them interleaves their chains of dependent instructions,
// which keeps the processor busy. One vector stands for any number of copies.
// In the methods below, only the last factor or term may be in memory.
type vectors []Op

func (x vectors) at(i int) Op { return x[min(i, len(x)-1)] }

// apply emits op(y, x, result), which is x op y in Go's assembly.
func (v variant) apply(op func(...Op), x, y vectors) vectors {
	out := make(vectors, max(len(x), len(y)))
	for i := range out {
		out[i] = v.register()
		op(y.at(i), x.at(i), out[i])
	}
	return out
}

func (v variant) add(x, y vectors) vectors { return v.apply(bySize(v, VADDPD, VADDPS), x, y) }
func (v variant) sub(x, y vectors) vectors { return v.apply(bySize(v, VSUBPD, VSUBPS), x, y) }
func (v variant) mul(x, y vectors) vectors { return v.apply(bySize(v, VMULPD, VMULPS), x, y) }

// atMost and atLeast clamp x, and let NaN through: the instructions return
// their second operand if either is NaN. The bound must be in a register.
func (v variant) atMost(x, hi vectors) vectors  { return v.apply(bySize(v, VMINPD, VMINPS), hi, x) }
func (v variant) atLeast(x, lo vectors) vectors { return v.apply(bySize(v, VMAXPD, VMAXPS), lo, x) }

// held returns x in registers.
func (v variant) held(x vectors) vectors {
	if m, ok := x[0].(Mem); ok {
		return vectors{v.load(m, nil)}
	}
	return x
}

// plus returns c + a·b, and minus c − a·b. Both b and c may be in memory.
func (v variant) plus(c, a, b vectors) vectors {
	return v.fused(bySize(v, VFMADD231PD, VFMADD231PS), c, a, b)
}

func (v variant) minus(c, a, b vectors) vectors {
	return v.fused(bySize(v, VFNMADD231PD, VFNMADD231PS), c, a, b)
}

func (v variant) fused(op func(...Op), c, a, b vectors) vectors {
	out := make(vectors, max(len(a), len(b), len(c)))
	for i := range out {
		out[i] = v.register()
		VMOVAPS(c.at(i), out[i])
		op(b.at(i), a.at(i), out[i])
	}
	return out
}

// polynomial returns c[0] + c[1]·x + c[2]·x² + ….
func (v variant) polynomial(x vectors, c []vectors) vectors {
	p := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		p = v.plus(c[i], x, p)
	}
	return p
}

func (v variant) div(x, y vectors) vectors { return v.apply(bySize(v, VDIVPD, VDIVPS), x, y) }

// divider returns a function that gives x/y. With Intel's AVX-512, the divider
// is slower than Newton's method from a 14-bit reciprocal, but works beside it,
// so they take turns. Either way, x/x is exactly 1.
func (v variant) divider(one vectors) func(x, y vectors) vectors {
	if v.isa == avx2 {
		return v.div
	}
	return func(x, y vectors) vectors {
		n := (len(x) + 1) / 2
		out := v.div(x[:n], y[:n])
		if x, y = x[n:], y[n:]; len(x) == 0 {
			return out
		}
		r := v.unary(bySize(v, VRCP14PD, VRCP14PS), y)
		if v.size == 8 {
			r = v.plus(r, r, v.minus(one, r, y))
		}
		q := v.mul(x, r)
		return append(out, v.plus(q, r, v.minus(x, q, y))...)
	}
}

// rooter returns a function that gives √x, for x > 0. With AVX-512, a step of
// Goldschmidt's method, or two in float64, is much faster than the instruction.
func (v variant) rooter() func(x vectors) vectors {
	if v.isa == avx2 {
		return func(x vectors) vectors { return v.unary(bySize(v, VSQRTPD, VSQRTPS), x) }
	}
	half := v.constant(0.5)
	return func(x vectors) vectors {
		r := v.unary(bySize(v, VRSQRT14PD, VRSQRT14PS), x)
		root, h := v.mul(x, r), v.mul(r, half)
		if v.size == 8 {
			e := v.minus(half, root, h)
			root, h = v.plus(root, root, e), v.plus(h, h, e)
		}
		return v.plus(root, root, v.minus(half, root, h))
	}
}

func (v variant) unary(op func(...Op), x vectors) vectors {
	out := make(vectors, len(x))
	for i := range out {
		out[i] = v.register()
		op(x[i], out[i])
	}
	return out
}

// The predicates of VCMPPD that are used.
const (
	less       = 0x11 // False for NaN.
	notGreater = 0x1a // True for NaN.
)

// where returns x in the lanes where "a predicate b" holds, and 0 elsewhere.
func (v variant) where(a vectors, predicate uint8, b, x vectors) vectors {
	compare := bySize(v, VCMPPD, VCMPPS)
	out := make(vectors, len(b))
	for i := range out {
		out[i] = v.register()
		if v.isa == avx2 {
			compare(U8(predicate), b[i], a.at(i), out[i])
			VANDPS(x.at(i), out[i], out[i])
			continue
		}
		k := K()
		compare(U8(predicate), b[i], a.at(i), k)
		bySize(v, VMOVAPD_Z, VMOVAPS_Z)(x.at(i), k, out[i])
	}
	return out
}

// cursor is a place in some slices of equal length, and a number of vectors from there.
type cursor struct {
	variant
	offset reg.Register
	count  int
	mask   mask
}

// peek returns the memory at the cursor, which must not be masked.
func (c cursor) peek(slice reg.Register) vectors {
	out := make(vectors, c.count)
	for i := range out {
		out[i] = indexed(slice, c.offset).Offset(i * c.bytes)
	}
	return out
}

func (c cursor) read(slice reg.Register) vectors {
	out := c.peek(slice)
	for i := range out {
		out[i] = c.load(out[i].(Mem), c.mask)
	}
	return out
}

func (c cursor) write(slice reg.Register, x vectors) {
	for i, m := range c.peek(slice) {
		c.store(x[i], m.(Mem), c.mask)
	}
}

// sweep moves a cursor over the argument n's bytes, the given number of vectors
// at a time. If the slices may be ragged, it masks what is left at the end.
func (v variant) sweep(unroll int, ragged bool, body func(cursor)) {
	left, offset := arg("n"), zeroed()
	for count := unroll; count > 0; count /= 2 {
		while(left, count*v.bytes, func() {
			body(cursor{v, offset, count, nil})
			ADDQ(U32(count*v.bytes), offset)
		})
	}
	if ragged {
		ifNonZero(left, func() { body(cursor{v, offset, 1, v.maskFor(left)}) })
	}
}

// fields returns the first n values of a struct, each in every lane.
func (v variant) fields(name string, n int) []vectors {
	p, out := arg(name), make([]vectors, n)
	for i := range out {
		out[i] = vectors{v.broadcast(at(p).Offset(i * v.size))}
	}
	return out
}
