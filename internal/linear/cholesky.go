package linear

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet/internal/kernel"
)

// Gram sums the weighted outer products of rows, a block of rows at a time.
// Only the lower triangle of the sum is meaningful.
type Gram struct{ sum, rows, weighted kernel.Matrix }

const gramBlock = 96

// NewGram returns an empty sum of rows of length n.
func NewGram(n int) *Gram {
	g := &Gram{kernel.NewMatrix(n, n, nil), kernel.NewMatrix(gramBlock, n, nil), kernel.NewMatrix(gramBlock, n, nil)}
	g.Reset()
	return g
}

// Reset empties the sum.
func (g *Gram) Reset() {
	clear(g.sum.Data)
	g.rows.Rows = 0
}

// Add adds weight·row·rowᵀ. A weight of zero costs nothing.
func (g *Gram) Add(row []float64, weight float64) {
	if weight == 0 {
		return
	}
	copy(g.rows.Row(g.rows.Rows), row)
	floats.ScaleTo(g.weighted.Row(g.rows.Rows), weight, row)
	if g.rows.Rows++; g.rows.Rows == gramBlock {
		g.Sum()
	}
}

// Sum returns the sum so far, not a copy.
func (g *Gram) Sum() kernel.Matrix {
	const band = 64 // Each band of the sum ends at the diagonal.
	for lo, n := 0, g.sum.Rows; lo < n; lo += band {
		sum, left, right := g.sum, g.weighted.T(), g.rows
		sum.Data, left.Data = sum.Data[lo*n:], left.Data[lo:]
		sum.Rows, sum.Cols = min(band, n-lo), min(lo+band, n)
		left.Rows, left.Cols, right.Cols = sum.Rows, right.Rows, sum.Cols
		kernel.AddProduct(sum, left, right)
	}
	g.rows.Rows = 0
	return g.sum
}

// gram returns the lower triangle of zᵀ·diag(weights)·z.
func gram(z kernel.Matrix, weights []float64) kernel.Matrix {
	g := NewGram(z.Cols)
	for i, w := range weights {
		g.Add(z.Row(i), w)
	}
	return g.Sum()
}

// Solve overwrites b with the solution of a·x = b, and a with its Cholesky
// factor. It reads a's lower triangle. Where skip is set x is 0, and Solve sets
// it for columns that depend on those before.
func Solve(a kernel.Matrix, skip []bool, b []float64) {
	factorize(a, skip, 1e-15)
	substitute(a, skip, b)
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
