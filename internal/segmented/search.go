package segmented

import (
	"math"
	"slices"
)

// explore looks for a better minimum than best. It disturbs a few knots, descends,
// and goes on from the result if that is about as good, until the given number
// of rounds in a row have gained nothing to speak of.
func (p *problem) explore(best curve, patience int) curve {
	if len(best.knots) == 2 || len(best.knots) == len(p.x) {
		return best
	}
	current := best
	share := best.cost / float64(len(p.y)) // what one row costs
	if p.job.criterion != nil {
		share = p.job.worth(p.spread(best.knots))
	}
	for round, end := 0, patience; round < min(end, 3*patience) && !p.job.stopped(); round++ {
		var c curve
		if p.job.criterion == nil {
			c = p.descend(p.kick(current.knots), fair)
		} else {
			c = p.venture(current, best.cost)
		}
		if c.cost < max(current.cost, best.cost+3*share*p.job.rand.ExpFloat64()) {
			current = c
		}
		if c.cost < best.cost-share/100 {
			end = round + patience
		}
		best = better(best, c)
	}
	return best
}

// venture is a round of explore under a criterion, where descent is dear. It
// tries a few kicks by least squares, and descends from the most promising.
func (p *problem) venture(from curve, bar float64) curve {
	spread, rand := p.spread(from.knots), p.job.rand
	p.reweight(from.knots, spread*math.Exp2(3*rand.Float64()-2))

	// The weights favour the curve that they came from, so where that is cheap,
	// sometimes renew them before the knots have slid back.
	if len(p.y) < exploredRows/2 && rand.IntN(2) == 0 {
		knots := p.kick(from.knots)
		p.solve(knots)
		return p.refine(curve{knots, p.cost(knots)}, 1, fair, bar)
	}

	same := p.settle(unsettled(from.knots), p.tolerance(), 30)
	best := curve{cost: p.cost(same.knots) + p.job.worth(spread)*(float64(len(from.knots))+0.02*float64(len(p.y)))}
	for range 4 {
		if c := p.settle(p.kick(from.knots), p.tolerance(), 30); !p.same(c, same) {
			best = better(best, curve{c.knots, p.cost(c.knots)})
		}
	}
	if best.knots == nil {
		return from
	}
	return p.refine(best, 0.25, fair, bar)
}

// kick returns the knots with a few moved in a way that descent would not.
func (p *problem) kick(knots []knot) []knot {
	knots = slices.Clone(knots)
	rand, n := p.job.rand, len(knots)
	inner := func() int { return 1 + rand.IntN(len(knots)-2) }
	add := func(i int) { knots = insert(knots, p.on(max(0, min(i, len(p.x)-1)))) }
	// Short segments get their share of new knots, and so do long ones.
	anywhere := func() int {
		if rand.IntN(2) == 0 {
			return rand.IntN(len(p.x))
		}
		j := rand.IntN(len(knots) - 1)
		return knots[j].i + rand.IntN(knots[j+1].i-knots[j].i+1)
	}
	// near returns a distance of 1 or more, as likely to be of one size as another.
	near := func() int { return int(math.Pow(2+float64(len(p.x))/float64(n), rand.Float64()*rand.Float64())) }

	count := 1 + rand.IntN(3)
	switch rand.IntN(6) {
	case 0, 1: // Try a step or a spike, whose knots are of use only together.
		i := anywhere()
		for range max(count, 2) {
			add(i)
			i += near()
		}
		p.sweep(knots, 0)
	case 2, 3, 4: // Drop knots however useful, and put them elsewhere.
		for range min(count, n-2) {
			knots = remove(knots, inner())
		}
		i := anywhere()
		for range n - len(knots) {
			add(i)
			if i += near(); rand.IntN(2) == 0 {
				i = anywhere()
			}
		}
	default: // Slide neighbours together.
		j, by := inner(), near()*(2*rand.IntN(2)-1)
		run := slices.Clone(knots[j:min(j+count, n-1)])
		for range run {
			knots = remove(knots, j)
		}
		for _, k := range run {
			add(k.i + by)
		}
	}
	return p.resize(knots, n-1)
}

// adopt returns knots found on other data as knots of this problem.
func (p *problem) adopt(found []knot, segments int) []knot {
	knots := []knot{p.on(0), p.on(len(p.x) - 1)}
	for _, k := range found[1 : len(found)-1] {
		if k.x > p.x[0] {
			knots = insert(knots, p.locate(k.x))
		}
	}
	return p.resize(knots, segments)
}

// Searching under a criterion reads every row at every step, so it explores
// about this many of them.
const exploredRows = 2000

// search returns the best curve it can find with the given number of segments,
// starting from hint too if that is not nil.
func (j *job) search(d *data, segments int, hint []knot) (*problem, curve) {
	// The least-squares optimum is cheap, and a good start for any criterion.
	p := j.with(nil).newProblem(d)
	best := p.descend(p.start(segments), fair)
	if hint != nil {
		best = better(best, p.descend(p.adopt(hint, segments), fair))
	}
	// Local minima multiply with the segments, but each round gets dearer too.
	best = p.explore(best, min(max(64, segments*segments*segments), 100+6000/segments))
	if p.job = j; j.criterion == nil || j.stopped() {
		return p, best
	}

	best = p.descend(best.knots, rough)
	var starts [][]knot
	if hint != nil {
		starts = append(starts, hint)
	}
	if len(d.y) > 2*exploredRows {
		if few := d.thin(exploredRows); len(few.x) > 4*segments {
			_, c := j.search(few, segments, best.knots)
			starts = append(starts, c.knots)
		}
	}
	// Starts that lead least squares to the same place need only one descent.
	p.reweight(best.knots, p.spread(best.knots))
	distinct := []curve{p.settle(unsettled(best.knots), p.tolerance(), 30)}
	for _, knots := range append(starts, p.start(segments)) {
		c := p.settle(p.adopt(knots, segments), p.tolerance(), 30)
		if !slices.ContainsFunc(distinct, func(d curve) bool { return p.same(c, d) }) {
			distinct = append(distinct, c)
		}
	}
	for _, c := range distinct[1:] {
		best = better(best, p.refine(curve{c.knots, p.cost(c.knots)}, 1, rough, best.cost))
	}
	return p, p.improve(best)
}

// improve refines c under the criterion, and explores from it for as long as
// the size of the data allows.
func (p *problem) improve(c curve) curve {
	segments := len(c.knots) - 1
	c = p.refine(c, rough/4, fair, math.Inf(1))
	return p.explore(c, min(40*segments, 200_000/(len(p.y)+20*segments)))
}

// same reports whether two least-squares minima are, by their costs, one.
func (p *problem) same(a, b curve) bool { return math.Abs(a.cost-b.cost) <= 10*p.tolerance()*b.cost }

func better(a, b curve) curve {
	if b.cost < a.cost {
		return b
	}
	return a
}
