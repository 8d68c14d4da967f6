package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestUpdates(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		t.Run("float64", testUpdates[float64])
		t.Run("float32", testUpdates[float32])
	})
}

func testUpdates[T Float](t *testing.T) {
	mem := &arena[T]{t: t, rnd: rand.New(rand.NewPCG(2, 2))}
	wide := &arena[float64]{t: t, rnd: mem.rnd}
	numbers := &adamNumbers[T]{0.9, 0.1, 0.99, 0.01, 1e-8}
	for n := 1; n < 150; n++ {
		for _, rule := range []string{"descend", "momentum", "adam"} {
			theta, mirror, g, m, v := wide.random(n), mem.random(n), mem.random(n), mem.random(n), mem.random(n)
			for i := range v {
				v[i] = T(math.Exp(3 * float64(v[i])))
			}
			wantTheta, want := slices.Clone(theta), slices.Concat(mirror, m, v, g)
			switch rule {
			case "descend":
				descendGo(wantTheta, want[:n], g, 0.1)
				descend(theta, mirror, g, 0.1)
			case "momentum":
				momentumGo(wantTheta, want[:n], g, want[n:2*n], 0.1, 0.9)
				momentum(theta, mirror, g, m, 0.1, 0.9)
			case "adam":
				adamGo(wantTheta, want[:n], g, want[n:2*n], want[2*n:3*n], 0.1, 0.95, numbers)
				adam(theta, mirror, g, m, v, 0.1, 0.95, numbers)
			}
			got := slices.Concat(mirror, m, v, g)
			for i := range theta {
				got, want = append(got, T(theta[i])), append(want, T(wantTheta[i]))
				if sizeOf[T]() == 4 && mirror[i] != T(theta[i]) {
					t.Fatalf("%s left %v in the mirror of %v", rule, mirror[i], theta[i])
				}
			}
			mem.check(rule, got, want)
			wide.check(rule, nil, nil)
		}
	}
}

func TestAveragesNeverTurnDenormal(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		testDenormals[float64](t, 0x1p-1022)
		testDenormals[float32](t, 0x1p-126)
	})
}

func testDenormals[T Float](t *testing.T, least T) {
	theta, mirror, zero := make([]float64, 3), make([]T, 3), make([]T, 3)
	u, m, v := []T{1, 1, 1}, []T{1, 1, 1}, []T{1, 1, 1}
	for range 1200 {
		momentum(theta, mirror, zero, u, 0.1, 0.5)
		adam(theta, mirror, zero, m, v, 0.1, 1, &adamNumbers[T]{0.5, 0.5, 0.5, 0.5, 1e-8})
		for _, x := range []T{u[0], m[0], v[0]} {
			if x != 0 && max(x, -x) < least {
				t.Fatalf("an average of %T fell to %[1]g", x)
			}
		}
	}
}
