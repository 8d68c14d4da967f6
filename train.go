package sigmoidnet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// TrainSettings says how long and in what batches Train runs.
type TrainSettings struct {
	// Epochs is the most passes over the data. Zero is 100, or no limit if
	// MaxUpdates is set.
	Epochs int
	// MaxUpdates is the most updates of θ. Zero is no limit.
	MaxUpdates int
	// BatchSize is the most rows in a batch. Zero is 32. With as many as there
	// are rows, or more, every update uses them all: full-batch descent.
	BatchSize int
	// Tolerance ends training after an epoch in which no element of any
	// gradient was larger. Zero waits for g = 0.
	Tolerance float64

	// Validation is a loss on other rows, for a model of the same shape. It is
	// evaluated after each epoch, and θ ends where it was least. Its Model may be nil.
	Validation *Loss
	// Patience ends training after this many epochs with no new least
	// validation loss. Zero is 10. Set it to Epochs never to stop early.
	Patience int

	// Progress, if set, is called after each epoch, with the model's θ up to
	// date. It may change θ and the optimizer, but not the losses, whose fields
	// Train reads once. To stop, cancel the context.
	Progress func(Epoch)
	// Src shuffles the rows. Nil is a fixed seed. To continue a run, pass the
	// same source and optimizer to every call.
	Src rand.Source
	// Float32 works out losses, gradients and the averages of SGD and Adam in
	// float32, which is up to twice as fast and suits scaled data. θ stays
	// float64, and so does all else where there are no vector kernels.
	Float32 bool
}

// Epoch is the record of one pass over the data.
type Epoch struct {
	Number     int     // Counted from 1.
	Loss       float64 // The mean loss of its batches, each taken before its update.
	Validation float64 // The validation loss at its end, or NaN if there is none.
}

// Status says why training stopped.
type Status int

// The reasons for stopping.
const (
	EpochLimit       Status = iota + 1 // TrainSettings.Epochs was reached.
	UpdateLimit                        // TrainSettings.MaxUpdates was reached.
	GradientVanished                   // The gradient fell to TrainSettings.Tolerance.
	EarlyStop                          // The validation loss stopped falling.
	Canceled                           // The context was done.
	Diverged                           // The loss blew up.
)

// String returns the reason in words.
func (s Status) String() string {
	if s < EpochLimit || s > Diverged {
		return fmt.Sprintf("Status(%d)", int(s))
	}
	return [...]string{"epoch limit", "update limit", "gradient vanished", "early stop", "canceled", "diverged"}[s-1]
}

// Result says what Train did.
type Result struct {
	Status    Status  // Why it stopped.
	Updates   int     // How often it updated θ.
	History   []Epoch // One entry an epoch. The update limit may cut the last one short.
	BestEpoch int     // With a validation loss, the epoch whose θ was kept; 0 is the start.
}

// Train lowers loss by mini-batch gradient descent. In each epoch it does
//
//	for rows := range Batches(n, size, src) {
//		loss.BatchGrad(g, theta, rows)
//		opt.Step(theta, g)
//	}
//
// on the θ of loss.Model, in place, from where that is: call Model.Init first.
// The data should be of about unit size, as a Scaler makes it.
//
// Bad settings or data give an error, a nil Result and an unchanged θ. If ctx
// is done, Train returns ctx.Err() and the last sound θ. If the loss blows up,
// it returns a *DivergenceError and a θ no worse than it was given.
func Train(ctx context.Context, loss *Loss, opt Optimizer, s *TrainSettings) (*Result, error) {
	t, err := newTraining(ctx, loss, opt, s)
	if err != nil {
		return nil, err
	}
	defer t.close()
	for t.Status == 0 {
		t.epoch()
	}
	return t.finish()
}

// training is the state of one call of Train.
type training struct {
	TrainSettings
	Result

	ctx        context.Context
	loss       *Loss
	opt        Optimizer
	work, held *workspace // Of the loss, and of the validation loss if any.
	theta      []float64
	descent    descent
	watch      watchdog

	sum, rows float64 // Of the current epoch's batch losses.
	vanished  bool    // No gradient in the current epoch has passed Tolerance.

	best     []float64 // The θ with the least validation loss.
	bestLoss float64
}

func newTraining(ctx context.Context, loss *Loss, opt Optimizer, s *TrainSettings) (*training, error) {
	t := &training{ctx: ctx, loss: loss, opt: opt}
	if s != nil {
		t.TrainSettings = *s
	}
	if err := t.check(); err != nil {
		return nil, err
	}
	if t.Epochs == 0 && t.MaxUpdates == 0 {
		t.Epochs = 100
	}
	t.BatchSize, t.Patience, t.Src = cmp.Or(t.BatchSize, 32), cmp.Or(t.Patience, 10), sourceOrFixed(t.Src)
	t.History = make([]Epoch, 0, min(t.Epochs, 1024))

	t.loss, t.theta = loss.snapshot(loss.Model), loss.Model.theta
	t.work.Float32 = t.Float32
	t.work.Begin(ctx.Done())
	t.descent = newDescent(t.loss, t.work, opt)
	t.watch = newWatchdog(t.loss, t.work, t.theta)
	if t.held != nil {
		t.held.Begin(ctx.Done())
		t.best, t.bestLoss = slices.Clone(t.theta), t.validate()
	}
	return t, nil
}

