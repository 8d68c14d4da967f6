// This program generates the kernel package's assembly. Each routine is
// described once, in terms of a variant, and emitted for AVX2 and AVX-512 in
// float64 and float32. What it must compute is in ../portable*.go.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var (
	doubles = []variant{{isa: avx512, bytes: 64, size: 8}, {isa: avx2, bytes: 32, size: 8}}
	singles = []variant{{isa: avx512, bytes: 64, size: 4}, {isa: avx2, bytes: 32, size: 4}}
	all     = []variant{doubles[0], singles[0], doubles[1], singles[1]}
)

func main() {
	ConstraintExpr("!purego,!noasm,gc")

	routine("mul", "c *byte, ldc int, a *byte, ai, ap int, b *byte, ldb, m, n, k int, add bool", all, mul)
	routine("dot", "c *byte, ldc int, a *byte, lda int, b *byte, ldb, m, n, k int, add bool", all, dot)
	routine("activate", "act int, a *byte, n int, floor *byte, fastDivider bool", all, activate)
	routine("chain", "act int, a *byte, lda int, u, v *byte, m, n int", all, chain)
	routine("residuals", "p, y, w *byte, n int, costs, sums *byte", all, residuals)
	routine("gather", "dst *byte, ldd int, src *byte, lds int, rows *byte, m, n int", conversions(true), gather)
	routine("gatherT", "dst *byte, ldd int, src *byte, lds int, rows *byte, m, n int", conversions(false), gatherT)
	routine("addScaled", "dst, s *byte, n int, alpha *byte", all, addScaled)
	routine("addProducts", "dst *byte, ldd int, alpha float64, a *byte, lda int, b *byte, ldb, m, n int", doubles, addProducts)
	routine("descend", "theta, mirror, grad *byte, n int, rate float64", all, descend)
	routine("momentum", "theta, mirror, grad, v *byte, n int, rate float64, mu *byte", all, momentum)
	routine("adam", "theta, mirror, grad, m, v *byte, n int, rate, keep float64, numbers *byte", all, adam)

	TEXT("vendor", NOSPLIT, "func() uint32")
	Doc("vendor returns the first four letters of the name of the processor's maker.")
	XORL(reg.EAX, reg.EAX)
	CPUID()
	Store(reg.EBX, ReturnIndex(0))
	RET()

	Generate()
}

// routine emits one function, whose first argument picks among the bodies.
func routine[V interface {
	code() int
	String() string
}](name, params string, variants []V, body func(V),
) {
	TEXT(name+"Asm", NOSPLIT, "func(variant int, "+params+")")
	Doc(fmt.Sprintf("%sAsm is %[1]sGo in assembly.", name))
	Pragma("noescape")
	labels = 0
	codes := make([]int, len(variants))
	for i, v := range variants {
		codes[i] = v.code()
	}
	choose(arg("variant"), codes, func(i int) {
		Comment(variants[i].String())
		body(variants[i])
	})
	VZEROUPPER()
	RET()
}

// arg loads an integer or pointer argument.
func arg(name string) reg.GPVirtual {
	r := GP64()
	Load(Param(name), r)
	return r
}

// argMem returns where an argument lies on the stack.
func argMem(name string) Mem {
	b, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return b.Addr
}

func copyOf(r Op) reg.GPVirtual {
	c := GP64()
	MOVQ(r, c)
	return c
}

func zeroed() reg.GPVirtual {
	r := GP64()
	MOVQ(U32(0), r)
	return r
}

func at(base reg.Register) Mem             { return Mem{Base: base} }
func indexed(base, index reg.Register) Mem { return Mem{Base: base, Index: index, Scale: 1} }

var labels int

func newLabel(hint string) LabelRef {
	labels++
	return LabelRef(fmt.Sprintf("%s%d", hint, labels))
}

func place(l LabelRef) { Label(string(l)) }

// choose runs body(i) for the i at which key equals values[i], or else for the last.
func choose(key Op, values []int, body func(i int)) {
	done := newLabel("done")
	for i, value := range values[:len(values)-1] {
		next := newLabel("next")
		CMPQ(key, U32(value))
		JNE(next)
		body(i)
		JMP(done)
		place(next)
	}
	body(len(values) - 1)
	place(done)
}

// either runs yes if the named argument is true, and no otherwise. Either may be nil.
func either(name string, yes, no func()) {
	otherwise, done := newLabel("else"), newLabel("done")
	CMPB(argMem(name), U8(0))
	JE(otherwise)
	if yes != nil {
		yes()
	}
	if no != nil {
		JMP(done)
	}
	place(otherwise)
	if no != nil {
		no()
		place(done)
	}
}

// repeat runs body count times, at least once, and uses count up.
func repeat(count reg.Register, body func()) {
	loop := newLabel("loop")
	place(loop)
	body()
	DECQ(count)
	JNZ(loop)
}

// while runs body, and takes step from left, as long as left is at least step.
func while(left reg.Register, step int, body func()) {
	loop, done := newLabel("loop"), newLabel("done")
	CMPQ(left, U32(step))
	JL(done)
	place(loop)
	body()
	SUBQ(U32(step), left)
	CMPQ(left, U32(step))
	JGE(loop)
	place(done)
}

// ifNonZero runs body unless r is zero.
func ifNonZero(r reg.Register, body func()) {
	skip := newLabel("skip")
	TESTQ(r, r)
	JZ(skip)
	body()
	place(skip)
}
