package kernel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// team shares the parts of a job between the caller and some helper goroutines.
// Waking a thread takes as long as a middling batch, so in a run of jobs the
// helpers linger: they poll for the next job for a while before they leave.
type team struct {
	linger bool

	job                   parted
	parts                 int
	unclaimed, unfinished atomic.Int32 // Parts of the job in hand.
	dismissed             atomic.Bool
	present               [maxParts]atomic.Bool
	helpers               [maxParts]func() // Made once, so that starting one allocates nothing.
	gone                  sync.WaitGroup
}

// parted is a job whose parts may be done in any order, or at once.
type parted interface{ part(thread, k int) }

const (
	pollsPerYield = 256
	maxPolls      = 2048 * pollsPerYield // About a millisecond.
)

// run does the parts of a job on at most the given number of threads.
func (t *team) run(job parted, parts, threads int) {
	t.job, t.parts = job, parts
	t.unfinished.Store(int32(parts))
	t.unclaimed.Store(int32(parts))
	for i := 1; i < threads; i++ {
		if t.present[i].Swap(true) {
			continue
		}
		if t.helpers[i] == nil {
			t.helpers[i] = t.helper(i)
		}
		t.gone.Add(1)
		go t.helpers[i]()
	}
	t.work(0)
	for polls := 1; t.unfinished.Load() > 0; polls++ {
		if polls%pollsPerYield == 0 {
			runtime.Gosched()
		}
	}
	if !t.linger {
		t.dismiss()
	}
}

// work does parts until none is left to claim.
func (t *team) work(thread int) {
	for left := t.unclaimed.Add(-1); left >= 0; left = t.unclaimed.Add(-1) {
		t.job.part(thread, t.parts-1-int(left))
		t.unfinished.Add(-1)
	}
}

func (t *team) helper(thread int) func() {
	return func() {
		defer t.gone.Done()
		defer t.present[thread].Store(false)
		for polls := 1; polls < maxPolls && !t.dismissed.Load(); polls++ {
			if t.unclaimed.Load() > 0 {
				t.work(thread)
				polls = 0
			} else if polls%pollsPerYield == 0 {
				runtime.Gosched()
			}
		}
	}
}

// dismiss sends the helpers away and waits until they have gone.
func (t *team) dismiss() {
	t.dismissed.Store(true)
	t.gone.Wait()
	t.dismissed.Store(false)
}
