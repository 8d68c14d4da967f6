//go:build !amd64 || purego || noasm || !gc

package kernel

// Best returns the fastest implementation that this processor and build have.
func Best() ISA { return Portable }

func mul[T float](c []T, ldc int, a []T, ai, ap int, b []T, ldb, m, n, k int, add bool) {
	mulGo(c, ldc, a, ai, ap, b, ldb, m, n, k, add)
}

func gather[D, S float](dst []D, ldd int, src []S, lds int, rows []int, m, n int) {
	gatherGo(dst, ldd, src, lds, rows, m, n)
}

func gatherT[T float](dst []T, ldd int, src []float64, lds int, rows []int, n int) {
	gatherTGo(dst, ldd, src, lds, rows, n)
}

func dot[T float](c []T, ldc int, a []T, lda int, b []T, ldb, m, n, k int, add bool) {
	dotGo(c, ldc, a, lda, b, ldb, m, n, k, add)
}

func activate[T float](act Activation, a []T, floor T)        { activateGo(act, a, floor) }
func chain[T float](act Activation, a []T, lda int, u, v []T) { chainGo(act, a, lda, u, v) }
func residuals[T float](p, y, w []T, c *costs[T]) T           { return residualsGo(p, y, w, c) }
func addScaled(dst []float64, alpha float64, s []float64)     { addScaledGo(dst, alpha, s) }
func momentum(theta, v, grad []float64, rate, mu float64)     { momentumGo(theta, v, grad, rate, mu) }
func adam(theta, m, v, grad []float64, s *AdamStep)           { adamGo(theta, m, v, grad, s) }
