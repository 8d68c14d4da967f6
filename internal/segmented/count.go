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
	_, exact := p.dispersion(best)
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

		var noise float64
		noise, exact = p.dispersion(last)
		free := n - float64(2*k)
		added := len(last.knots) - len(best.knots)
		fall := best.cost - last.cost - p.flukes(best, last, added)
		if free*math.Log1p(2*fall/noise/free) > 2*math.Log(n)*float64(added) || exact && free > 2 {
			best = last
		}
	}
	return best
}

// flukes returns the sum of the n greatest falls in one row's cost from curve a
// to curve b. A segment can always be spent on one stray row, so that much of
// the gain is no evidence for it.
func (p *problem) flukes(a, b curve, n int) float64 {
	before := make([]float64, len(p.e))
	p.residuals(before, a.knots)
	p.residuals(p.e, b.knots)
	greatest := make([]float64, n) // in increasing order
	for r, e := range p.e {
		if fall := p.job.cost(before[r]) - p.job.cost(e); fall > greatest[0] {
			greatest[0] = fall
			slices.Sort(greatest)
		}
	}
	return floats.Sum(greatest)
}

// dispersion returns the fall in cost that equals a rise of 1 in the log
// likelihood, E[ψ²]/E[ψ′] for the criterion's slope ψ at c's residuals. It also
// reports whether they are no more than rounding.
func (p *problem) dispersion(c curve) (noise float64, exact bool) {
	h := p.spread(c.knots)
	e, fitted := p.e, 2*(len(c.knots)-1)
	if max(slices.Max(e), -slices.Min(e)) <= 1e-7*(p.high-p.low) {
		return 0, true
	}
	// Each parameter can cancel one residual, which then says nothing of the noise.
	if len(e) < 100*fitted {
		slices.SortFunc(e, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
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
	return unit * square / curvature, false
}
