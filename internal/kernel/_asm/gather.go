package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// conversion is a pair of variants with the same number of lanes.
type conversion struct{ to, from variant }

func (c conversion) code() int      { return c.to.code()<<4 | c.from.size }
func (c conversion) String() string { return fmt.Sprintf("%v from float%d", c.to, 8*c.from.size) }

// conversions returns those from float64, and if asked those from float32.
func conversions(fromSingle bool) (out []conversion) {
	for _, d := range doubles {
		s := variant{isa: d.isa, bytes: d.bytes / 2, size: 4}
		if out = append(out, conversion{d, d}, conversion{s, d}); fromSingle {
			whole := variant{isa: d.isa, bytes: d.bytes, size: 4}
			out = append(out, conversion{d, s}, conversion{whole, whole})
		}
	}
	return out
}

// convert returns x as the other type.
func (c conversion) convert(x reg.VecVirtual) reg.VecVirtual {
	if c.to == c.from {
		return x
	}
	y := c.to.register()
	bySize(c.to, VCVTPS2PD, byISA(c.to, VCVTPD2PS, VCVTPD2PSY))(x, y)
	return y
}

// rowMask returns the mask for the last vector of a row of n values.
func rowMask(v variant) mask {
	n := arg("n")
	SHLQ(U8(bySize(v, 3, 2)), n)
	return v.maskFor(n)
}

func gather(c conversion) {
	toMask, fromMask := rowMask(c.to), rowMask(c.from)
	move := func(to, from Mem, toMask, fromMask mask) {
		c.to.store(c.convert(c.from.load(from, fromMask)), to, toMask)
	}
	dst, ldd, src, lds, rows := arg("dst"), arg("ldd"), arg("src"), arg("lds"), arg("rows")
	whole := arg("n")
	DECQ(whole)
	choose(rows, []int{0, 1}, func(listed int) {
		repeat(arg("m"), func() {
			from, to := copyOf(src), copyOf(dst)
			if listed == 1 {
				row := copyOf(at(rows))
				IMULQ(lds, row)
				ADDQ(row, from)
				ADDQ(U8(8), rows)
			} else {
				ADDQ(lds, src)
			}
			while(copyOf(whole), c.to.lanes(), func() {
				move(at(to), at(from), nil, nil)
				ADDQ(U8(c.to.bytes), to)
				ADDQ(U8(c.from.bytes), from)
			})
			move(at(to), at(from), toMask, fromMask)
			ADDQ(ldd, dst)
		})
	})
}

// gatherT transposes squares of one vector's side. There must be rows enough for one.
func gatherT(c conversion) {
	side := c.from.lanes()
	ldd, lds, rows, m := arg("ldd"), arg("lds"), arg("rows"), rowMask(c.from)
	first, final := zeroed(), arg("m")
	SUBQ(U8(side), final)
	strip := newLabel("strip")
	place(strip)
	CMPQ(first, final)
	CMOVQGT(final, first) // The last strip may overlap the one before.

	dst, src, left := arg("dst"), arg("src"), arg("n")
	LEAQ(Mem{Base: dst, Index: first, Scale: uint8(c.to.size)}, dst)
	done := newLabel("done")
	square := func(m mask, half bool) {
		regs, ahead := make([]reg.VecVirtual, side), GP64()
		IMUL3Q(U32(16), lds, ahead)
		ADDQ(src, ahead)
		for i := range regs {
			offset := copyOf(Mem{Base: rows, Index: first, Scale: 8, Disp: 8 * i})
			IMULQ(lds, offset)
			regs[i] = c.from.register()
			PREFETCHT0(indexed(ahead, offset)) // For rows in order, which the processor fails to foresee here.
			if half {
				c.from.loadTo(regs[i].AsY(), indexed(src, offset), m)
			} else {
				c.from.loadTo(regs[i], indexed(src, offset), m)
			}
		}
		for j, column := range c.from.transposed(regs, c.from.splits()) {
			if m != nil {
				CMPQ(left, U8(j))
				JE(done)
			}
			c.to.store(c.convert(column), at(dst), nil)
			ADDQ(ldd, dst)
		}
		ADDQ(U8(c.from.bytes), src)
	}
	while(left, side, func() { square(nil, false) })
	ifNonZero(left, func() {
		if c.from.isa == avx512 {
			// Even where it is masked, a load pays for each cache line that it spans.
			whole := newLabel("whole")
			CMPQ(left, U8(side/2))
			JG(whole)
			square(m, true)
			place(whole)
		}
		square(m, false)
	})
	place(done)

	ADDQ(U8(side), first)
	CMPQ(first, argMem("m"))
	JL(strip)
}
