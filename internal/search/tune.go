package search

import (
	"math"

	"github.com/x/sigmoidnet/internal/robust"
)

// The shape of the search.
const (
	pair          = 2  // The networks on each fold in a trial.
	witnesses     = 4  // The networks on each fold whose mean gives the report's errors.
	usualMembers  = 12 // The networks in the result, as the budget assumes.
	fewestMembers = 4  // The fewest,
	mostMembers   = 24 // and the most at the usual effort.
	mostTrials    = 14 // The recipes after which the climb ends.
	mostWinners   = 4  // The recipes that the result may draw on.
	growth        = 4  // A member has up to this many times the work of a trial's network.
)

// tuner is the state of a search among recipes.
type tuner struct {
	*search
	seed  uint64 // All recipes get the same random numbers, which makes them easier to compare.
	tried map[recipe]bool
	best  *trial
	top   []*trial // The most promising few, in order.
}

// choose returns the best model that it can find.
func (s *search) choose(res *Result, line, level *model) *model {
	t := &tuner{search: s, seed: s.Rand.Uint64(), tried: map[recipe]bool{}}
	first := s.firstRecipe()
	var quick *model // Nil if the search is stopped first.
	toBeat := line.loss
	if t.race(first); t.best != nil {
		quick, toBeat = t.best.model, min(t.best.promise, toBeat)
	}
	if s.Start.Theta != nil {
		if m := s.resume(res, first, toBeat); m != nil {
			if s.Held == 0 { // Start may have seen the random folds, which would flatter it.
				fresh := s.blend(&Result{}, quick, line, level)
				m.predicted, m.loss = fresh.predicted, fresh.loss
			}
			return m
		}
	}
	if quick == nil {
		return s.blend(res, nil, line, level)
	}
	if first.frame = s.whitened(); first.frame != nil {
		t.race(first)
	}
	t.climb()
	t.grow()
	winners := t.winners()
	members := t.members(winners)
	t.extend(winners, max(min(witnesses, members/2)/len(winners), pair))
	m := s.blend(res, s.pool(winners), line, level)
	if res.Members > 0 {
		t.finish(res, m, line, winners, members)
	}
	return m
}

// climb changes one setting at a time for as long as that helps.
func (t *tuner) climb() {
	shrink := func(r *recipe) *float64 { return &r.shrink }
	t.along(shrink, 4, 0.01, 1000)
	if r := t.best.recipe; t.X.Cols > 1 {
		r.dense = true
		t.race(r)
	}
	if t.bounded() {
		t.along(func(r *recipe) *float64 { return &r.sharpness }, 3, 0.5, 500)
	}
	t.tryFocus()
	t.along(shrink, 2, 0.01, 1000)
	if t.best.focus != nil && t.mayTry() { // It may help again, now that focused networks weigh the inputs.
		t.tryFocus()
	}
}

// tryFocus tries the best recipe with its inputs weighed by its own networks.
func (t *tuner) tryFocus() {
	if r := t.best.recipe; t.X.Cols > 1 && !t.stopped() {
		r.focus = t.refocus(t.best.model, r.frame)
		t.race(r)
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
	if t.best.promise < 0.85*small.promise { // Better networks know better which inputs matter.
		t.tryFocus()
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

// resume goes on from the earlier model, at the pace that suits the held-out
// rows. It returns nil if that is no better than the loss to beat.
func (s *search) resume(res *Result, r recipe, toBeat float64) *model {
	paces := []float64{0.003, 0.03, 0.3}
	r.hidden, r.shrink, r.from = s.Start.Hidden, 0, &s.Start
	r.updates = s.updates(s.budget/8/float64(len(paces)*len(s.folds)+1), r, 150)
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
