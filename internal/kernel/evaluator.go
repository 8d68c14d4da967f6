package kernel

import "sync"

// Evaluator works out mean costs and their gradients on one data set. After
// its first job of each size it allocates nothing. It is for one goroutine at
// a time, and must not be copied.
type Evaluator struct {
	Net
	X          Matrix // Must be ByRows, except to predict.
	Y, Weights []float64
	Criterion  Criterion
	Float32    bool // Mean may work in float32.
	Serial     bool // Start no goroutines.

	done    <-chan struct{}
	team    team
	wide    job[float64]
	narrow  job[float32]
	rounded Update // Mean's arguments in float32.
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

// Narrows reports whether float32 is allowed and faster, as it is with vectors.
func (e *Evaluator) Narrows() bool { return e.Float32 && active != Portable }

// Mean returns Σ wₙ·cost(eₙ)/(count·meanWeight) over the listed rows, or over all
// if rows is nil. It stores the gradient by θ in grad unless that is nil.
func (e *Evaluator) Mean(grad, theta []float64, rows []int, count, meanWeight float64) float64 {
	const fewest = 12 // Rows that repay converting θ and the gradient.
	if !e.Narrows() || rows != nil && len(rows) < fewest {
		return e.wide.mean(e, grad, theta, rows, count, meanWeight)
	}
	u := &e.rounded
	if len(u.Theta32) != len(theta) {
		*u = Update{}
	}
	u.Theta = theta
	u.Narrow()
	if grad == nil {
		return e.Mean32(nil, u.Theta32, rows, count, meanWeight)
	}
	loss := e.Mean32(u.Grad32, u.Theta32, rows, count, meanWeight)
	convert(grad, u.Grad32)
	return loss
}

// Mean32 is Mean in float32.
func (e *Evaluator) Mean32(grad, theta []float32, rows []int, count, meanWeight float64) float64 {
	return e.narrow.mean(e, grad, theta, rows, count, meanWeight)
}

var predictors = sync.Pool{New: func() any { return new(Evaluator) }}

// PredictTo stores y for each row of x in dst.
func (n Net) PredictTo(dst, theta []float64, x Matrix) {
	if len(dst) == 0 {
		return
	}
	e := predictors.Get().(*Evaluator)
	j := &e.wide
	e.Net, e.X, j.Evaluator, j.theta, j.dst = n, x, e, theta, dst
	j.do(len(dst))
	e.X, j.theta, j.dst = Matrix{}, nil, nil
	predictors.Put(e)
}
