package linear

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet/internal/kernel"
)

// gram returns zᵀ·diag(weights)·z. Rows of weight zero cost nothing.
func gram(z kernel.Matrix, weights []float64) kernel.Matrix {
	const block = 96
	g := kernel.NewMatrix(z.Cols, z.Cols, nil)
	rows, weighted := kernel.NewMatrix(block, z.Cols, nil), kernel.NewMatrix(block, z.Cols, nil)
	n := 0
	for i, w := range weights {
		if w != 0 {
			copy(rows.Row(n), z.Row(i))
			floats.ScaleTo(weighted.Row(n), w, z.Row(i))
			n++
		}
		if n == block || i == len(weights)-1 {
			rows.Rows, weighted.Rows = n, n
			kernel.AddProduct(g, weighted.T(), rows)
			n = 0
		}
	}
	return g
}

// factorize overwrites the lower triangle of a with its Cholesky factor, leaving
// out the columns marked in skip. Unlike gonum's, it goes on past a column of
// which less than the share tol is independent of those before, and marks it.
func factorize(a kernel.Matrix, skip []bool, tol float64) {
	for i := range a.Rows {
		row := a.Row(i)
		for j := range i {
			if skip[j] {
				row[j] = 0
			} else {
				row[j] = (row[j] - kernel.Dot(row[:j], a.Row(j))) / a.Row(j)[j]
			}
		}
		rest := row[i] - kernel.Dot(row[:i], row)
		skip[i] = skip[i] || rest <= tol*row[i]
		row[i] = math.Sqrt(rest)
	}
}

// substitute overwrites b with the solution of L·Lᵀ·x = b, which is 0 where skip is set.
func substitute(l kernel.Matrix, skip []bool, b []float64) {
	for i := range b {
		if skip[i] {
			b[i] = 0
		} else {
			b[i] = (b[i] - kernel.Dot(b[:i], l.Row(i))) / l.Row(i)[i]
		}
	}
	for i := len(b) - 1; i >= 0; i-- {
		if !skip[i] {
			b[i] /= l.Row(i)[i]
			kernel.AddScaled(b[:i], -b[i], l.Row(i))
		}
	}
}
