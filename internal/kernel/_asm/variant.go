package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The instruction sets, numbered as kernel.ISA is.
const (
	avx2 = 1 + iota
	avx512
)

// variant is an instruction set, a vector width and an element size. Its
// methods hide all that differs between variants.
type variant struct{ isa, bytes, size int }

func (v variant) code() int  { return v.isa<<4 | v.size }
func (v variant) lanes() int { return v.bytes / v.size }
func (v variant) String() string {
	return fmt.Sprintf("%s, float%d", [...]string{avx2: "AVX2", avx512: "AVX-512"}[v.isa], 8*v.size)
}

// bySize returns the first argument in float64 and the second in float32.
func bySize[T any](v variant, double, single T) T {
	if v.size == 8 {
		return double
	}
	return single
}

// byISA returns the first argument for AVX-512 and the second for AVX2.
func byISA[T any](v variant, wide, narrow T) T {
	if v.isa == avx512 {
		return wide
	}
	return narrow
}

func (v variant) register() reg.VecVirtual {
	return map[int]func() reg.VecVirtual{16: XMM, 32: YMM, 64: ZMM}[v.bytes]()
}

// view returns r at v's width.
func (v variant) view(r reg.VecVirtual) Op {
	return map[int]Op{16: r.AsX(), 32: r.AsY(), 64: r.AsZ()}[v.bytes]
}

func (v variant) zero() reg.VecVirtual {
	r := v.register()
	VXORPS(r, r, r)
	return r
}

func (v variant) broadcast(m Mem) reg.VecVirtual {
	r := v.register()
	bySize(v, VBROADCASTSD, VBROADCASTSS)(m, r)
	return r
}

// mask selects the leading lanes of a vector. Nil selects all.
type mask Op

// maskFor returns a mask for the last vector of n bytes, which may be full.
func (v variant) maskFor(n Op) mask {
	t := copyOf(n)
	if v.isa == avx2 {
		NEGQ(t)
		ANDQ(U32(v.bytes-1), t) // The bytes left over.
		table, m := GP64(), v.register()
		LEAQ(data("mask", ^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0), 0, 0, 0, 0), table)
		VMOVUPS(indexed(table, t).Offset(32-v.bytes), m)
		return m
	}
	DECQ(t)
	ANDQ(U32(v.bytes-1), t)
	SHRQ(U8(bySize(v, 3, 2)), t)
	INCQ(t) // The lanes in use.
	bits, k := GP64(), K()
	MOVQ(U32(0xffff), bits)
	BZHIQ(t, bits, bits)
	KMOVW(bits.As32(), k)
	return k
}

// loadTo reads the lanes in m, and zeroes the others without touching their memory.
func (v variant) loadTo(r Op, from Mem, m mask) {
	switch {
	case m == nil:
		VMOVUPS(from, r)
	case v.isa == avx512:
		bySize(v, VMOVUPD_Z, VMOVUPS_Z)(from, m, r)
	default:
		bySize(v, VMASKMOVPD, VMASKMOVPS)(from, m, r)
	}
}

func (v variant) load(from Mem, m mask) reg.VecVirtual {
	r := v.register()
	v.loadTo(r, from, m)
	return r
}

// store writes the lanes in m.
func (v variant) store(r Op, to Mem, m mask) {
	switch {
	case m == nil:
		VMOVUPS(r, to)
	case v.isa == avx512:
		bySize(v, VMOVUPD, VMOVUPS)(r, m, to)
	default:
		bySize(v, VMASKMOVPD, VMASKMOVPS)(r, m, to)
	}
}

// addProduct adds a·b to sum. Only b may be in memory.
func (v variant) addProduct(sum, a, b Op) { bySize(v, VFMADD231PD, VFMADD231PS)(b, a, sum) }

// split deals the lanes of two registers into two others, by one bit of their number.
type split func(a, b, evens, odds Op)

// splits returns one split for each bit, lowest first.
func (v variant) splits() []split {
	withImmediates := func(op func(...Op), evenBits, oddBits uint8) split {
		return func(a, b, evens, odds Op) {
			op(U8(evenBits), b, a, evens)
			op(U8(oddBits), b, a, odds)
		}
	}
	pairs := func(a, b, evens, odds Op) {
		VUNPCKLPD(b, a, evens)
		VUNPCKHPD(b, a, odds)
	}
	quads := withImmediates(VSHUFPS, 0x88, 0xdd)
	quarters := withImmediates(VSHUFF64X2, 0x88, 0xdd)
	halves := withImmediates(func(o ...Op) { VPERM2F128(o[0], o[1], o[2], o[3]) }, 0x20, 0x31)
	return append(bySize(v, []split{pairs}, []split{quads, quads}), byISA(v, []split{quarters, quarters}, []split{halves})...)
}

// deal applies s to each pair of regs.
func (v variant) deal(s split, regs []reg.VecVirtual) (evens, odds []reg.VecVirtual) {
	for i := 0; i < len(regs); i += 2 {
		e, o := v.register(), v.register()
		s(regs[i], regs[min(i+1, len(regs)-1)], e, o)
		evens, odds = append(evens, e), append(odds, o)
	}
	return evens, odds
}

// sums adds across the lanes of each register, and returns the results in
// order, packed into as few registers as hold them. Each step halves the lanes
// of two registers and merges them, so eight sums cost little more than three.
func (v variant) sums(regs []reg.VecVirtual) []reg.VecVirtual {
	for _, s := range v.splits() {
		var odds []reg.VecVirtual
		regs, odds = v.deal(s, regs)
		for i, r := range regs {
			bySize(v, VADDPD, VADDPS)(odds[i], r, r)
		}
	}
	return regs
}

// transposed returns the columns of the square matrix whose rows are regs.
func (v variant) transposed(regs []reg.VecVirtual, splits []split) (columns []reg.VecVirtual) {
	if len(splits) == 0 {
		return regs
	}
	evens, odds := v.deal(splits[0], regs)
	evens, odds = v.transposed(evens, splits[1:]), v.transposed(odds, splits[1:])
	for i := range evens {
		columns = append(columns, evens[i], odds[i])
	}
	return columns
}

// first returns the instruction that moves the first n values of r, where n is
// a power of two, and the part of r that it takes.
func (v variant) first(r reg.VecVirtual, n int) (move func(...Op), part Op) {
	switch n * v.size {
	case 4:
		return VMOVSS, r.AsX()
	case 8:
		return VMOVSD, r.AsX()
	case 16:
		return VMOVUPS, r.AsX()
	case 32:
		return VMOVUPS, r.AsY()
	}
	return VMOVUPS, r
}

// constant returns x in every lane. AVX2 has too few registers to hold
// constants, so it reads them from memory each time.
func (v variant) constant(x float64) vectors {
	word := math.Float64bits(x)
	if v.size == 4 {
		word = uint64(math.Float32bits(float32(x))) * (1<<32 + 1)
	}
	m := data(fmt.Sprintf("const%016x", word), word, word, word, word)
	if v.isa == avx2 {
		return vectors{m}
	}
	return vectors{v.broadcast(m)}
}

var globals = map[string]Mem{}

// data returns read-only memory that holds the given words.
func data(name string, words ...uint64) Mem {
	if _, ok := globals[name]; !ok {
		globals[name] = GLOBL(name, RODATA|NOPTR)
		for i, w := range words {
			DATA(8*i, U64(w))
		}
	}
	return globals[name]
}
