package sigmoidnet

import (
	"iter"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet/internal/kernel"
)

// Batches splits the rows 0 to n−1 at random into batches for one epoch. There
// are ⌈n/size⌉ batches, which hold every row once and differ in size by at most
// one. A nil src keeps the rows in order. Each pass over the sequence shuffles
// anew, and the batches are the caller's to keep.
//
// Batches panics if n is negative or size is not positive.
func Batches(n, size int, src rand.Source) iter.Seq[[]int] {
	if n < 0 || size < 1 {
		panic("sigmoidnet: Batches needs n ≥ 0 and size ≥ 1")
	}
	return func(yield func([]int) bool) { deal(make([]int, n), size, src, yield) }
}

// deal is one epoch of Batches, in a slice that Train uses again and again.
func deal(rows []int, size int, src rand.Source, yield func([]int) bool) {
	if len(rows) == 0 {
		return
	}
	if src != nil {
		kernel.Permute(rows, src.Uint64())
	} else {
		for i := range rows {
			rows[i] = i
		}
	}
	batches := (len(rows)-1)/size + 1
	each, spare := len(rows)/batches, len(rows)%batches
	for k := range batches {
		n := each
		if k < spare {
			n++
		}
		if !yield(rows[:n:n]) {
			return
		}
		rows = rows[n:]
	}
}

// Windows turns a series into rows for forecasting: each row of x holds lags
// consecutive values, oldest first, and y holds the value that came next.
// Both are copies. A NaN in the series goes into every row that spans it, so
// training reports the gap.
//
// Windows panics unless 0 < lags < len(series).
func Windows(series []float64, lags int) (x *mat.Dense, y []float64) {
	if lags < 1 || lags >= len(series) {
		panic("sigmoidnet: Windows needs 0 < lags < len(series)")
	}
	n := len(series) - lags
	x, y = mat.NewDense(n, lags, nil), make([]float64, n)
	for i := range n {
		x.SetRow(i, series[i:i+lags])
		y[i] = series[i+lags]
	}
	return x, y
}
