package kernel

import (
	"runtime"
	"sync"
)

// Evaluator works out mean costs and their gradients on one data set. After
// its first job of each size it allocates nothing. It is for one goroutine at
// a time, and must not be copied.
type Evaluator struct {
	Net
	X          Matrix // Must be ByRows, except to predict.
	Y, Weights []float64
	Criterion  Criterion
	Float32    bool // Work in float32 where that is faster.
	Serial     bool // Start no goroutines.

	done <-chan struct{}
	team team

	// The job in hand.
	job               uint64
	plan              plan
	theta, grad, dst  []float64
	rows              []int
	perRow, perWeight float64
	losses            [maxParts]float64
	partial           [maxParts][]float64 // The gradients of the parts after the first.

	workers [maxParts]*workers
}

// workers are one goroutine's, one for each precision.
type workers struct {
	wide   worker[float64]
	narrow worker[float32]
}

// Begin starts a run of jobs, between which goroutines stay awake, and which
// closing done cuts short. End must follow.
func (e *Evaluator) Begin(done <-chan struct{}) { e.done, e.team.linger = done, true }

// End ends the run, and waits for its goroutines.
func (e *Evaluator) End() {
	e.done, e.team.linger = nil, false
	e.team.dismiss()
}

// Stopped reports whether the run has been cut short. If so, the result of the
// last job means nothing.
func (e *Evaluator) Stopped() bool {
	if e.done == nil {
		return false
	}
	select {
	case <-e.done:
		return true
	default:
		return false
	}
}

// Mean returns Σ wₙ·cost(eₙ)/(count·meanWeight) over the listed rows, or over all
// if rows is nil. It stores the gradient by θ in grad unless that is nil.
func (e *Evaluator) Mean(grad, theta []float64, rows []int, count, meanWeight float64) float64 {
	n := len(rows)
	if rows == nil {
		n = e.X.Rows
	}
	e.grad, e.theta, e.rows, e.perRow, e.perWeight = grad, theta, rows, 1/count, 1/meanWeight
	return e.do(n)
}

var predictors = sync.Pool{New: func() any { return new(Evaluator) }}

// PredictTo stores y for each row of x in dst.
func (n Net) PredictTo(dst, theta []float64, x Matrix) {
	if len(dst) == 0 {
		return
	}
	e := predictors.Get().(*Evaluator)
	e.Net, e.X, e.theta, e.dst = n, x, theta, dst
	e.do(len(dst))
	e.X, e.theta, e.dst = Matrix{}, nil, nil
	predictors.Put(e)
}

// do carries out the job, which has n rows.
func (e *Evaluator) do(n int) (loss float64) {
	e.job++
	if p := &e.plan; p.rows != n || p.net != e.Net || p.mayNarrow != e.Float32 || p.isa != active {
		*p = choosePlan(e.Net, n, e.Float32)
		p.firstJob = e.job
	}
	parts := e.plan.parts
	if parts == 1 {
		return e.run(0, 0, n, e.grad)
	}

	threads := e.threads()
	if threads > 1 {
		for _, row := range e.rows {
			if uint(row) >= uint(len(e.Y)) {
				panic(badRow) // On another goroutine it could not be recovered.
			}
		}
		for k := 1; k < parts; k++ {
			e.reserve(k)
		}
		e.team.run(e, parts, threads)
	} else {
		e.reserve(1)
	}
	for k := range parts {
		slot := k
		if threads == 1 {
			if k > 0 && e.Stopped() {
				break
			}
			slot = min(k, 1)
			e.part(0, k, slot)
		}
		loss += e.losses[k]
		if k > 0 && e.grad != nil {
			AddScaled(e.grad, 1, e.partial[slot])
		}
	}
	return loss
}

// threads returns how many goroutines should share the job.
func (e *Evaluator) threads() int {
	// A user's own types are not promised to be safe for concurrent use.
	foreign := e.Criterion.Custom != nil || e.X.opaque != nil
	if e.Serial || foreign || !e.team.linger && e.plan.work < minSpawnWork {
		return 1
	}
	return min(e.plan.parts, runtime.GOMAXPROCS(0))
}

// reserve makes room for a part's gradient, if the job has one.
func (e *Evaluator) reserve(slot int) {
	if e.grad != nil && len(e.partial[slot]) != len(e.grad) {
		e.partial[slot] = make([]float64, len(e.grad))
	}
}

// part does part k of the job on the given thread, with its gradient in the given slot.
func (e *Evaluator) part(thread, k, slot int) {
	grad := e.grad
	if grad != nil && slot > 0 {
		grad = e.partial[slot]
	}
	each, spare := e.plan.rows/e.plan.parts, e.plan.rows%e.plan.parts
	e.losses[k] = e.run(thread, k*each+min(k, spare), (k+1)*each+min(k+1, spare), grad)
}

func (e *Evaluator) run(thread, lo, hi int, grad []float64) float64 {
	if e.workers[thread] == nil {
		e.workers[thread] = new(workers)
	}
	if e.plan.wide {
		return e.workers[thread].wide.run(e, lo, hi, grad)
	}
	return e.workers[thread].narrow.run(e, lo, hi, grad)
}
