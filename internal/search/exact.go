package search

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// exact returns the net of s.Hidden units with the least loss that it can find.
// Each fold first gets a smaller search of its own, since a net that began from
// the result would remember the rows that the fold holds out.
func (s *search) exact(res *Result) *model {
	const foldRows = 50000
	s.budget = s.allowance()
	var given, unseen []Net
	if s.Start.Theta != nil {
		given = []Net{s.Start}
	}
	if s.Held > 0 { // Start may have seen any other rows.
		unseen = given
	}
	nets := make([]Net, len(s.folds))
	for k, f := range s.folds {
		nets[k] = s.minimise(f, foldRows, 0.3*s.budget/float64(len(s.folds)), unseen)
	}
	m := s.judge(nets)
	m.net = s.minimise(fold{}, len(s.Y), 0.7*s.budget, append(given, nets[:min(len(nets), 1)]...))
	res.Members, res.Decay = 1, s.Decay
	return m
}

// minimise spends about the given work on at most so many of the rows that f
// does not hold out. Many starts, the given ones among them, get a few steps on
// a sample, the better half get twice as many, and so on until one is left.
func (s *search) minimise(f fold, rows int, work float64, given []Net) Net {
	const mostStarts, firstSteps, lastSteps = 64, 16, 2000
	shape := newNet(s.X.Cols, s.Hidden, s.Act).Net
	sample := s.newDescent(shape, f, max(4000, 10*shape.Len()), s.budget)
	count := powerOfTwo(work/(12*firstSteps*sample.cycles()), 2, mostStarts)
	if s.stopped() {
		count = 1
	}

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
	for _, n := range given {
		starts = append(starts, start{Net: n.clone()})
	}

	rounds := float64(bits.Len(uint(len(starts))) - 1)
	for len(starts) > 1 {
		steps := sample.steps(work/2/rounds/float64(len(starts)), 3, lastSteps/4)
		s.each(len(starts), work/2/rounds, func(k int) { starts[k].loss = sample.run(starts[k].Theta, steps) })
		slices.SortStableFunc(starts, func(a, b start) int { return cmp.Compare(a.loss, b.loss) })
		starts = starts[:len(starts)/2]
	}
	all := s.newDescent(shape, f, rows, s.budget)
	s.each(1, work/4, func(int) { all.run(starts[0].Theta, all.steps(work/4, 8, lastSteps)) })
	return starts[0].Net
}
