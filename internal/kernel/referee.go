package kernel

import "time"

// referee decides by the clock whether to share a run of middling jobs. Between
// cores that have no cache in common, or on a busy machine, passing θ and the
// gradient about costs more than it gains. The results are the same either way.
type referee struct {
	jobs  int
	alone bool // The verdict of the last trial.
	start time.Time
	usual time.Duration // What the jobs before the trial took.
}

// In each round, some jobs are timed in the usual way and then as many in the
// other, which first gets a few to warm up. The time between jobs counts too.
const (
	round    = 1024
	timed    = 8
	warmUp   = 4
	usualEnd = 32
	trialEnd = usualEnd + warmUp + timed
)

// share reports whether to share the next job. It reads the time from now.
func (r *referee) share(now func() time.Time) bool {
	r.jobs = (r.jobs + 1) % round
	switch r.jobs {
	case usualEnd - timed, trialEnd - timed:
		r.start = now()
	case usualEnd:
		r.usual = now().Sub(r.start)
	case trialEnd:
		if now().Sub(r.start) < r.usual {
			r.alone = !r.alone
		}
	}
	onTrial := usualEnd <= r.jobs && r.jobs < trialEnd
	return r.alone == onTrial
}
