package cli

import (
	"math"
	"slices"
)

// NoteCode points out a number in the named column that may stand for a missing
// value, which only the user can know. It reports whether there is one.
func (p *Program) NoteCode(name string, values []float64) bool {
	if values = slices.DeleteFunc(slices.Clone(values), math.IsNaN); len(values) == 0 {
		return false
	}
	for _, v := range []float64{slices.Min(values), slices.Max(values)} {
		rest := slices.DeleteFunc(slices.Clone(values), func(w float64) bool { return w == v })
		uses := len(values) - len(rest)
		if v == 0 || v != math.Trunc(v) || uses < 3 || len(rest) == 0 {
			continue
		}
		if lo, hi := slices.Min(rest), slices.Max(rest); lo < hi && max(lo-v, v-hi) > 2*(hi-lo) {
			p.Notef("%q is %.0f in %d rows, far from its other values. If that stands for a missing value, add -missing %.0f.", name, v, uses, v)
			return true
		}
	}
	return false
}
