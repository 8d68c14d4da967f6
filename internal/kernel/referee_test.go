package kernel

import (
	"testing"
	"time"
)

func TestRefereeFollowsTheFasterWay(t *testing.T) {
	var r referee
	var clock time.Time
	const alone = 10
	for _, shared := range []time.Duration{6, 13, 14, 9} {
		slow := 0
		for range round {
			cost := time.Duration(alone)
			if r.share(func() time.Time { return clock }) {
				cost = shared
			}
			if clock = clock.Add(cost); cost > min(shared, alone) {
				slow++
			}
		}
		if slow > trialEnd {
			t.Errorf("with shared jobs at %d and lone ones at %d, %d of %d took the slower way", shared, alone, slow, round)
		}
	}
}
