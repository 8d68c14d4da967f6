//go:build !amd64 || purego || noasm || !gc

package kernel

// Best returns the fastest implementation that this processor and build have.
func Best() ISA { return Portable }

func mul[T Float](c []T, ldc int, a []T, ai, ap int, b []T, ldb, m, n, k int, add bool) {
	mulGo(c, ldc, a, ai, ap, b, ldb, m, n, k, add)
}

func gather[D, S Float](dst []D, ldd int, src []S, lds int, rows []int, m, n int) {
	gatherGo(dst, ldd, src, lds, rows, m, n)
}

func gatherT[T Float](dst []T, ldd int, src []float64, lds int, rows []int, n int) {
	gatherTGo(dst, ldd, src, lds, rows, n)
}

func dot[T Float](c []T, ldc int, a []T, lda int, b []T, ldb, m, n, k int, add bool) {
	dotGo(c, ldc, a, lda, b, ldb, m, n, k, add)
}

func activate[T Float](act Activation, a []T, floor T)        { activateGo(act, a, floor) }
func chain[T Float](act Activation, a []T, lda int, u, v []T) { chainGo(act, a, lda, u, v) }
func residuals[T Float](p, y, w []T, c *costs[T]) (T, T)      { return residualsGo(p, y, w, c) }
func addScaled[T Float](dst []T, alpha T, s []T)              { addScaledGo(dst, alpha, s) }

func addProducts(dst []float64, ldd int, alpha float64, a []float64, lda int, b []float64, ldb, m, n int) {
	addProductsGo(dst, ldd, alpha, a, lda, b, ldb, m, n)
}

func descend[T Float](theta []float64, mirror, grad []T, rate float64) {
	descendGo(theta, mirror, grad, rate)
}

func momentum[T Float](theta []float64, mirror, grad, v []T, rate float64, mu T) {
	momentumGo(theta, mirror, grad, v, rate, mu)
}

func adam[T Float](theta []float64, mirror, grad, m, v []T, rate, keep float64, numbers *adamNumbers[T]) {
	adamGo(theta, mirror, grad, m, v, rate, keep, numbers)
}
