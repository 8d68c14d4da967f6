package segmented

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// A problem is data with a criterion to minimise on it. Any criterion but the
// square is minimised through a series of weighted least-squares problems.
type problem struct {
	squares
	e []float64 // residuals, by row
}

// newProblem returns a problem whose weights are those of plain least squares.
func (j *job) newProblem(d *data) *problem {
	p := &problem{squares: squares{data: d, job: j, tree: newTree(d.x)}, e: make([]float64, len(d.y))}
	for i := range d.x {
		ys, sum := d.y[d.first[i]:d.first[i+1]], 0.0
		for _, y := range ys {
			sum += y
		}
		p.tree.w[i], p.tree.y[i] = float64(len(ys)), sum/float64(len(ys))
	}
	p.tree.build()
	return p
}

// cost returns the criterion's total for the knots, in the units of job.cost.
func (p *problem) cost(knots []knot) (cost float64) {
	p.residuals(p.e, knots)
	c, unit := p.job.criterion, p.job.unit
	for _, e := range p.e {
		cost += c.Cost(e * unit)
	}
	return cost / unit
}

// spread returns the size of a typical residual of the knots.
func (p *problem) spread(knots []knot) float64 {
	p.residuals(p.e, knots)
	return p.typical(p.e)
}

// typical returns the mean size of residuals, with outliers clipped to a few times itself.
func (p *problem) typical(residuals []float64) float64 {
	mean := math.Inf(1)
	for range 10 {
		sum, before := 0.0, mean
		for _, e := range residuals {
			sum += min(math.Abs(e), 3*before)
		}
		if mean = sum / float64(len(residuals)); mean > 0.8*before {
			break
		}
	}
	return max(mean, 1e-15*(p.high-p.low), 1e-100)
}

// worth returns what a typical residual costs, which sets the scale of a useful gain.
func (j *job) worth(spread float64) float64 {
	return max(0, spread*(j.slope(spread)-j.slope(-spread))/2)
}

// reweight makes the least-squares problem agree with the criterion in its
// slopes at the knots' residuals. Corners of the criterion are rounded off over
// the distance blur, since they would pin the curve to the rows it touches.
func (p *problem) reweight(knots []knot, blur float64) {
	p.residuals(p.e, knots)
	c, unit := p.job.criterion, p.job.unit
	slope := func(e float64) float64 { return c.Slope(e * unit) }
	w, y := p.tree.w, p.tree.y
	most := 0.0
	for i := range p.x {
		// y holds the total slope until the weights are final.
		var weight, pull float64
		for r := p.first[i]; r < p.first[i+1]; r++ {
			e := p.e[r]
			before, after := slope(e-blur), slope(e+blur)
			if before == after {
				pull += after
			} else {
				pull += (p.job.cost(e+blur) - p.job.cost(e-blur)) / (2 * blur)
			}
			// The parabola that has the criterion's slopes at ±e lies above most
			// criteria. For those that curve more sharply, use their curvature.
			a := max(math.Abs(e), blur)
			weight += max((slope(a)-slope(-a))/(2*a), (after-before)/(2*blur))
		}
		w[i], y[i] = weight, pull
		most = max(most, weight)
	}
	if math.IsNaN(most) || math.IsInf(most, 0) {
		p.job.fail(errors.New("the criterion is not finite on these data"))
		return
	}
	most = cmp.Or(most, 1)
	for i, r := range p.first[:len(p.x)] {
		weight := max(w[i], 1e-12*most)
		w[i], y[i] = weight/most, p.y[r]-p.e[r]+y[i]/weight
	}
	p.tree.build()
}

// tolerance is the fraction of a sum of squares that is not worth another sweep.
func (p *problem) tolerance() float64 { return 1e-3 / float64(len(p.y)) }

// A depth says how far a descent goes: to a blur of this fraction of the
// typical residual.
type depth float64

const (
	rough depth = 0.1
	fair  depth = 1e-3
	full  depth = 1e-7
)

// descend returns the local minimum near the knots, whose heights it ignores.
func (p *problem) descend(knots []knot, d depth) curve {
	if p.job.criterion == nil {
		return p.settle(knots, p.tolerance(), 30)
	}
	p.sweep(knots, 0)
	p.solve(knots)
	return p.refine(curve{knots, p.cost(knots)}, 1, d, math.Inf(1))
}

// polish takes a curve that is near a minimum all the way to it.
func (p *problem) polish(knots []knot) curve {
	if p.job.criterion == nil {
		return p.settle(unsettled(knots), 1e-14, 500)
	}
	return p.refine(curve{knots, p.cost(knots)}, rough, full, math.Inf(1))
}

// refine improves c by reweighting, with a blur that starts at the fraction
// from of the typical residual and shrinks whenever progress slows. It gives
// up once it is unlikely to get below bar.
func (p *problem) refine(c curve, from, to depth, bar float64) curve {
	spread := p.spread(c.knots)
	worth := p.job.worth(spread) * max(1, float64(len(p.y))/exploredRows)
	// Among many rows, the last digits of a few residuals make no difference.
	to = max(to, min(fair, depth(len(p.y))*1e-9))
	for blur := from; blur >= to; blur /= 4 {
		start := c.cost
		for range 50 {
			if p.job.stopped() {
				return c
			}
			was := c.cost
			c = p.step(c, float64(blur)*spread)
			if !(was-c.cost > 0.03*float64(blur)*worth) {
				break
			}
		}
		if c.cost-(start-c.cost)-2*float64(blur)*worth > bar {
			break
		}
	}
	return c
}

// step returns c after one round of reweighting, or c itself if that is no gain.
func (p *problem) step(c curve, blur float64) curve {
	p.reweight(c.knots, blur)
	knots := unsettled(c.knots)
	p.sweep(knots, 0)
	p.solve(knots)
	best := curve{knots, p.cost(knots)}

	// Reweighting mostly falls short, so go on in the same direction while that
	// pays. If it overshot, go back.
	factor := 2.0
	if !(best.cost < c.cost) {
		factor = 0.25
	}
	for t := factor; t < 1e3 && t > 0.05; t *= factor {
		next := p.along(c.knots, knots, t)
		if next == nil {
			break
		}
		cost := p.cost(next)
		if cost >= best.cost {
			break
		}
		best = curve{next, cost}
	}
	if best.cost < c.cost {
		return best
	}
	return c
}

// along returns the knots a + t·(b − a), or nil if they are not a sound curve.
func (p *problem) along(a, b []knot, t float64) []knot {
	knots := slices.Clone(a)
	for j := range knots {
		k := &knots[j]
		if x := k.x + t*(b[j].x-k.x); x != k.x {
			if !(x > p.x[0] && x < p.x[len(p.x)-1]) {
				return nil
			}
			*k = p.locate(x)
		}
		k.y = a[j].y + t*(b[j].y-a[j].y)
		if j > 0 && k.i <= knots[j-1].i || p.wild(*k) {
			return nil
		}
	}
	return knots
}
