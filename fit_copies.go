package sigmoidnet

import (
	"hash/maphash"
	"iter"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// mergeCopies returns weights in which each row that repeats an earlier one has
// handed its weight to that, and the number of such rows. The loss stays the
// same, but no row can be held out while its copy is trained on, which would
// reward learning the noise by heart.
//
// It returns the weights as they are, which may be nil, if copies are few or
// could be separate observations: if equal inputs often have unequal targets,
// or every column has few values.
func mergeCopies(x mat.Matrix, y, weights []float64) (merged []float64, copies int) {
	const mostDistinct = 20_000 // More rows than this are not learned by heart.
	var distinct []int
	repeated, varied := map[int]bool{}, map[int]bool{}
	for row, first := range firstAlike(x, weights) {
		switch {
		case row == first:
			if distinct = append(distinct, row); len(distinct) > mostDistinct {
				return weights, 0
			}
		case y[row] == y[first]:
			repeated[first] = true
			copies++
		default:
			varied[first] = true
		}
	}
	if 10*copies < len(distinct) || 20*len(varied) > len(repeated) || !hasManyValues(x, distinct) {
		return weights, 0
	}

	if merged = slices.Clone(weights); merged == nil {
		merged = slices.Repeat([]float64{1}, len(y))
	}
	for row, first := range firstAlike(x, weights) {
		if row != first && y[row] == y[first] {
			merged[first], merged[row] = merged[first]+merged[row], 0
		}
	}
	return merged, copies
}

// firstAlike yields each row that has weight, with the first that has the same inputs.
func firstAlike(x mat.Matrix, weights []float64) iter.Seq2[int, int] {
	return func(yield func(row, first int) bool) {
		rows, cols := x.Dims()
		var h maphash.Hash
		values, firsts := make([]float64, cols), map[uint64]int{}
		for row := range rows {
			if weights != nil && weights[row] == 0 {
				continue
			}
			h.Reset()
			for _, v := range mat.Row(values, row, x) {
				maphash.WriteComparable(&h, v)
			}
			key := h.Sum64()
			first, seen := firsts[key]
			if !seen {
				first, firsts[key] = row, row
			}
			if !yield(row, first) {
				return
			}
		}
	}
}

// hasManyValues reports whether, on some rows, any column of x is more like a measurement than a category.
func hasManyValues(x mat.Matrix, rows []int) bool {
	const many = 20
	_, cols := x.Dims()
	for j := range cols {
		values := map[float64]bool{}
		for _, row := range rows {
			if values[x.At(row, j)] = true; len(values) == many {
				return true
			}
		}
	}
	return false
}
