package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// mul cuts c into panels a few vectors wide, so that a panel of b stays in the
// cache, and each panel into tiles, which stay in registers. It takes eight sums
// to keep the multipliers busy, so a single row gets wider panels.
func mul(v variant) {
	choose(argMem("m"), []int{1, 2}, func(several int) {
		if several == 1 {
			mulPanels(v, byISA(v, 4, 2), 6)
			return
		}
		size, panels, done := arg("n"), newLabel("panels"), newLabel("done")
		CMPQ(size, U32(longRow))
		JL(panels)
		IMULQ(argMem("k"), size)
		CMPQ(size, U32(largeMatrix))
		JL(panels)
		mulStream(v)
		JMP(done)
		place(panels)
		mulPanels(v, 8, 1)
		place(done)
	})
}

// The bytes of a row of b, and of all of it, from which mulStream pays.
const longRow, largeMatrix = 1 << 10, 256 << 10

// mulStream does mul for a single row by reading b in order, two rows at a
// time, which the second-level cache delivers faster than panels.
func mulStream(v variant) {
	c, a, b, k := arg("c"), arg("a"), arg("b"), arg("k")
	either("add", nil, func() { v.sweep(1, true, func(cur cursor) { cur.write(c, vectors{v.zero()}) }) })
	for _, count := range []int{2, 1} {
		while(k, count, func() {
			var xs []vectors
			var rows []reg.Register
			for range count {
				xs, rows = append(xs, vectors{v.broadcast(at(a))}), append(rows, copyOf(b))
				ADDQ(argMem("ap"), a)
				ADDQ(argMem("ldb"), b)
			}
			v.sweep(2, true, func(cur cursor) {
				sum := cur.read(c)
				for i, row := range rows {
					sum = v.plus(sum, xs[i], cur.read(row))
				}
				cur.write(c, sum)
			})
		})
	}
}

// mulPanels does mul with tiles of at most the given vectors and rows.
func mulPanels(v variant, widest, tallest int) {
	column := zeroed()
	panel := newLabel("panel")
	place(panel)

	// The panel's width in bytes. A narrow last panel would be slow, so the last two are split evenly.
	left := arg("n")
	SUBQ(column, left)
	width := GP64()
	MOVQ(U32(widest*v.bytes), width)
	if widest > 2 {
		atMostTake(left, widest*3/2*v.bytes, widest*3/4*v.bytes, width)
	}
	CMPQ(left, U32(widest*v.bytes))
	CMOVQLE(left, width)

	// The key is the number of vectors, or one more for a full panel, which needs no mask.
	key := GP64()
	LEAQ(at(width).Offset(v.bytes-1), key)
	SHRQ(U8(byISA(v, 6, 5)), key)
	CMPQ(width, U32(widest*v.bytes))
	SBBQ(I8(-1), key)

	keys := downFrom(widest + 1)
	choose(key, keys, func(i int) {
		var m mask
		if keys[i] <= widest {
			m = v.maskFor(width)
		}
		c, a, vectors := arg("c"), arg("a"), min(keys[i], widest)
		ADDQ(column, c)
		eachTile(tallest, func(rows int) { mulTile(v, rows, vectors, m, c, a, column) })
		ADDQ(U32(vectors*v.bytes), column)
	})
	CMPQ(column, argMem("n"))
	JL(panel)
}

// eachTile runs body until it has been given the argument m's rows.
func eachTile(tallest int, body func(rows int)) {
	if tallest == 1 {
		body(1)
		return
	}
	rows, tile := arg("m"), newLabel("tile")
	place(tile)
	height, limit := copyOf(rows), GP64()
	MOVQ(U32(tallest), limit)
	atMostTake(rows, tallest+2, 4, limit) // The last two are split evenly here too.
	CMPQ(rows, U32(tallest))
	CMOVQGT(limit, height)
	SUBQ(height, rows)
	heights := downFrom(tallest)[:tallest-1]
	choose(height, heights, func(i int) { body(heights[i]) })
	TESTQ(rows, rows)
	JNZ(tile)
}

