package kernel

import "math"

// The update rules in portable Go. θ is float64 whatever T is. In float32, each
// rule also leaves a rounded copy of θ in mirror.

func descendGo[T Float](theta []float64, mirror, grad []T, rate float64) {
	for i, g := range grad[:len(theta)] {
		theta[i] -= rate * float64(g)
	}
	reflectGo(mirror, theta)
}

// An average of gradients that are all zero decays into denormals and stays
// there. Adding tiny and taking it away again rounds it off first.
func tiny[T Float]() T {
	if sizeOf[T]() == 4 {
		return 1e-15
	}
	return 1e-150
}

func momentumGo[T Float](theta []float64, mirror, grad, v []T, rate float64, mu T) {
	v, small := v[:len(theta)], tiny[T]()
	for i, g := range grad[:len(theta)] {
		v[i] = mu*v[i] + g + small - small
		theta[i] -= rate * float64(v[i])
	}
	reflectGo(mirror, theta)
}

// adamNumbers are in the order that the assembly reads them. Each rest is 1 − β.
type adamNumbers[T Float] struct{ beta1, rest1, beta2, rest2, epsilon T }

func adamGo[T Float](theta []float64, mirror, grad, m, v []T, rate, keep float64, numbers *adamNumbers[T]) {
	m, v, k, small := m[:len(theta)], v[:len(theta)], *numbers, tiny[T]()
	for i, g := range grad[:len(theta)] {
		m[i] = k.beta1*m[i] + k.rest1*g + small - small
		v[i] = k.beta2*v[i] + (k.rest2*g*g + small*small)
		theta[i] = keep*theta[i] - rate*float64(m[i])/(math.Sqrt(float64(v[i]))+float64(k.epsilon))
	}
	reflectGo(mirror, theta)
}

func reflectGo[T Float](mirror []T, theta []float64) {
	if sizeOf[T]() == 4 {
		gatherGo(mirror, 0, theta, 0, nil, 1, len(theta))
	}
}