// check checks the arguments, and takes the workspaces of the losses.
func (t *training) check() (err error) {
	if t.ctx == nil || t.loss == nil {
		return errors.New("sigmoidnet: the context or the loss is nil")
	}
	if err := checkModel(t.loss.Model); err != nil {
		return err
	}
	if err := cmp.Or(
		checkOptimizer(t.opt, len(t.loss.Model.theta)),
		checkNonNegative("Epochs", t.Epochs),
		checkNonNegative("MaxUpdates", t.MaxUpdates),
		checkNonNegative("BatchSize", t.BatchSize),
		checkNonNegative("Tolerance", t.Tolerance),
		checkNonNegative("Patience", t.Patience),
	); err != nil {
		return err
	}
	if v := t.Validation; v != nil {
		if v.Model != nil && v.Model.net() != t.loss.Model.net() {
			return errors.New("sigmoidnet: the model of the Validation loss has another shape or activation")
		}
		t.Validation = v.snapshot(t.loss.Model)
		if t.held, err = t.Validation.checked(); err != nil {
			return fmt.Errorf("%w (in the Validation loss)", err)
		}
	}
	t.work, err = t.loss.checked()
	return err
}

func (t *training) close() {
	if t.held != nil {
		t.held.End()
	}
	t.work.End()
	t.work.Float32 = false
	t.work.release()
}

// epoch makes one pass over the data, and sets Status if it should be the last.
func (t *training) epoch() {
	if t.canceled() {
		return
	}
	t.sum, t.rows, t.vanished = 0, 0, true
	t.watch.beginEpoch()
	t.descent.beginEpoch()
	if n := len(t.loss.Y); t.BatchSize >= n {
		t.update(nil)
	} else {
		deal(resize(&t.work.rows, n), t.BatchSize, t.Src, t.update)
	}
	e := Epoch{Number: len(t.History) + 1, Loss: t.sum / t.rows, Validation: math.NaN()}
	diverged := t.Status != Canceled && t.watch.endEpoch(e.Loss)
	if t.held != nil && !diverged {
		e.Validation = t.validate()
	}
	if t.canceled() {
		return
	}
	t.History = append(t.History, e)
	if diverged {
		t.Status = Diverged
		return
	}
	if e.Validation < t.bestLoss {
		t.BestEpoch, t.bestLoss = e.Number, e.Validation
		copy(t.best, t.theta)
	}
	if t.Progress != nil {
		t.Progress(e)
	}
	switch {
	case t.Status != 0:
	case t.vanished:
		t.Status = GradientVanished
	case e.Number == t.Epochs:
		t.Status = EpochLimit
	case t.held != nil && e.Number-t.BestEpoch >= t.Patience:
		t.Status = EarlyStop
	}
}

// update takes one step on the given rows, or on all if rows is nil, and
// reports whether the epoch should go on.
func (t *training) update(rows []int) bool {
	loss := t.descent.gradient(rows)
	if t.canceled() {
		return false
	}
	if t.Updates == 0 {
		t.watch.first = loss
	}
	n := float64(max(len(rows), 1))
	t.sum, t.rows = t.sum+n*loss, t.rows+n
	if !finite(loss) {
		return false // The watchdog will see it in the sum.
	}
	t.vanished = t.vanished && t.descent.Flat(t.Tolerance)

	t.descent.step()
	if t.Updates++; t.Updates == t.MaxUpdates {
		t.Status = UpdateLimit
	}
	return t.Status == 0
}

// canceled reports whether the context is done, and if so sets Status. The last
// evaluation may then have been cut short, and is not to be trusted.
func (t *training) canceled() bool {
	if t.work.Stopped() {
		t.Status = Canceled
	}
	return t.Status == Canceled
}

func (t *training) validate() float64 {
	return t.held.mean(nil, t.theta, nil) + penalty(t.Validation, nil, t.theta)
}

// finish leaves θ as Train promises, and returns what Train does.
func (t *training) finish() (*Result, error) {
	if t.Status != Diverged && !t.canceled() {
		if bad := t.watch.endedBadly(); !t.canceled() && bad {
			t.Status = Diverged
		}
	}
	if t.Status == Diverged || t.Status == Canceled && t.watch.inDoubt() {
		copy(t.theta, t.watch.checkpoint)
		if r, ok := t.opt.(rule); ok {
			r.rewind(t.Updates)
		}
	}
	if t.held != nil {
		copy(t.theta, t.best)
	}
	result := t.Result // A copy, so that the caller does not keep all of t alive.
	switch t.Status {
	case Canceled:
		return &result, t.ctx.Err()
	case Diverged:
		// X is scanned once for each Loss, and may have been written to since.
		if err := checkMatrix(t.loss.X); err != nil {
			copy(t.theta, t.watch.start)
			return nil, err
		}
		if t.watch.restoreIfWorse() {
			result.BestEpoch = 0
		}
		return &result, &DivergenceError{Epoch: len(t.History), Loss: t.watch.worst}
	}
	return &result, nil
}
