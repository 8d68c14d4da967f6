package search

import (
	"math"
	"slices"

	"github.com/x/sigmoidnet/internal/kernel"
	"github.com/x/sigmoidnet/internal/robust"
)

// The shape of the search.
const (
	pair         = 2  // The networks on each fold in a trial.
	witnesses    = 4  // The networks on each fold whose mean gives the report's errors.
	usualMembers = 12 // The networks in the result, as the budget assumes.
	mostTrials   = 14
	growth       = 4 // A member has up to this many times the work of a trial's network.
)

// trial is a recipe with the networks that it has given so far.
type trial struct {
	recipe
	*model           // The mean of each fold's networks.
	runs   [][]Net   // For each fold, its networks.
	first  []float64 // The held-out predictions of each fold's first network.
	// Promise is the loss expected of the mean of many networks. That is what
	// counts, and it wants sharper units and less decay than one network does.
	promise float64
}

// tuner is the state of a search among recipes.
type tuner struct {
	*search
	seed  uint64 // All recipes get the same random numbers, which makes them easier to compare.
	tried map[recipe]bool
	best  *trial
}

// allowance returns the cycles that a fit may take. They grow more slowly than
// the data, from a sixth of a second on two cores for a small curve to a bound.
func (s *search) allowance() float64 {
	const least, most = 0.8e9, 100e9
	values := float64(len(s.Y)) * float64(s.X.Cols+1)
	return s.Effort * min(max(1.3e7*math.Pow(values, 0.7), least), most)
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

// powerOfTwo returns the power of two from lo to hi that is nearest to v.
func powerOfTwo(v float64, lo, hi int) int {
	return 1 << int(math.Round(math.Log2(min(max(v, float64(lo)), float64(hi)))))
}

// choose returns the best model that it can find.
func (s *search) choose(res *Result, line, level *model) *model {
	t := &tuner{search: s, seed: s.Rand.Uint64(), tried: map[recipe]bool{}}
	first := s.firstRecipe()
	if t.race(first); t.best == nil {
		return s.blend(res, nil, line, level)
	}
	if s.Start.Theta != nil {
		if m := s.resume(res, first, min(t.best.promise, line.loss)); m != nil {
			return m
		}
	}
	if first.frame = s.whitened(); first.frame != nil {
		t.race(first)
	}
	t.climb()
	t.grow()
	members := t.members()
	t.extend([]*trial{t.best}, min(witnesses, members/2))
	m := s.blend(res, t.best.model, line, level)
	if res.Members > 0 {
		t.finish(res, m, line, members)
	}
	return m
}

// climb changes one setting at a time for as long as that helps.
func (t *tuner) climb() {
	for _, factor := range []float64{4, 2} {
		t.along(func(r *recipe) *float64 { return &r.shrink }, factor, 0.01, 1000)
		if t.bounded() {
			t.along(func(r *recipe) *float64 { return &r.sharpness }, 3, 0.5, 500)
		}
		// Focus may help again, once the inputs have been weighed by focused networks.
		if r := t.best.recipe; t.X.Cols > 1 && (factor == 4 || r.focus != nil) && t.mayTry() {
			r.focus = t.refocus(t.best.model, r.frame)
			t.race(r)
		}
	}
}

func (t *tuner) mayTry() bool { return len(t.tried) < mostTrials && !t.stopped() }

// along multiplies and divides one setting by a factor until neither helps.
func (t *tuner) along(setting func(*recipe) *float64, factor, lo, hi float64) {
	for t.mayTry() {
		var next []recipe
		for _, f := range []float64{factor, 1 / factor} {
			r := t.best.recipe
			v := setting(&r)
			// Rounding lets a step back find the recipe that was tried.
			if *v = float64(float32(*v * f)); lo <= *v && *v <= hi {
				next = append(next, r)
			}
		}
		if !t.race(next...) {
			return
		}
	}
}

// grow tries the best recipe with more work, spent on length or on width.
func (t *tuner) grow() {
	small := t.best
	longer, wider := small.recipe, small.recipe
	longer.updates, longer.shrink = growth*small.updates, 3*small.shrink
	wider.hidden, wider.shrink = 2*small.hidden, 2*small.shrink
	wider.updates = t.updates(t.cost(longer), wider, 1)
	t.race(longer, wider)
	if t.best.recipe == wider && t.best.promise < 0.7*small.promise { // Units are what is lacking.
		wider.hidden *= 2
		t.race(wider)
	}
	t.polish(small.recipe, 2*t.cost(longer))
}

// polish tries ending r with the given work of a second-order method, which goes
// much further than Adam where there is next to no noise.
func (t *tuner) polish(r recipe, work float64) {
	const quiet, fewestSteps, mostSteps = 0.01, 12, 1000
	misses := make([]float64, t.held)
	for i, p := range t.best.predicted {
		misses[i] = math.Abs(t.Y[i] - p)
	}
	if robust.Quantile(misses, 0.5) > quiet {
		return
	}
	for ; r.hidden >= 16; r.hidden /= 2 {
		r.polish = int(min(work/newtonCycles(len(t.Y), (t.X.Cols+2)*r.hidden+1), mostSteps))
		if r.polish >= fewestSteps {
			t.race(r)
			return
		}
	}
}

// race tries the recipes that are new, and reports whether one became the best.
// Each first gets one network on a fold or two, and no more if it is far behind.
func (t *tuner) race(recipes ...recipe) (improved bool) {
	var trials []*trial
	for _, r := range recipes {
		if !t.tried[r] {
			t.tried[r] = true
			trials = append(trials, &trial{recipe: r, runs: make([][]Net, len(t.folds))})
		}
	}
	if heat := min(2, len(t.folds)); t.best != nil && (len(trials) > 1 || heat > 1) {
		t.add(trials, heat, 1)
		trials = slices.DeleteFunc(trials, func(c *trial) bool { return t.stopped() || t.behind(c, heat) })
	}
	t.extend(trials, pair)
	for _, c := range trials {
		if c.model != nil && (t.best == nil || t.beats(c, t.best)) {
			t.best, improved = c, true
		}
	}
	return improved
}

// beats reports whether a promises more than b by a margin, which keeps the
// search from wandering where all is level.
func (t *tuner) beats(a, b *trial) bool {
	_, chance := t.compare(a.predicted, b.predicted)
	return a.promise < b.promise-0.3*chance
}

// behind reports whether c's first networks on some folds clearly lose to the best's.
func (t *tuner) behind(c *trial, folds int) bool {
	predicted := make([]float64, t.folds[folds-1].hi)
	for k, f := range t.folds[:folds] {
		t.predict(predicted, c.runs[k][0], f)
	}
	best := t.best.first[:len(predicted)]
	return t.loss(predicted, 0) > 1.3*t.loss(best, 0) && t.lead(best, predicted) > beyondChance
}

// add trains networks until each trial has count on each of the first folds.
func (t *tuner) add(trials []*trial, folds, count int) {
	type job struct {
		*trial
		fold, run int
		net       Net
	}
	var jobs []job
	var work float64
	for _, c := range trials {
		for k := range folds {
			for run := len(c.runs[k]); run < count; run++ {
				jobs = append(jobs, job{trial: c, fold: k, run: run})
				work += t.cost(c.recipe)
			}
		}
	}
	t.each(len(jobs), work, func(i int) {
		if j := &jobs[i]; !t.stopped() {
			j.net = t.train(j.recipe, t.folds[j.fold], t.seed+uint64(j.run))
		}
	})
	for _, j := range jobs {
		if j.net.Theta != nil {
			j.runs[j.fold] = append(j.runs[j.fold], j.net)
		}
	}
}

// extend adds networks to the trials, and judges those that have got them all.
func (t *tuner) extend(trials []*trial, count int) {
	t.add(trials, len(t.folds), count)
	for _, c := range trials {
		if slices.ContainsFunc(c.runs, func(nets []Net) bool { return len(nets) < count }) {
			continue
		}
		c.model = &model{predicted: make([]float64, t.held)}
		var single float64
		for run := count - 1; run >= 0; run-- {
			c.first = make([]float64, t.held)
			for k, f := range t.folds {
				t.predict(c.first, c.runs[k][run], f)
			}
			single += t.loss(c.first, 0) / float64(count)
			kernel.AddScaled(c.predicted, 1/float64(count), c.first)
		}
		for _, nets := range c.runs {
			c.nets = append(c.nets, Mean(nets))
		}
		// A second network takes away half of the loss that is due to chance,
		// and many take nearly all of it.
		c.loss = t.loss(c.predicted, 0)
		if c.promise = c.loss; c.loss < single {
			c.promise *= math.Pow(c.loss/single, 1-float64(pair)/usualMembers)
		}
	}
}

// members returns how many networks the result needs for chance to add little to its loss.
func (t *tuner) members() int {
	const fewest, most, little = 4, 24, 0.015
	chance := 2 * (t.best.loss/t.best.promise - 1) // About what it adds to one network's.
	n := min(chance/little*max(t.Effort, 1), most*math.Sqrt(max(t.Effort, 1)), 0.4*t.budget/t.cost(t.best.recipe))
	if !(n > fewest) {
		return fewest
	}
	return int(n+1) &^ 1
}

// finish trains the members of m on all the rows.
func (t *tuner) finish(res *Result, m, line *model, members int) {
	r := t.best.recipe
	nets := make([]Net, members)
	t.each(members, float64(members)*t.cost(r), func(k int) {
		if !t.stopped() {
			if net := t.train(r, fold{}, t.seed+witnesses+uint64(k)); !t.stopped() {
				nets[k] = net
			}
		}
	})
	if nets = slices.DeleteFunc(nets, func(n Net) bool { return n.Theta == nil }); len(nets) < members {
		nets = append(nets, slices.Concat(t.best.runs...)...)
	}
	m.net = mix([]Net{Mean(nets), line.net}, []float64{1 - res.LinearShare, res.LinearShare})
	res.Members, res.Updates, res.Sharpness, res.Decay = len(nets), r.updates, r.sharpness, t.decay(r)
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
	if !(s.lead(best.predicted, level.predicted) > 1) {
		return level
	}
	if res.LinearShare = share; share < 1 {
		res.Members = 1
	}
	return best
}

// resume goes on from the earlier model, at the pace that suits the held-out
// rows. It returns nil if that is no better than the loss to beat.
func (s *search) resume(res *Result, r recipe, toBeat float64) *model {
	paces := []float64{0.003, 0.03, 0.3}
	r.hidden, r.shrink, r.from = s.Start.Hidden, 0, &s.Start
	r.updates = s.updates(s.budget/8/float64(len(paces)*len(s.folds)+1), r, 64)
	nets, seed := make([]Net, len(paces)*len(s.folds)), s.Rand.Uint64()
	s.each(len(nets), float64(len(nets))*s.cost(r), func(k int) {
		r := r
		r.pace = paces[k/len(s.folds)]
		nets[k] = s.train(r, s.folds[k%len(s.folds)], seed)
	})
	var best *model
	for k, pace := range paces {
		if m := s.judge(nets[k*len(s.folds):][:len(s.folds)]); m.loss < toBeat {
			best, toBeat, r.pace = m, m.loss, pace
		}
	}
	if best != nil {
		best.net = s.train(r, fold{}, seed)
		res.Members, res.Updates = 1, r.updates
	}
	return best
}
