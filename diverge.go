package sigmoidnet

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/x/sigmoidnet/internal/kernel"
)

// DivergenceError reports that training blew up: the loss or θ stopped being
// finite, or the loss rose to 100 times both its start and that of a constant,
// and stayed there for three epochs or until the end.
//
// SGD and Adam then drop their averages and go back in their schedule to where
// the call began, so it can be tried again at a lower rate.
type DivergenceError struct {
	Epoch int     // When it was found, counted from 1.
	Loss  float64 // The loss then.
}

// Error says when training diverged, and what usually helps.
func (e *DivergenceError) Error() string {
	return fmt.Sprintf("sigmoidnet: training diverged in epoch %d, with a loss of %.3g; lower the rate or scale the data", e.Epoch, e.Loss)
}

const (
	blowUp      = 100 // How many times too large a diverged loss is.
	blowUpSpan  = 3   // For how many epochs, since Adam's first steps can overshoot and recover.
	suspicious  = 5   // How far the loss may rise above the first batch's before it is looked into.
	probeLength = 64  // How many rows tell whether the last updates need looking into.
)

// watchdog detects divergence. MAE stays finite at any rate, so it compares the
// loss with the one at the start. That takes a pass over the data, which a
// healthy run is spared: the first batch's loss stands in until there is doubt.
type watchdog struct {
	loss  *Loss
	work  *workspace
	theta []float64 // The live θ.

	start      []float64
	perfect    float64 // The loss of a perfect fit, from which all others are measured.
	first      float64 // The loss of the first batch.
	limit      float64 // An excess above this has blown up. Zero until needed.
	strikes    int     // Epochs in a row above the limit.
	worst      float64 // The loss that showed the divergence.
	epochStart []float64
	checkpoint []float64 // θ at the start of the best epoch that was not too large.
	least      float64   // That epoch's loss.
}

func newWatchdog(loss *Loss, work *workspace, theta []float64) watchdog {
	kept := &work.snapshots
	for i := range kept {
		kept[i] = append(kept[i][:0], theta...)
	}
	d := watchdog{loss: loss, work: work, theta: theta, least: math.Inf(1), start: kept[0], epochStart: kept[1], checkpoint: kept[2]}
	if c := work.Criterion.Custom; c != nil && finite(c.Cost(0)) {
		d.perfect = c.Cost(0) // A log-likelihood's, say, is not 0.
	}
	return d
}

// excess returns how far a loss is from perfect.
func (d *watchdog) excess(loss float64) float64 { return math.Abs(loss - d.perfect) }

func (d *watchdog) beginEpoch() { copy(d.epochStart, d.theta) }

// endEpoch reports whether training has diverged, given the epoch's mean loss.
func (d *watchdog) endEpoch(loss float64) bool {
	d.worst = loss
	if !finite(loss) || kernel.FindNonFinite(d.theta) >= 0 {
		return true
	}
	if d.tooLarge(loss) {
		d.strikes++
		return d.strikes == blowUpSpan
	}
	if d.strikes = 0; loss < d.least {
		d.least, d.checkpoint, d.epochStart = loss, d.epochStart, d.checkpoint
	}
	return false
}

// inDoubt reports whether θ shows signs of blowing up, without a look at the data.
func (d *watchdog) inDoubt() bool { return d.strikes > 0 || kernel.FindNonFinite(d.theta) >= 0 }

// endedBadly reports whether the final θ, which no batch has seen, has blown up.
func (d *watchdog) endedBadly() bool {
	rows := make([]int, min(probeLength, len(d.loss.Y)))
	for i := range rows {
		rows[i] = i * (len(d.loss.Y) / len(rows))
	}
	// Both sides are 0, and prove nothing, if none of these rows has any weight.
	if d.strikes == 0 && d.excess(d.eval(d.theta, rows)) < suspicious*d.excess(d.eval(d.start, rows)) {
		return false
	}
	d.worst = d.eval(d.theta, nil)
	return d.tooLarge(d.worst)
}

func (d *watchdog) tooLarge(loss float64) bool {
	if d.excess(loss) <= suspicious*d.excess(d.first) {
		return false
	}
	if d.limit == 0 {
		// From a start that is nearly perfect, mere jitter multiplies the loss.
		// A constant's loss gives the scale of the data.
		constant := make([]float64, len(d.theta))
		if y := d.loss.Y; slices.Min(y) != slices.Max(y) {
			constant[len(constant)-1] = stat.Mean(y, d.loss.Weights)
		} else {
			constant[len(constant)-1] = y[0] + max(math.Abs(y[0]), 1)
		}
		d.limit = blowUp * max(d.excess(d.eval(d.start, nil)), d.excess(d.eval(constant, nil)))
	}
	return !(loss-d.perfect <= d.limit) && !d.work.Stopped()
}

// restoreIfWorse goes back to the start unless θ is better, and reports whether it did.
func (d *watchdog) restoreIfWorse() bool {
	if d.eval(d.theta, nil) < d.eval(d.start, nil) && !d.work.Stopped() {
		return false
	}
	copy(d.theta, d.start)
	return true
}

func (d *watchdog) eval(theta []float64, rows []int) float64 {
	return d.work.mean(nil, theta, rows) + penalty(d.loss, nil, theta)
}
