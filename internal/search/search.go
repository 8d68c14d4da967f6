// Package search finds a good network for scaled data.
//
// A recipe says how to train one network (member.go). A trial judges a recipe
// by cross-validation (trial.go, heldout.go). The tuner climbs from recipe to
// recipe (tune.go) within a budget of counted work (budget.go), and the result
// is the mean of networks that the winners train on all the rows (finish.go).
// When the number of units is given, there is nothing to tune, and the loss is
// minimised by a second-order method instead (exact.go, descent.go).
package search

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet/internal/kernel"
	"github.com/x/sigmoidnet/internal/linear"
)

// Optimizer is the root package's.
type Optimizer interface{ Step(theta, grad []float64) }

// Problem is what to fit, and how.
type Problem struct {
	// The data is scaled, and its rows are in random order. Weights are nil, or
	// positive with a mean of 1.
	X          kernel.Matrix
	Y, Weights []float64
	Held       int // If set, exactly the first Held rows are held out.

	Criterion  linear.Criterion
	Vectorised kernel.Criterion // The same criterion.
	Act        kernel.Activation

	Hidden int     // If set, the loss of this many units is minimised,
	Decay  float64 // with this penalty.
	Start  Net     // If set, the search goes on from here.
	Effort float64

	Rand     *rand.Rand
	Progress func(done float64) // May be nil.
	// NewAdam returns Adam with the given rate at each update.
	NewAdam func(rate func(update int) float64) Optimizer
}

// Result is the net that was found, and the evidence for it.
type Result struct {
	Net Net

	// The predictions for the first rows by models that have not seen them: of
	// Net's kind, linear, and constant.
	HeldOut, Linear, Constant []float64
	Learned                   bool      // HeldOut beats Constant by more than chance.
	Importance                []float64 // Each input's share.

	Members, Updates              int
	Sharpness, Decay, LinearShare float64
}

// search is the state of one call of Run.
type search struct {
	*Problem
	ctx   context.Context
	folds []fold
	held  int     // This many rows, from the first, are held out and scored.
	level float64 // The best constant.
	plain *frame  // The inputs as they are.
	reach float64 // The size of the largest input.

	work, budget float64     // Done so far and in all, for Progress.
	abandoned    atomic.Bool // Progress has panicked.
}

func newSearch(ctx context.Context, p *Problem) *search {
	s := &search{Problem: p, ctx: ctx, reach: max(floats.Max(p.X.Data), -floats.Min(p.X.Data))}
	s.split()
	s.plain = s.newFrame(p.X)
	return s
}

// Run solves p. If ctx is done first, it returns the best so far with ctx.Err().
func Run(ctx context.Context, p *Problem) (*Result, error) {
	s := newSearch(ctx, p)
	level := s.constant()
	s.level = *level.net.bias()
	line := s.line(level)
	var (
		r    Result
		best *model
	)
	switch {
	case p.Hidden > 0:
		best = s.exact(&r)
	case level.loss == 0: // The target is constant, or no row can be held out.
		best = level
	default:
		best = s.choose(&r, line, level)
	}
	r.Net, r.HeldOut, r.Linear, r.Constant = best.net, best.predicted, line.predicted, level.predicted
	r.Learned = s.learned(best, level)
	r.Importance = s.importance(best)
	err := ctx.Err()
	if err == nil && p.Progress != nil {
		p.Progress(1)
	}
	return &r, err
}

// Predictable reports whether one quick network on each fold halves the
// constant's held-out loss. That takes a few hundredths of the work of Run.
func Predictable(ctx context.Context, p *Problem) bool {
	s := newSearch(ctx, p)
	r, seed := s.firstRecipe(), s.Rand.Uint64()
	r.updates *= pair
	nets := make([]Net, len(s.folds))
	s.each(len(nets), 0, func(k int) { nets[k] = s.train(r, s.folds[k], seed) })
	return s.judge(nets).loss < s.constant().loss/2
}

// stopped takes no lock, so every update may ask.
func (s *search) stopped() bool {
	select {
	case <-s.ctx.Done():
		return true
	default:
		return s.abandoned.Load()
	}
}

// each calls job for 0 to n−1 on all cores, and counts the given work as done.
func (s *search) each(n int, work float64, job func(k int)) {
	var (
		next, done atomic.Int64
		helpers    sync.WaitGroup
	)
	take := func() bool {
		k := int(next.Add(1)) - 1
		if k < n {
			job(k)
			done.Add(1)
		}
		return k < n
	}
	finished := false
	defer func() {
		if !finished {
			s.abandoned.Store(true)
		}
		helpers.Wait()
	}()
	if s.Vectorised.Custom == nil { // A user's criterion may not be safe to share.
		for range min(n, runtime.GOMAXPROCS(0)) - 1 {
			helpers.Add(1)
			go func() {
				defer helpers.Done()
				for more := true; more; {
					more = take()
				}
			}()
		}
	}
	for take() {
		if s.Progress != nil && s.budget > 0 && !s.stopped() {
			s.Progress(min((s.work+work*float64(done.Load())/float64(n))/s.budget, 0.99))
		}
	}
	s.work, finished = s.work+work, true
}

// evaluator returns an evaluator of the loss that keeps to its goroutine.
func (s *search) evaluator(shape kernel.Net) *kernel.Evaluator {
	return &kernel.Evaluator{Net: shape, X: s.X, Y: s.Y, Weights: s.Weights, Criterion: s.Vectorised, Serial: true}
}
