package kernel

import (
	"math"
	"math/bits"
	"slices"
)

// AddScaled adds alpha·s to dst.
func AddScaled(dst []float64, alpha float64, s []float64) {
	if len(dst) > 0 {
		addScaled(dst, alpha, s[:len(dst)])
	}
}

// Dot returns the dot product of a and b.
func Dot(a, b []float64) float64 {
	var sum [1]float64
	if len(a) > 0 {
		dot(sum[:], a, 0, b[:len(a)], 0)
	}
	return sum[0]
}

// Momentum sets v ← μv + g and θ ← θ − ηv.
func Momentum(theta, v, grad []float64, eta, mu float64) {
	if n := len(theta); n > 0 {
		momentum(theta, v[:n], grad[:n], eta, mu)
	}
}

// AdamStep holds the numbers of one step of Adam, in the order that the assembly reads them.
type AdamStep struct{ Beta1, Beta2, Rate, Epsilon, Keep float64 }

// Adam updates the averages m and v, and sets θ ← Keep·θ − Rate·m/(√v + Epsilon).
func Adam(theta, m, v, grad []float64, s *AdamStep) {
	if n := len(theta); n > 0 {
		adam(theta, m[:n], v[:n], grad[:n], s)
	}
}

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

// Permute fills p with a random order of 0 to len(p)−1. It runs SplitMix64 from
// seed in line, since a call of a rand.Source for each row would cost a small
// model a third of its training time.
func Permute(p []int, seed uint64) {
	for i := range p {
		seed += 0x9e3779b97f4a7c15
		z := (seed ^ seed>>30) * 0xbf58476d1ce4e5b9
		z = (z ^ z>>27) * 0x94d049bb133111eb
		j, _ := bits.Mul64(z, uint64(i+1))
		p[i] = p[j]
		p[j] = i
	}
}
