package kernel

import (
	"runtime"
	"time"
)

// job is an Evaluator's work in hand in one precision, with the buffers that
// it keeps for the next.
type job[T Float] struct {
	*Evaluator

	number            uint64
	plan              plan
	theta, grad       []T
	dst               []float64 // If set, the job is to predict.
	rows              []int
	perRow, perWeight float64

	losses  [maxParts]float64
	partial [maxParts][]T // The gradients of the parts after the first.
	workers [maxParts]*worker[T]
	referee referee
}

func (j *job[T]) mean(e *Evaluator, grad, theta []T, rows []int, count, meanWeight float64) float64 {
	n := len(rows)
	if rows == nil {
		n = e.X.Rows
	}
	j.Evaluator, j.grad, j.theta, j.rows, j.perRow, j.perWeight = e, grad, theta, rows, 1/count, 1/meanWeight
	return j.do(n)
}

// do carries out the job, which has n rows.
func (j *job[T]) do(n int) (loss float64) {
	j.number++
	if p := &j.plan; p.rows != n || p.net != j.Net || p.isa != active {
		*p = newPlan[T](j.Net, n)
		p.firstJob = j.number
	}
	parts := j.plan.parts
	if parts == 1 {
		return j.worker(0).run(j, 0, n, j.grad)
	}

	threads := j.threads()
	if threads > 1 {
		for _, row := range j.rows {
			if uint(row) >= uint(len(j.Y)) {
				panic(badRow) // On another goroutine it could not be recovered.
			}
		}
		j.team.run(j, parts, threads)
	}
	for k := range parts {
		slot := k
		if threads == 1 {
			slot = min(k, 1)
			j.partIn(0, k, slot)
		}
		if j.Stopped() {
			break
		}
		loss += j.losses[k]
		if k > 0 && j.grad != nil {
			AddScaled(j.grad, 1, j.partial[slot])
		}
	}
	return loss
}

// threads returns how many goroutines should share the job.
func (j *job[T]) threads() int {
	// A user's own types are not promised to be safe for concurrent use.
	foreign := j.Criterion.Custom != nil || j.X.opaque != nil
	if j.Serial || foreign {
		return 1
	}
	// A job that is not worth waking a thread for may be worth one that lingers.
	if j.plan.work >= minSpawnWork || j.team.linger && j.referee.share(time.Now) {
		return min(j.plan.parts, runtime.GOMAXPROCS(0))
	}
	return 1
}

func (j *job[T]) part(thread, k int) { j.partIn(thread, k, k) }

// partIn does part k of the job on the given thread, with its gradient in the given slot.
func (j *job[T]) partIn(thread, k, slot int) {
	if j.Stopped() {
		return
	}
	grad := j.grad
	if grad != nil && slot > 0 {
		if len(j.partial[slot]) != len(grad) {
			j.partial[slot] = make([]T, len(grad))
		}
		grad = j.partial[slot]
	}
	each, spare := j.plan.rows/j.plan.parts, j.plan.rows%j.plan.parts
	j.losses[k] = j.worker(thread).run(j, k*each+min(k, spare), (k+1)*each+min(k+1, spare), grad)
}

func (j *job[T]) worker(thread int) *worker[T] {
	if j.workers[thread] == nil {
		j.workers[thread] = new(worker[T])
	}
	return j.workers[thread]
}
