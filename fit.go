package sigmoidnet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet/internal/search"
)

// FitSettings changes what Fit does. None of it is needed for a good fit.
type FitSettings struct {
	// Criterion is what the fit minimises, on residuals in y's units. Nil is
	// MAE, which predicts the median; MSE predicts the mean. A type of your own
	// is never called concurrently, so the fit then uses one core.
	Criterion Criterion
	// Weights says how much each row counts. A row of weight 0 is left out.
	// Nil is 1 for all.
	Weights []float64
	// Activation is the units' σ. Zero is Sigmoid.
	Activation Activation

	// Hidden asks for exactly this many units, with the least loss on all the
	// rows, however well that predicts others. Zero lets Fit choose.
	Hidden int
	// Decay is the penalty of Loss.Decay for a fit with Hidden set. It falls on
	// θ for scaled data, so it does not depend on the units. Zero is none.
	Decay float64

	// Ordered says that the rows are in order of time, so that the last fifth
	// are held out instead of random ones.
	Ordered bool
	// Validation lists the rows to hold out. Nil lets Fit choose. Either way the
	// final model learns from all the rows.
	Validation []int

	// Effort multiplies the work, and so about the time: 0.1 gives a quick look,
	// and 10 helps where there is little noise. Zero is 1, and the most is 1000.
	Effort float64
	// Start is an earlier model to go on from when new rows have arrived, which
	// is several times faster than a new search. It is not changed. The result
	// has its activation and its number of units, unless a quick new fit is
	// better; then the search goes ahead. Any rows held out by Ordered or
	// Validation should be new to it. Without those, the report gives the errors
	// of that quick fit, which are on the high side.
	Start *Model

	// Names names the columns of x in the report. Nil numbers them from 0.
	Names []string
	// Progress, if set, is called now and then on the caller's goroutine with
	// the share of the work that is done, lastly 1. To stop, cancel the context.
	Progress func(done float64)
	// Src makes the random choices. Nil is a fixed seed.
	Src rand.Source
}

// Fit returns a model of y from x, in the units they come in, and a report of
// how well it predicts rows that it has not seen. It leaves x and y unchanged.
//
// It scales the data, tries networks of several widths, sharpnesses and decays
// against held-out rows, trains several of the best kinds on all the rows, and
// returns their mean. Where a linear model or a constant predicts better, the
// result is or leans towards that. With s.Hidden set it instead minimises the
// loss of one network, from many starts, by the Levenberg–Marquardt method.
//
// The work is bounded, and is shared among the cores. It is counted, not timed,
// so the same seed gives the same model on any number of them.
//
// If ctx is done, Fit returns the best model so far, at worst s.Start or a
// constant, and its report along with ctx.Err(). With any other error both are nil.
func Fit(ctx context.Context, x mat.Matrix, y []float64, s *FitSettings) (*Model, *Report, error) {
	var settings FitSettings
	if s != nil {
		settings = *s
	}
	if err := settings.check(ctx, x, y); err != nil {
		return nil, nil, err
	}
	rnd := rand.New(sourceOrFixed(settings.Src))
	data, err := newFitData(ctx, x, y, &settings, rnd)
	if err != nil {
		return nil, nil, err
	}

	c := scaleCriterion(settings.Criterion, orDefault(data.scaler.YSpread, 1))
	found, stopped := search.Run(ctx, data.problem(c, &settings, rnd))
	m := data.scaler.Fold(modelOf(found.Net))
	if checkModel(m) != nil {
		return nil, nil, errors.New("sigmoidnet: the fit is not finite: the data's range overflows, or the criterion gives NaN")
	}
	return m, newReport(data, y, &settings, found), stopped
}

const (
	maxEffort = 1000
	maxTheta  = 1 << 24 // The most parameters that Hidden may ask for.
)

// check checks the arguments of Fit, and fills in the defaults.
func (s *FitSettings) check(ctx context.Context, x mat.Matrix, y []float64) (err error) {
	if ctx == nil {
		return errors.New("sigmoidnet: the context is nil")
	}
	s.Criterion, err = checkCriterion(s.Criterion)
	if err := cmp.Or(err, checkData(x, y, s.Weights), checkNonNegative("Hidden", s.Hidden),
		checkNonNegative("Decay", s.Decay), checkNonNegative("Effort", s.Effort)); err != nil {
		return err
	}
	s.Effort = orDefault(s.Effort, 1)
	switch _, cols := x.Dims(); {
	case !s.Activation.valid():
		return fmt.Errorf("%s %d", badActivation, int(s.Activation))
	case s.Effort > maxEffort:
		return fmt.Errorf("sigmoidnet: Effort is %v; the most is %d", s.Effort, maxEffort)
	case s.Hidden > maxTheta/(cols+2):
		return fmt.Errorf("sigmoidnet: Hidden is %d; the most for %d inputs is %d", s.Hidden, cols, maxTheta/(cols+2))
	case s.Decay > 0 && s.Hidden == 0:
		return errors.New("sigmoidnet: Decay needs Hidden; without it Fit chooses the decay")
	case s.Ordered && len(s.Validation) > 0:
		return errors.New("sigmoidnet: set Ordered or Validation, not both")
	case s.Names != nil && len(s.Names) != cols:
		return fmt.Errorf("sigmoidnet: x has %d columns but there are %d Names", cols, len(s.Names))
	case s.Start != nil:
		return s.checkStart(x)
	}
	return nil
}

func (s *FitSettings) checkStart(x mat.Matrix) error {
	m := s.Start
	if err := cmp.Or(checkModel(m), checkWidth(m, x)); err != nil {
		return fmt.Errorf("%w (Start)", err)
	}
	if s.Hidden != 0 && s.Hidden != m.hidden {
		return fmt.Errorf("sigmoidnet: Hidden is %d but Start has %d units", s.Hidden, m.hidden)
	}
	if s.Activation != Sigmoid && s.Activation != m.act {
		return fmt.Errorf("sigmoidnet: Activation is %v but Start has %v units", s.Activation, m.act)
	}
	s.Activation = m.act
	return nil
}
