package kernel

import "math"

// The primitives in portable Go. The assembly must agree with them to rounding.
// A matrix is a slice and the distance between its rows.

// mulGo sets the m×n matrix c to a·b, or adds that to it. Element (i, p) of the
// m×k matrix a is a[i*ai+p*ap], so a may be transposed.
func mulGo[T Float](c []T, ldc int, a []T, ai, ap int, b []T, ldb, m, n, k int, add bool) {
	if !add {
		for i := range m {
			clear(c[i*ldc:][:n])
		}
	}
	// Two rows of c and four of b at a time are as many as fit in registers.
	p := 0
	for ; p+4 <= k; p += 4 {
		i := 0
		for ; i+2 <= m; i += 2 {
			addRows4x2(c[i*ldc:][:n], c[(i+1)*ldc:], a[i*ai+p*ap:], ai, ap, b[p*ldb:], ldb)
		}
		if i < m {
			addRows4(c[i*ldc:][:n], a[i*ai+p*ap:], ap, b[p*ldb:], ldb)
		}
	}
	for ; p+2 <= k; p += 2 {
		for i := range m {
			addRows2(c[i*ldc:][:n], a[i*ai+p*ap], a[i*ai+(p+1)*ap], b[p*ldb:], b[(p+1)*ldb:])
		}
	}
	if p < k {
		for i := range m {
			addScaledGo(c[i*ldc:][:n], a[i*ai+p*ap], b[p*ldb:])
		}
	}
}

func addRows4x2[T Float](c0, c1, a []T, ai, ap int, b []T, ldb int) {
	n := len(c0)
	c1, b0, b1, b2, b3 := c1[:n], b[:n], b[ldb:][:n], b[2*ldb:][:n], b[3*ldb:][:n]
	s0, s1, s2, s3 := a[0], a[ap], a[2*ap], a[3*ap]
	t0, t1, t2, t3 := a[ai], a[ai+ap], a[ai+2*ap], a[ai+3*ap]
	for j := range c0 {
		v0, v1, v2, v3 := b0[j], b1[j], b2[j], b3[j]
		c0[j] += s0*v0 + s1*v1 + s2*v2 + s3*v3
		c1[j] += t0*v0 + t1*v1 + t2*v2 + t3*v3
	}
}

func addRows4[T Float](c, a []T, ap int, b []T, ldb int) {
	n := len(c)
	b0, b1, b2, b3 := b[:n], b[ldb:][:n], b[2*ldb:][:n], b[3*ldb:][:n]
	s0, s1, s2, s3 := a[0], a[ap], a[2*ap], a[3*ap]
	for j := range c {
		c[j] += s0*b0[j] + s1*b1[j] + s2*b2[j] + s3*b3[j]
	}
}

func addRows2[T Float](c []T, s0, s1 T, b0, b1 []T) {
	b0, b1 = b0[:len(c)], b1[:len(c)]
	for j := range c {
		c[j] += s0*b0[j] + s1*b1[j]
	}
}

// dotGo sets the m×n matrix c to a·bᵀ, or adds that to it. The rows of a and b have length k.
func dotGo[T Float](c []T, ldc int, a []T, lda int, b []T, ldb, m, n, k int, add bool) {
	for i := range m {
		dst, v := c[i*ldc:][:n], a[i*lda:][:k]
		if !add {
			clear(dst)
		}
		j := 0
		for ; j+4 <= n; j += 4 {
			addDots4((*[4]T)(dst[j:]), v, b[j*ldb:], ldb)
		}
		for ; j < n; j++ {
			dst[j] += dotRow(v, b[j*ldb:])
		}
	}
}

func addDots4[T Float](dst *[4]T, v, b []T, ldb int) {
	k := len(v)
	b0, b1, b2, b3 := b[:k], b[ldb:][:k], b[2*ldb:][:k], b[3*ldb:][:k]
	s0, s1, s2, s3 := dst[0], dst[1], dst[2], dst[3]
	for p, v := range v {
		s0, s1, s2, s3 = s0+b0[p]*v, s1+b1[p]*v, s2+b2[p]*v, s3+b3[p]*v
	}
	dst[0], dst[1], dst[2], dst[3] = s0, s1, s2, s3
}

func dotRow[T Float](v, b []T) T {
	var s0, s1 T // Two sums, so that one addition need not wait for the last.
	b = b[:len(v)]
	for p := 1; p < len(v); p += 2 {
		s0, s1 = s0+v[p-1]*b[p-1], s1+v[p]*b[p]
	}
	if last := len(v) - 1; last%2 == 0 {
		s0 += v[last] * b[last]
	}
	return s0 + s1
}

// activateGo replaces each r in a by σ(r). Sigmoids are 0 below floor.
func activateGo[T Float](act Activation, a []T, floor T) {
	switch act {
	case Sigmoid:
		sigmoidGo(a, floor)
	case HardSigmoid:
		for i, r := range a {
			a[i] = min(max((r+3)*(1.0/6), 0), 1)
		}
	case ReLU:
		for i, r := range a {
			a[i] = max(r, 0)
		}
	case Identity:
	}
}

