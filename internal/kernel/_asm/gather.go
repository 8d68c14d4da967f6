package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// conversion is a pair of variants with the same number of lanes.
type conversion struct{ to, from variant }

func (c conversion) code() int      { return c.to.code()<<4 | c.from.size }
func (c conversion) String() string { return fmt.Sprintf("%v from float%d", c.to, 8*c.from.size) }

func conversions() (out []conversion) {
	for _, d := range doubles {
		s := variant{isa: d.isa, bytes: d.bytes / 2, size: 4}
		out = append(out, conversion{d, d}, conversion{s, d}, conversion{d, s})
	}
	return out
}

func gather(c conversion) {
	maskOf := func(v variant) mask {
		n := arg("n")
		SHLQ(U8(bySize(v, 3, 2)), n)
		return v.maskFor(n)
	}
	toMask, fromMask := maskOf(c.to), maskOf(c.from)
	move := func(to, from Mem, toMask, fromMask mask) {
		x := c.from.load(from, fromMask)
		if c.to != c.from {
			y := c.to.register()
			bySize(c.to, VCVTPS2PD, byISA(c.to, VCVTPD2PS, VCVTPD2PSY))(x, y)
			x = y
		}
		c.to.store(x, to, toMask)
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
