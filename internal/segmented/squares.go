package segmented

import (
	"math"
	"slices"
)

// A knot lies on the distinct x numbered i, or in the gap after it. No two knots
// share an i, so every knot has a point of its own to fix its height. That
// loses nothing: two knots in one gap fit no better than one at each end of it.
type knot struct {
	i       int
	x, y    float64
	settled bool // nothing near it has changed since it was last placed
}

// A curve's first and last knots lie on the first and last x.
type curve struct {
	knots []knot
	cost  float64
}

// squares is a weighted least-squares problem with one point for each distinct
// x. Once its tree is built, no operation reads more than a few of the points.
type squares struct {
	*data
	job  *job
	tree tree

	// For the knots last given to prepare: the points of each segment, and what
	// the points up to and beyond each knot say of its height.
	segments, before, beyond []line

	rights [places + 1]line // for place
}

// on returns a knot on the distinct x numbered i.
func (s *squares) on(i int) knot { return knot{i: i, x: s.x[i]} }

// prepare fills segments and beyond, and starts before.
func (s *squares) prepare(knots []knot) {
	n := len(knots)
	if len(s.beyond) < n {
		s.segments, s.before, s.beyond = make([]line, 2*n), make([]line, 2*n), make([]line, 2*n)
	}
	s.before[0], s.beyond[n-1] = s.tree.sum(0, 1), line{}
	for j := n - 2; j >= 0; j-- {
		s.segments[j] = s.tree.sum(knots[j].i+1, knots[j+1].i+1)
		s.beyond[j] = s.beyond[j+1].plus(s.segments[j]).at(knots[j].x)
	}
}

// solve sets the best heights for the knots and returns their cost. A knot that
// would be wild moves onto its point.
func (s *squares) solve(knots []knot) (cost float64) {
	s.prepare(knots)
	for j := range knots {
		k := &knots[j]
		if j > 0 {
			s.before[j] = s.before[j-1].plus(s.segments[j-1]).at(k.x)
		}
		if k.y, cost = meet(&s.before[j], &s.beyond[j], k.x); s.wild(*k) {
			*k = s.on(k.i)
			return s.solve(knots)
		}
	}
	return cost
}

// sweep moves each unsettled knot in turn to the best place between its
// neighbours, with every height free. It reports whether any move gained more
// than the fraction tol.
func (s *squares) sweep(knots []knot, tol float64) (moved bool) {
	s.prepare(knots)
	for j := 1; j < len(knots)-1; j++ {
		k, prev, next := &knots[j], &knots[j-1], &knots[j+1]
		left := s.before[j-1].plus(s.segments[j-1])
		if !k.settled {
			var was, now float64
			if k.y, was = meet(&left, &s.beyond[j], k.x); s.wild(*k) {
				was = math.Inf(1)
			}
			old := k.i
			*k, now = s.place(s.before[j-1], s.beyond[j+1], prev.i, next.i, *k, was)
			k.settled = true
			if now < was*(1-tol) {
				moved, prev.settled, next.settled = true, false, false
			}
			if k.i != old {
				left = s.before[j-1].plus(s.tree.sum(prev.i+1, k.i+1))
				s.segments[j] = s.tree.sum(k.i+1, next.i+1)
			}
		}
		s.before[j] = left.at(k.x)
	}
	return moved
}

// places is the most places that one pass of place compares.
const places = 32

// place returns the best knot between knots numbered prev and next, or best if
// none costs less than cost. Among many points it looks at every so many, and
// then closer round the best so far.
func (s *squares) place(before, beyond line, prev, next int, best knot, cost float64) (knot, float64) {
	lo, hi := prev+1, next // the candidates are lo to hi−1
	for {
		stride := 1
		for hi-lo > places*stride {
			stride *= 4
		}
		// Cells end on multiples of the stride, as the nodes of the tree do.
		base := lo &^ (stride - 1)
		n := (hi - base + stride - 1) / stride
		right, from := beyond, next+1
		for c := n - 1; c >= 0; c-- {
			end := min(base+(c+1)*stride, hi)
			s.tree.addTo(&right, end, from)
			s.rights[c], from = right, end
		}
		left, from := before, prev+1
		for c := range n {
			end := min(base+(c+1)*stride, hi)
			s.tree.addTo(&left, from, end)
			from = end
			right := &s.rights[c]
			apart := left.rss + right.rss
			if apart >= cost {
				continue
			}
			k := s.on(end - 1)
			if cross, ok := s.crossing(&left, right, k); ok {
				best, cost = cross, apart
			} else if _, joined := meet(&left, right, k.x); joined < cost {
				best, cost = k, joined
			}
		}
		if stride == 1 {
			return best, cost
		}
		lo, hi = max(prev+1, best.i-stride), min(next, best.i+stride+1)
	}
}

// crossing returns the knot where two lines cross, if that is in the gap after
// k. Such a knot costs nothing; otherwise the best is at an end of the gap.
func (s *squares) crossing(left, right *line, k knot) (knot, bool) {
	k.x += (right.value(k.x) - left.value(k.x)) / (left.slope - right.slope)
	k.y = left.value(k.x)
	return k, k.x > s.x[k.i] && k.x < s.x[k.i+1] && left.sxx > 0 && right.sxx > 0 && !s.wild(k)
}

// settle sweeps until no knot gains more than the fraction tol.
func (s *squares) settle(knots []knot, tol float64, sweeps int) curve {
	for range sweeps {
		if s.job.stopped() || !s.sweep(knots, tol) {
			break
		}
	}
	return curve{knots, s.solve(knots)}
}

// insert adds k to the knots, unless its point is taken.
func insert(knots []knot, k knot) []knot {
	j, taken := slices.BinarySearchFunc(knots, k.i, func(k knot, i int) int { return k.i - i })
	if taken {
		return knots
	}
	knots[j-1].settled, knots[j].settled = false, false
	return slices.Insert(knots, j, k)
}

// remove deletes knot number j.
func remove(knots []knot, j int) []knot {
	knots[j-1].settled, knots[j+1].settled = false, false
	return slices.Delete(knots, j, j+1)
}

// grow adds the knot that gains most. Some point must be free.
func (s *squares) grow(knots []knot) []knot {
	s.solve(knots)
	best, least := knot{}, math.Inf(1)
	for j, k := range knots[1:] {
		if prev := knots[j].i; k.i-prev > 1 {
			if c, cost := s.place(s.before[j], s.beyond[j+1], prev, k.i, s.on(prev+1), math.Inf(1)); !(cost >= least) {
				best, least = c, cost
			}
		}
	}
	return insert(knots, best)
}

// shrink removes the knot that is missed least.
func (s *squares) shrink(knots []knot) []knot {
	s.solve(knots)
	best, least := 1, math.Inf(1)
	for j := 1; j < len(knots)-1; j++ {
		if cost := s.before[j-1].plus(s.segments[j-1]).plus(s.segments[j]).plus(s.beyond[j+1]).rss; cost < least {
			best, least = j, cost
		}
	}
	return remove(knots, best)
}

// resize adds or removes knots, greedily, to leave the given number of segments.
func (s *squares) resize(knots []knot, segments int) []knot {
	for len(knots) > segments+1 {
		if s.job.stopped() {
			return slices.Delete(knots, segments, len(knots)-1)
		}
		knots = s.shrink(knots)
	}
	for len(knots) < segments+1 {
		knots = s.grow(knots)
	}
	return knots
}

// unsettled returns a copy of the knots in which all are free to move.
func unsettled(knots []knot) []knot {
	knots = slices.Clone(knots)
	for j := range knots {
		knots[j].settled = false
	}
	return knots
}
