package search

import "math"

// cycles returns about how long one update takes with AVX-512. It is the unit
// of work on every machine, so that all follow the same plan.
func (s *search) cycles(hidden, batch int) float64 {
	d, vectors := float64(s.X.Cols), float64((hidden+15)/16)
	return float64(batch)*(vectors*(1.2*d+15)+d+15) + 8*(d+2)*float64(hidden) + 800
}

func (s *search) cost(r recipe) float64 {
	return float64(r.updates)*s.cycles(r.hidden, r.batch) + float64(r.polish)*newtonCycles(len(s.Y), (s.X.Cols+2)*r.hidden+1)
}

// allowance returns the cycles that a fit may take. They grow more slowly than
// the data, from a tenth of a second on two cores to some ten seconds.
func (s *search) allowance() float64 {
	const least, most = 0.8e9, 100e9
	values := float64(len(s.Y)) * float64(s.X.Cols+3)
	return s.Effort * min(max(1e7*math.Pow(values, 0.7), least), most)
}

// firstRecipe returns the recipe that the search sets out from, and sets the budget.
func (s *search) firstRecipe() recipe {
	const fewestUpdates, enoughUpdates = 64, 1200
	n, folds := float64(len(s.Y)), float64(len(s.folds))
	s.budget = s.allowance()
	each := s.budget / (folds*pair*(0.7*mostTrials+3*growth) + usualMembers*growth)
	size := powerOfTwo(7*math.Cbrt(n), 32, 256)
	r := recipe{hidden: size, batch: size, frame: s.plain, sharpness: 6, shrink: 1}
	if !s.bounded() {
		r.sharpness = 1
	}
	for r.hidden > 32 && s.updates(each, r, 0) < enoughUpdates {
		r.hidden, r.batch = r.hidden/2, r.batch/2
	}
	if s.updates(each, r, 0) < enoughUpdates/4 {
		r.hidden /= 2
	}
	r.updates = s.updates(each, r, fewestUpdates)
	return r
}

// updates returns how many updates of r's size fit into some work.
func (s *search) updates(work float64, r recipe, fewest int) int {
	return max(int(min(work/s.cycles(r.hidden, r.batch), 1<<26)), fewest)
}

// affordable returns how many networks of the given cost the result may have.
func (t *tuner) affordable(cost float64) float64 {
	return max(min(0.4*t.budget/cost, mostMembers*math.Sqrt(max(t.Effort, 1))), fewestMembers)
}

// powerOfTwo returns the power of two from lo to hi that is nearest to v.
func powerOfTwo(v float64, lo, hi int) int {
	return 1 << int(math.Round(math.Log2(min(max(v, float64(lo)), float64(hi)))))
}
