package segmented

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// mostChosen is the most segments that choose returns.
	mostChosen = 50

	// patience is how many counts beyond the best so far are tried.
	patience = 5

	// Under a criterion, the count is chosen on about this many rows.
	countedRows = 50_000

	// leastStretch is the fewest rows that give an estimate of the noise.
	leastStretch = 30
)

// choose returns a curve with as many segments as the data support, by the
// Bayesian information criterion: each further segment must raise twice
// the log likelihood by ln(rows) for its height, and as much for its breakpoint.
func (j *job) choose(d *data) curve {
	if j.criterion != nil {
		d = d.thin(countedRows)
	}
	p := j.newProblem(d)
	n := float64(len(d.y))
	most := min(mostChosen, len(d.x)-1, (len(d.y)-1)/2)
	plans := p.newPlanner(mostChosen / 2)

	best := p.descend(plans.plan(1), fair)
	last := best
	exact := p.exact(best)
	for k := 2; k <= most && k < len(best.knots)+patience && !exact && !j.stopped(); k++ {
		depth, rounds := fair, 10
		if j.criterion != nil {
			depth, rounds = rough, min(rounds, 4000/len(d.y))
			p.reweight(last.knots, p.spread(last.knots))
		}
		grown := p.grow(unsettled(last.knots))
		last = p.explore(better(p.descend(plans.plan(k), depth), p.descend(grown, depth)), rounds)
		if j.criterion == nil {
			last = p.polish(last.knots)
		}

		exact = p.exact(last)
		free, added := n-float64(2*k), float64(len(last.knots)-len(best.knots))
		if exact && free > 2 || free*math.Log1p(2*p.evidence(best, last)/free) > 2*math.Log(n)*added {
			best = last
		}
	}
	return best
}

// exact reports whether c's residuals are no more than rounding.
func (p *problem) exact(c curve) bool {
	p.residuals(p.e, c.knots)
	return max(slices.Max(p.e), -slices.Min(p.e)) <= 1e-7*(p.high-p.low)
}

// evidence returns the rise in log likelihood from curve a to curve b, which has
// more segments. A segment can always be spent on one stray row, so for each
// that is added, the row that gains most does not count.
func (p *problem) evidence(a, b curve) (sum float64) {
	before := make([]float64, len(p.e))
	p.residuals(before, a.knots)
	p.residuals(p.e, b.knots)
	overall := p.dispersion(p.e, 2*(len(b.knots)-1))
	flukes := make([]float64, len(b.knots)-len(a.knots)) // in increasing order
	// Noise often grows with y, and a fall in cost says less where it is high. So
	// each stretch of rows has its own, though too few to trust a low one.
	stretch := max(leastStretch, len(p.e)/20)
	var noise float64
	for r, e := range p.e {
		if r%stretch == 0 {
			end := min(r+stretch, len(p.e))
			noise = max(overall, p.dispersion(p.e[max(0, end-stretch):end], 0))
		}
		gain := (p.job.cost(before[r]) - p.job.cost(e)) / noise
		if sum += gain; gain > flukes[0] {
			flukes[0] = gain
			slices.Sort(flukes)
		}
	}
	return sum - floats.Sum(flukes)
}

// dispersion returns the fall in cost that equals a rise of 1 in the log
// likelihood, E[ψ²]/E[ψ′] for the criterion's slope ψ at the residuals e, to
// which the given number of parameters were fitted.
func (p *problem) dispersion(e []float64, fitted int) float64 {
	h := p.typical(e)
	// Each parameter can cancel one residual, which then says nothing of the noise.
	if len(e) < 100*fitted {
		e = slices.SortedFunc(slices.Values(e), func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
		e = e[min(fitted, len(e)-1):]
		h = max(h, math.Abs(e[len(e)/2]))
	}
	unit := p.job.slope(h) - p.job.slope(-h)
	if !(unit > 0) {
		unit = 1
	}
	var square, curvature float64
	for _, e := range e {
		s := p.job.slope(e) / unit
		square += s * s
		curvature += (p.job.slope(e+h) - p.job.slope(e-h)) / unit / (2 * h)
	}
	if square == 0 { // the criterion minds none of them
		return tiny
	}
	return unit * square / curvature
}
