package autoreg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet/internal/robust"
)

const (
	// Reviewed is how many of the latest steps a rule looks back on before it forecasts.
	Reviewed = 32
	// fewestReviewed errors are needed to tell a lasting change from an outlier.
	fewestReviewed = 3
)

// record holds a rule's one-step errors. They show when a series has stopped
// behaving as it did in the fit.
type record struct {
	steps      []int
	line, full []float64 // Without the network, and with it.
}

// newRecord returns the errors that forecasts from the given step on will review.
func (w *walker) newRecord(from int) (r record) {
	if len(w.Spreads) == 0 { // An untested rule has no usual error to judge them by.
		return r
	}
	r.steps = w.data.steps(max(from-Reviewed, w.history))
	for _, t := range r.steps {
		u, predicted := w.data.columns[0][t], w.Near.Constant+w.Near.sum(w.data.columns, t)
		r.line = append(r.line, u-max(predicted, w.floor))
		if w.Net != nil {
			predicted += w.Net.correction(w.row, w.data.columns, t, predicted)
		}
		r.full = append(r.full, u-max(predicted, w.floor))
	}
	return r
}

// amendment is what a review changes in a forecast. The zero value is nothing.
type amendment struct {
	dropNet bool    // The network has been making the errors worse.
	shift   float64 // The errors have been to one side by so much.
	excess  float64 // They have been larger than usual by this share.
}

// review returns what the errors just before origin call for.
func (w *walker) review(origin int) (a amendment) {
	i, _ := slices.BinarySearch(w.record.steps, origin-Reviewed)
	j, _ := slices.BinarySearch(w.record.steps, origin)
	if j-i < fewestReviewed {
		return a
	}
	line, e, usual := w.record.line[i:j], w.record.full[i:j], max(w.Spreads[0], rounding)
	harm := func(k int) float64 { return (math.Abs(e[k]) - math.Abs(line[k])) / usual }
	if a.dropNet = lasting(len(e), 2, harm) > 0; a.dropNet {
		e = line
	}

	n, size := float64(len(e)), 0.0
	for _, v := range e {
		size += min(math.Abs(v)/usual, 6) / n
	}
	a.excess = max(size-1-0.5/math.Sqrt(n), 0)

	// The changes between errors show how noisy they are, whatever their level.
	noise := max(usual, floats.Distance(e[1:], e[:len(e)-1], 2)/math.Sqrt(2*n))
	for _, side := range []float64{1, -1} {
		if run := lasting(len(e), 5, func(k int) float64 { return side * e[k] / noise }); run > 0 {
			// The last error has a veto, so that a shift ends when its cause does.
			sizes := floats.ScaleTo(make([]float64, run), side, e[len(e)-run:])
			last := sizes[run-1]
			a.shift += side * max(min(robust.Quantile(sizes, 0.5), last), 0)
		}
	}
	return a
}

// lasting returns the least k for which the last k of n scores add up to more
// than bar·√k, or 0. No score counts for more than 3, so one outlier is not enough.
func lasting(n int, bar float64, score func(i int) float64) int {
	var sum float64
	for k := 1; k <= n; k++ {
		if sum += min(max(score(n-k), -3), 3); k > 1 && sum > bar*math.Sqrt(float64(k)) {
			return k
		}
	}
	return 0
}