// powers holds the bits of 2^(k/128), less what shifting k up to the exponent adds.
var powers = func() (bits [128]uint64) {
	for k := range bits {
		bits[k] = math.Float64bits(math.Exp2(float64(k)/128)) - uint64(k)<<45
	}
	return bits
}()

// sigmoidGo takes one division a value. With r = x − n·step, where step is
// ln(2)/128 and |x| ≤ step/2, eˣ is (even + x)/(even − x) to 2e-16, by Padé's
// [2/2] approximant. So
//
//	σ(r) = 1/(1 + 2^(n/128)·e⁻ˣ) = (even + x)/(even + x + 2^(n/128)·(even − x))
func sigmoidGo[T Float](a []T, floor T) {
	const (
		ceiling = 40       // σ rounds to 1 from here on.
		shifter = 0x1.8p52 // Adding it leaves n in the low bits.
		step    = math.Ln2 / 128
		stepHi  = 0x1.62e42fefp-8 // Short enough for n·stepHi to be exact.
	)
	for i, v := range a {
		if v < floor {
			a[i] = 0
			continue
		}
		if v > ceiling {
			a[i] = 1
			continue
		}
		r := float64(v)
		z := shifter - r*(1/step)
		n, bits := z-shifter, math.Float64bits(z)
		x := r + n*stepHi + n*(step-stepHi)
		even := 2 + x*x*(1.0/6)
		power := math.Float64frombits(powers[bits%128] + bits<<45)
		a[i] = T((even + x) / (even + x + power*(even-x)))
	}
}

// chainGo applies the chain rule to a matrix of activations, in place: element
// (i, j), which holds σ(r), becomes u[i]·v[j]·σ′(r).
func chainGo[T Float](act Activation, a []T, lda int, u, v []T) {
	for i, u := range u {
		row := a[i*lda:][:len(v)]
		switch act {
		case Sigmoid:
			for j, a := range row {
				row[j] = u * v[j] * (a - a*a)
			}
		case HardSigmoid:
			for j, a := range row {
				row[j] = u * v[j] * (indicator[T](a-a*a > 0) * (1.0 / 6))
			}
		case ReLU:
			for j, a := range row {
				row[j] = u * v[j] * indicator[T](a > 0)
			}
		case Identity:
			for j := range row {
				row[j] = u * v[j]
			}
		}
	}
}

// indicator returns 1 or 0, without a branch for the processor to mispredict.
func indicator[T Float](b bool) T {
	var i int
	if b {
		i = 1
	}
	return T(i)
}

// costs holds the bias and a Criterion's numbers in the order that the assembly
// reads them. Factor turns a slope into the derivative of the loss by a prediction.
type costs[T Float] struct{ bias, gain, lo, hi, half, factor T }

// residualsGo replaces each value in p by w·t·factor, with e = y − (p + bias) and
// t as in Criterion. It returns the sums of w·t·(e − half·t) and of the new p.
func residualsGo[T Float](p, y, w []T, c *costs[T]) (cost, slope T) {
	y, w = y[:len(p)], w[:len(p)]
	for i := range p {
		e := y[i] - (p[i] + c.bias)
		t := min(max(e*c.gain*c.gain, c.lo), c.hi)
		p[i] = w[i] * t * c.factor
		cost, slope = cost+w[i]*t*(e-c.half*t), slope+p[i]
	}
	return cost, slope
}

// gatherGo copies m rows of n values from src to dst: those listed in rows, or
// the first m if that is nil.
func gatherGo[D, S Float](dst []D, ldd int, src []S, lds int, rows []int, m, n int) {
	alike, _ := any(src).([]D)
	for i := range m {
		row := i
		if rows != nil {
			row = rows[i]
		}
		to := dst[i*ldd:][:n]
		if alike != nil && n > 8 {
			copy(to, alike[row*lds:][:n])
			continue
		}
		for j, v := range src[row*lds:][:n] {
			to[j] = D(v)
		}
	}
}

// gatherTGo copies the first n values of each listed row of src to a column of dst.
func gatherTGo[T Float](dst []T, ldd int, src []float64, lds int, rows []int, n int) {
	for j := range n {
		to, from := dst[j*ldd:][:len(rows)], src[j:]
		for i, row := range rows {
			to[i] = T(from[row*lds])
		}
	}
}

func addScaledGo[T Float](dst []T, alpha T, s []T) {
	s = s[:len(dst)]
	for i := range dst {
		dst[i] += alpha * s[i]
	}
}

// addProductsGo adds alpha·a·b to dst, element by element, in m rows of n.
func addProductsGo(dst []float64, ldd int, alpha float64, a []float64, lda int, b []float64, ldb, m, n int) {
	for i := range m {
		dst, a, b := dst[i*ldd:][:n], a[i*lda:][:n], b[i*ldb:][:n]
		for j := range dst {
			dst[j] += alpha * a[j] * b[j]
		}
	}
}
