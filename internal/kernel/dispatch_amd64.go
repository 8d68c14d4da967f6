//go:build !purego && !noasm && gc

package kernel

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Each function here checks the bounds of all that its assembly will touch, and
// passes sizes in bytes. No size may be zero.

// Best returns the fastest implementation that this processor and build have.
func Best() ISA {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return Portable
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL && x.HasBMI2:
		return AVX512
	}
	return AVX2
}

// fastDivider says that dividing beats Newton's method, as it does on AMD's processors.
var fastDivider = vendor() == binary.LittleEndian.Uint32([]byte("AuthenticAMD"))

// variant tells a routine which of its bodies to run.
func variant(size int) int { return int(active)<<4 | size }

// span returns the start of s, which must hold at least n values.
func span[T any](s []T, n int) *byte {
	_ = s[n-1]
	return (*byte)(unsafe.Pointer(unsafe.SliceData(s)))
}

func address[T any](p *T) *byte { return (*byte)(unsafe.Pointer(p)) }

func mul[T Float](c []T, ldc int, a []T, ai, ap int, b []T, ldb, m, n, k int, add bool) {
	if active == Portable {
		mulGo(c, ldc, a, ai, ap, b, ldb, m, n, k, add)
		return
	}
	s := sizeOf[T]()
	mulAsm(variant(s), span(c, (m-1)*ldc+n), ldc*s, span(a, (m-1)*ai+(k-1)*ap+1), ai*s, ap*s,
		span(b, (k-1)*ldb+n), ldb*s, m, n*s, k, add)
}

func dot[T Float](c []T, ldc int, a []T, lda int, b []T, ldb, m, n, k int, add bool) {
	if active == Portable {
		dotGo(c, ldc, a, lda, b, ldb, m, n, k, add)
		return
	}
	s := sizeOf[T]()
	dotAsm(variant(s), span(c, (m-1)*ldc+n), ldc*s, span(a, (m-1)*lda+k), lda*s, span(b, (n-1)*ldb+k), ldb*s, m, n, k*s, add)
}

// activate needs a whole number of vectors.
func activate[T Float](act Activation, a []T, floor T) {
	if active == Portable || act == Identity {
		activateGo(act, a, floor)
		return
	}
	s := sizeOf[T]()
	activateAsm(variant(s), int(act), span(a, roundUp(len(a), lanes[T]())), len(a)*s, address(&floor), fastDivider)
}

// chain overwrites the rows of a up to a whole number of vectors.
func chain[T Float](act Activation, a []T, lda int, u, v []T) {
	if active == Portable {
		chainGo(act, a, lda, u, v)
		return
	}
	s, m, n := sizeOf[T](), len(u), len(v)
	chainAsm(variant(s), int(act), span(a, (m-1)*lda+roundUp(n, lanes[T]())), lda*s, span(u, m), span(v, n), m, n*s)
}

func residuals[T Float](p, y, w []T, c *costs[T]) (cost, slope T) {
	if active == Portable {
		return residualsGo(p, y, w, c)
	}
	var sums [2]T
	s, n := sizeOf[T](), len(p)
	residualsAsm(variant(s), span(p, n), span(y, n), span(w, n), n*s, address(c), address(&sums))
	return sums[0], sums[1]
}

// gather leaves it to the caller to check that the listed rows are in src.
func gather[D, S Float](dst []D, ldd int, src []S, lds int, rows []int, m, n int) {
	if active == Portable {
		gatherGo(dst, ldd, src, lds, rows, m, n)
		return
	}
	var list *byte
	from := span(src, n)
	if rows != nil {
		list = span(rows, m)
	} else {
		from = span(src, (m-1)*lds+n)
	}
	d, s := sizeOf[D](), sizeOf[S]()
	gatherAsm(variant(d)<<4|s, span(dst, (m-1)*ldd+n), ldd*d, from, lds*s, list, m, n)
}

// gatherT leaves it to the caller to check that the listed rows are in src.
func gatherT[T Float](dst []T, ldd int, src []float64, lds int, rows []int, n int) {
	m := len(rows)
	if active == Portable || m < lanes[float64]() || n == 1 {
		gatherTGo(dst, ldd, src, lds, rows, n)
		return
	}
	d := sizeOf[T]()
	gatherTAsm(variant(d)<<4|8, span(dst, (n-1)*ldd+m), ldd*d, span(src, n), lds*8, span(rows, m), m, n)
}

func addScaled[T Float](dst []T, alpha T, s []T) {
	if active == Portable {
		addScaledGo(dst, alpha, s)
		return
	}
	size, n := sizeOf[T](), len(dst)
	addScaledAsm(variant(size), span(dst, n), span(s, n), n*size, address(&alpha))
}

func addProducts(dst []float64, ldd int, alpha float64, a []float64, lda int, b []float64, ldb, m, n int) {
	if active == Portable {
		addProductsGo(dst, ldd, alpha, a, lda, b, ldb, m, n)
		return
	}
	addProductsAsm(variant(8), span(dst, (m-1)*ldd+n), ldd*8, alpha, span(a, (m-1)*lda+n), lda*8, span(b, (m-1)*ldb+n), ldb*8, m, n*8)
}

func descend[T Float](theta []float64, mirror, grad []T, rate float64) {
	if active == Portable {
		descendGo(theta, mirror, grad, rate)
		return
	}
	s, n := sizeOf[T](), len(theta)
	descendAsm(variant(s), span(theta, n), span(mirror, n), span(grad, n), n*s, rate)
}

func momentum[T Float](theta []float64, mirror, grad, v []T, rate float64, mu T) {
	if active == Portable {
		momentumGo(theta, mirror, grad, v, rate, mu)
		return
	}
	s, n := sizeOf[T](), len(theta)
	momentumAsm(variant(s), span(theta, n), span(mirror, n), span(grad, n), span(v, n), n*s, rate, address(&mu))
}

func adam[T Float](theta []float64, mirror, grad, m, v []T, rate, keep float64, numbers *adamNumbers[T]) {
	if active == Portable {
		adamGo(theta, mirror, grad, m, v, rate, keep, numbers)
		return
	}
	s, n := sizeOf[T](), len(theta)
	adamAsm(variant(s), span(theta, n), span(mirror, n), span(grad, n), span(m, n), span(v, n), n*s, rate, keep, address(numbers))
}
