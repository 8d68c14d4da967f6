package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/x/sigmoidnet/internal/kernel"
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
	scatter float64 // About the share that chance adds to one network's loss.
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
		if c.model == nil {
			continue
		}
		if t.best == nil || t.beats(c, t.best) {
			t.best, improved = c, true
		}
		t.top = append(t.top, c)
	}
	slices.SortStableFunc(t.top, func(a, b *trial) int { return cmp.Compare(a.promise, b.promise) })
	t.top = slices.Delete(t.top, min(len(t.top), mostWinners), len(t.top))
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
	predicted := make([]float64, min(t.folds[folds-1].hi, t.held))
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
			c.promise *= math.Pow(c.loss/single, 1-pair/t.affordable(t.cost(c.recipe)))
			c.scatter = 2 * (single/c.loss - 1)
		}
		// Few rows cannot tell close recipes apart, and then the smoother is the better bet.
		c.promise *= math.Pow(c.sharpness/c.shrink, t.rowShare(c.model))
	}
}
