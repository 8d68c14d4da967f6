package search

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// exact returns the net of s.Hidden units with the least loss that it can find.
// Each fold gets a smaller search of its own, since a net that began from the
// result would remember the rows that the fold holds out.
func (s *search) exact(res *Result) *model {
	s.budget = s.allowance()
	net := s.minimise(fold{}, 0.7*s.budget)
	nets := make([]Net, len(s.folds))
	for k, f := range s.folds {
		nets[k] = s.minimise(f, 0.3*s.budget/float64(len(s.folds)))
	}
	m := s.judge(nets)
	m.net, res.Members, res.Decay = net, 1, s.Decay
	return m
}

// minimise spends about the given work on the rows that f does not hold out.
// Many starts get a few steps on a sample of the rows, the better half get
// twice as many, and so on; the last is finished on all the rows.
func (s *search) minimise(f fold, work float64) Net {
	const mostStarts, firstSteps, lastSteps = 64, 16, 2000
	shape := newNet(s.X.Cols, s.Hidden, s.Act).Net
	sample := s.newDescent(shape, f, max(4000, 10*shape.Len()), s.budget)
	count := powerOfTwo(work/(12*firstSteps*sample.cycles()), 2, mostStarts)

	type start struct {
		Net
		loss float64
	}
	starts, seed := make([]start, count), s.Rand.Uint64()
	r := recipe{hidden: s.Hidden, batch: 32, frame: s.plain, shrink: 0.03}
	r.updates = min(s.updates(work/4/float64(count), r, 64), 2000*s.Hidden)
	s.each(count, work/4, func(k int) {
		// Gradient descent finds the broad valleys, and leads most starts into
		// the same ones. So only some get much of it.
		r := r
		r.sharpness = math.Pow(4, rand.New(rand.NewPCG(seed, uint64(k))).Float64())
		if k >= 8 && k%2 == 1 {
			r.updates = 16
		}
		starts[k].Net = s.train(r, f, seed+uint64(k))
	})
	if s.Start.Theta != nil {
		starts[count-1].Net = s.Start.clone()
	}

	rounds := float64(bits.Len(uint(count)) - 1)
	for len(starts) > 1 {
		steps := sample.steps(work/2/rounds/float64(len(starts)), 3, lastSteps/4)
		s.each(len(starts), work/2/rounds, func(k int) { starts[k].loss = sample.run(starts[k].Theta, steps) })
		slices.SortStableFunc(starts, func(a, b start) int { return cmp.Compare(a.loss, b.loss) })
		starts = starts[:len(starts)/2]
	}
	all := s.newDescent(shape, f, len(s.Y), s.budget)
	s.each(1, work/4, func(int) { all.run(starts[0].Theta, all.steps(work/4, 8, lastSteps)) })
	return starts[0].Net
}
