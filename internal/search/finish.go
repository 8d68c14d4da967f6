package search

import (
	"cmp"
	"slices"

	"github.com/x/sigmoidnet/internal/kernel"
)

// winners returns the most promising trial and those that it beats by no more
// than chance. Their mean is a safer bet than any one of them.
func (t *tuner) winners() []*trial {
	return slices.DeleteFunc(slices.Clone(t.top), func(c *trial) bool {
		_, chance := t.compare(c.predicted, t.top[0].predicted)
		return c.promise > t.top[0].promise+chance
	})
}

// pool returns the model that predicts the mean of the trials.
func (s *search) pool(trials []*trial) *model {
	nets := make([]Net, len(s.folds))
	for k := range nets {
		var parts []Net
		for _, c := range trials {
			parts = append(parts, c.nets[k])
		}
		nets[k] = Mean(parts)
	}
	return s.judge(nets)
}

// members returns how many networks the result needs for chance to add little to its loss.
func (t *tuner) members(winners []*trial) int {
	const little = 0.012
	var chance, cost float64
	for _, c := range winners {
		chance += c.scatter / float64(len(winners))
		cost += t.cost(c.recipe) / float64(len(winners))
	}
	n := min(chance/little*max(t.Effort, 1), t.affordable(cost))
	if !(n > fewestMembers) {
		return fewestMembers
	}
	return int(n+1) &^ 1
}

// finish trains the members of m on all the rows, by each winner's recipe in turn.
func (t *tuner) finish(res *Result, m, line *model, winners []*trial, members int) {
	nets, work := make([]Net, members), 0.0
	for k := range nets {
		work += t.cost(winners[k%len(winners)].recipe)
	}
	t.each(members, work, func(k int) {
		if !t.stopped() {
			if net := t.train(winners[k%len(winners)].recipe, fold{}, t.seed+witnesses+uint64(k)); !t.stopped() {
				nets[k] = net
			}
		}
	})
	if nets = slices.DeleteFunc(nets, func(n Net) bool { return n.Theta == nil }); len(nets) == members {
		nets = t.weed(nets, m)
	} else {
		for _, c := range winners {
			nets = append(nets, slices.Concat(c.runs...)...)
		}
	}
	m.net = mix([]Net{Mean(nets), line.net}, []float64{1 - res.LinearShare, res.LinearShare})
	r := winners[0].recipe
	res.Members, res.Updates, res.Sharpness, res.Decay = len(nets), r.updates, r.sharpness, t.decay(r)
}

// weed drops the members that training has failed, as strong decay now and then
// does. They fit the rows that they have seen clearly worse than the best member
// does, and than m does without having seen them.
func (s *search) weed(members []Net, m *model) []Net {
	fitted := make([]*model, len(members))
	for k, n := range members {
		fitted[k] = s.judge(slices.Repeat([]Net{n}, len(s.folds)))
	}
	best := slices.MinFunc(fitted, func(a, b *model) int { return cmp.Compare(a.loss, b.loss) })
	var sound []Net
	for k, f := range fitted {
		failed := f.loss > 1.05*best.loss && s.lead(best.predicted, f.predicted) > 3 && s.lead(m.predicted, f.predicted) > 1
		if !failed {
			sound = append(sound, members[k])
		}
	}
	return sound
}

// blend returns the networks, the line, a mixture of the two or the constant:
// the simplest that the held-out rows do not speak against. Networks may be nil.
// If they are used, the model's net is left for the caller to set.
func (s *search) blend(res *Result, networks, line, level *model) *model {
	best, share := line, 1.0
	if networks != nil {
		best, share = networks, 0
		for _, part := range []float64{0.25, 0.5, 0.75} {
			m := &model{predicted: make([]float64, s.held)}
			kernel.AddScaled(m.predicted, 1-part, networks.predicted)
			kernel.AddScaled(m.predicted, part, line.predicted)
			if m.loss = s.loss(m.predicted, 0); m.loss < best.loss && s.lead(m.predicted, networks.predicted) > 1 {
				for k := range s.folds {
					m.nets = append(m.nets, mix([]Net{networks.nets[k], line.nets[k]}, []float64{1 - part, part}))
				}
				best, share = m, part
			}
		}
		if !(s.lead(best.predicted, line.predicted) > 0.5) {
			best, share = line, 1
		}
	}
	if !(s.lead(best.predicted, level.predicted) > 0.5) {
		return level
	}
	if res.LinearShare = share; share < 1 {
		res.Members = 1
	}
	return best
}
