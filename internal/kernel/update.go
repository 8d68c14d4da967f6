package kernel

import "math"

// Update is a θ and the gradient by which a rule is to move it.
//
// A narrowed Update has the gradient in float32, beside a rounded copy of θ to
// evaluate it at. Each rule keeps that copy current in the same pass, since with
// small batches, converting back and forth would cost more than float32 saves.
type Update struct {
	Theta, Grad     []float64
	Theta32, Grad32 []float32 // Nil until Narrow is called.
}

// Narrow moves u to float32. Call it again whenever anything but a rule has changed θ.
func (u *Update) Narrow() {
	if u.Theta32 == nil {
		u.Theta32, u.Grad32 = make([]float32, len(u.Theta)), make([]float32, len(u.Theta))
	}
	convert(u.Theta32, u.Theta)
}

// Flat reports whether no element of the gradient is larger than tolerance.
func (u *Update) Flat(tolerance float64) bool {
	return within(u.Grad, tolerance) && within(u.Grad32, tolerance)
}

func within[T Float](grad []T, tolerance float64) bool {
	for _, g := range grad {
		if !(math.Abs(float64(g)) <= tolerance) {
			return false
		}
	}
	return true
}

// Descend sets θ ← θ − ηg.
func (u *Update) Descend(eta float64) {
	if u.Grad32 != nil {
		descend(u.Theta, u.Theta32, u.Grad32, eta)
	} else if len(u.Theta) > 0 {
		descend(u.Theta, u.Theta, u.Grad, eta)
	}
}

// Momentum sets v ← μv + g and θ ← θ − ηv.
func (u *Update) Momentum(v *Average, eta, mu float64) {
	if n := len(u.Theta); u.Grad32 != nil {
		momentum(u.Theta, u.Theta32, u.Grad32, takeOver(&v.narrow, &v.wide, n), eta, float32(mu))
	} else if n > 0 {
		momentum(u.Theta, u.Theta, u.Grad, takeOver(&v.wide, &v.narrow, n), eta, mu)
	}
}

// AdamStep holds the numbers of one step of Adam.
type AdamStep struct{ Beta1, Beta2, Rate, Epsilon, Keep float64 }

// Adam updates the averages m and v, and sets θ ← Keep·θ − Rate·m/(√v + Epsilon).
func (u *Update) Adam(m, v *Average, s *AdamStep) {
	if n := len(u.Theta); u.Grad32 != nil {
		adamIn(u.Theta, u.Theta32, u.Grad32, takeOver(&m.narrow, &m.wide, n), takeOver(&v.narrow, &v.wide, n), s)
	} else if n > 0 {
		adamIn(u.Theta, u.Theta, u.Grad, takeOver(&m.wide, &m.narrow, n), takeOver(&v.wide, &v.narrow, n), s)
	}
}

func adamIn[T Float](theta []float64, mirror, grad, m, v []T, s *AdamStep) {
	var k adamNumbers[T]
	k.beta1, k.rest1, k.beta2, k.rest2, k.epsilon = T(s.Beta1), T(1-s.Beta1), T(s.Beta2), T(1-s.Beta2), T(s.Epsilon)
	adam(theta, mirror, grad, m, v, s.Rate, s.Keep, &k)
}

// Average is what a rule remembers of each parameter's gradients, in the
// precision of the last. The zero value has seen none.
type Average struct {
	wide   []float64
	narrow []float32
}

// Len returns the number of parameters, or 0 before the first update.
func (a *Average) Len() int { return len(a.wide) + len(a.narrow) }

// takeOver returns *dst, which it first makes, from *src if that is set.
func takeOver[D, S Float](dst *[]D, src *[]S, n int) []D {
	if *dst == nil {
		*dst = make([]D, n)
		if *src != nil {
			convert(*dst, *src)
		}
		*src = nil
	}
	return *dst
}
