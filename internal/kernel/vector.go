package kernel

import (
	"math"
	"math/bits"
	"slices"
)

// AddScaled adds alpha·s to dst.
func AddScaled[T Float](dst []T, alpha T, s []T) {
	if len(dst) > 0 {
		addScaled(dst, alpha, s[:len(dst)])
	}
}

// AddProducts adds alpha·a·b to dst, element by element. They are m rows of n, and
// a stride of 0 makes one row stand for all. No size may be zero.
func AddProducts(dst []float64, ldd int, alpha float64, a []float64, lda int, b []float64, ldb, m, n int) {
	addProducts(dst, ldd, alpha, a, lda, b, ldb, m, n)
}

// Dot returns the dot product of a and b.
func Dot[T Float](a, b []T) T {
	var sum [1]T
	if len(a) > 0 {
		dot(sum[:], 0, a, 0, b, 0, 1, 1, len(a), false)
	}
	return sum[0]
}

// convert copies src to dst, which is as long and not empty.
func convert[D, S Float](dst []D, src []S) { gather(dst, 0, src, 0, nil, 1, len(src)) }

// FindNonFinite returns the index of the first NaN or infinity in v, or -1.
func FindNonFinite(v []float64) int {
	const chunk = 1024
	for lo := 0; lo < len(v); lo += chunk {
		s := v[lo:min(lo+chunk, len(v))]
		if Dot(s, s) <= math.MaxFloat64 {
			continue
		}
		// The sum of squares may merely have overflowed.
		if i := slices.IndexFunc(s, func(v float64) bool { return !(math.Abs(v) <= math.MaxFloat64) }); i >= 0 {
			return lo + i
		}
	}
	return -1
}

// Permute fills p with a random order of 0 to len(p)−1, by Fisher and Yates's
// method. A call of a rand.Source for each row would cost a small model a third
// of its training time, so it runs wyrand from seed, in line.
func Permute(p []int, seed uint64) {
	for i := 0; i < len(p); i += 2 {
		seed += 0xa0761d6478bd642f
		hi, lo := bits.Mul64(seed, seed^0xe7037ed1a0b428db)
		j, rest := bits.Mul64(hi^lo, uint64(i+1))
		p[i] = p[j]
		p[j] = i
		if i+1 < len(p) { // One draw has bits enough for two rows.
			j, _ = bits.Mul64(rest, uint64(i+2))
			p[i+1] = p[j]
			p[j] = i + 1
		}
	}
}