// mulTile does one tile of mul, and moves c and a on to the next.
func mulTile(v variant, rows, width int, last mask, c, a, column reg.Register) {
	Commentf("%d rows by %d vectors", rows, width)
	masks := make([]mask, width)
	masks[width-1] = last
	sums := make([][]reg.VecVirtual, rows)
	for i := range sums {
		for range width {
			sums[i] = append(sums[i], v.zero())
		}
	}
	eachRow := func(p reg.Register, do func(sum Op, m Mem, k mask)) {
		for i := range sums {
			for j, sum := range sums[i] {
				do(sum, at(p).Offset(j*v.bytes), masks[j])
			}
			ADDQ(argMem("ldc"), p)
		}
	}
	ifAdd(func() { eachRow(copyOf(c), v.loadTo) })

	ap, b, ldb := arg("ap"), arg("b"), arg("ldb")
	ADDQ(column, b)
	from := newRows(a, arg("ai"), rows)
	from.skip(a)
	repeat(arg("k"), func() {
		var bs []Op
		for j := range width {
			if m := at(b).Offset(j * v.bytes); rows == 1 && masks[j] == nil {
				bs = append(bs, m) // It is used once, so it needs no register.
			} else {
				bs = append(bs, v.load(m, masks[j]))
			}
		}
		for i := range sums {
			x := v.broadcast(from.row(i))
			for j, sum := range sums[i] {
				v.addProduct(sum, x, bs[j])
			}
		}
		from.advance(ap)
		ADDQ(ldb, b)
	})
	eachRow(c, v.store)
}

// dot takes up to eight rows of b at a time, since that many can share the adding across lanes.
func dot(v variant) {
	c, a := arg("c"), arg("a")
	m := v.maskFor(argMem("k"))
	whole := v.allButLast(argMem("k"))
	repeat(arg("m"), func() {
		dst, b, ldb, left := copyOf(c), arg("b"), arg("ldb"), arg("n")
		last := v.load(indexed(a, whole), m)
		for _, height := range []int{8, 4, 2, 1} {
			while(left, height, func() {
				sums := make([]reg.VecVirtual, height)
				from := newRows(b, ldb, height)
				from.skip(b)
				from.advance(whole)
				for i := range sums {
					sums[i] = v.load(from.row(i), m)
					bySize(v, VMULPD, VMULPS)(last, sums[i], sums[i])
				}
				offset := copyOf(whole)
				while(offset, v.bytes, func() {
					from.advance(I32(-v.bytes))
					x := v.load(indexed(a, offset).Offset(-v.bytes), nil)
					for i, sum := range sums {
						v.addProduct(sum, x, from.row(i))
					}
				})
				for i, r := range v.sums(sums) {
					v.putFirst(r, at(dst).Offset(i*v.bytes), min(height, v.lanes()))
				}
				ADDQ(U32(height*v.size), dst)
			})
		}
		ADDQ(argMem("ldc"), c)
		ADDQ(argMem("lda"), a)
	})
}

// putFirst stores the first n values of r, or adds them if the argument add is set.
func (v variant) putFirst(r reg.VecVirtual, to Mem, n int) {
	move, part := v.first(r, n)
	ifAdd(func() {
		_, old := v.first(v.register(), n)
		move(to, old)
		bySize(v, VADDPD, VADDPS)(old, part, part)
	})
	move(part, to)
}

// ifAdd runs body if the argument add is set.
func ifAdd(body func()) { either("add", body, nil) }

// allButLast returns how many of n bytes come before their last vector.
func (v variant) allButLast(n Op) reg.GPVirtual {
	r := copyOf(n)
	DECQ(r)
	ANDQ(I32(-v.bytes), r)
	return r
}

// rowSet addresses consecutive rows of a matrix with one register for every three.
type rowSet struct {
	bases  []reg.GPVirtual
	stride reg.Register
	count  int
}

func newRows(first, stride reg.Register, count int) rowSet {
	s := rowSet{bases: []reg.GPVirtual{copyOf(first)}, stride: stride, count: count}
	for i := 3; i < count; i += 3 {
		base := GP64()
		LEAQ(s.row(i-1), base)
		ADDQ(stride, base)
		s.bases = append(s.bases, base)
	}
	return s
}

func (s rowSet) row(i int) Mem {
	if i%3 == 0 {
		return at(s.bases[i/3])
	}
	return Mem{Base: s.bases[i/3], Index: s.stride, Scale: uint8(i % 3)}
}

// skip points r at the row after the set.
func (s rowSet) skip(r reg.Register) {
	LEAQ(s.row(s.count-1), r)
	ADDQ(s.stride, r)
}

func (s rowSet) advance(by Op) {
	for _, base := range s.bases {
		ADDQ(by, base)
	}
}

// atMostTake sets dst to value if r is at most bound.
func atMostTake(r reg.Register, bound, value int, dst reg.Register) {
	t := GP64()
	MOVQ(U32(value), t)
	CMPQ(r, U32(bound))
	CMOVQLE(t, dst)
}

func downFrom(n int) []int {
	s := make([]int, n)
	for i := range s {
		s[i] = n - i
	}
	return s
}
