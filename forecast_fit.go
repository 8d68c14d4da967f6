package sigmoidnet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet/internal/autoreg"
)

// Choice fixes something that would otherwise be chosen from the data.
type Choice int

// The choices.
const (
	Auto Choice = iota
	Always
	Never
)

// allowed returns what c leaves open, the usual answer first.
func (c Choice) allowed(usual bool) []bool {
	if c == Auto {
		return []bool{usual, !usual}
	}
	return []bool{c == Always}
}

// ForecastSettings fixes what [FitForecaster] would choose, and adds inputs.
type ForecastSettings struct {
	// Lags lists how many steps back the model looks, such as {1, 7, 14}.
	// Nil chooses them.
	Lags []int
	// Season is the number of steps in the shortest cycle, such as 7 for days
	// or 12 for months, or 1 for none. Zero finds it.
	Season int

	// Difference makes the model see only differences between values, so that
	// it follows a trend or a moving level. With the lags {1, 2} it predicts the
	// next change from the last; with {7}, the change from a week before.
	Difference Choice
	// Log makes the model work on logarithms, which suits spiky counts and
	// growth by percentages. Zeros are allowed.
	Log Choice
	// Sigmoids adds a sum of sigmoids to the linear model.
	Sigmoids Choice

	// X holds inputs that are known in advance, such as a price or an indicator
	// of holidays, with a row for each value of the series. Further rows are
	// ignored, and NaN marks a gap. Nil is none.
	X mat.Matrix

	// Horizon is how many steps ahead the backtest goes, at most, and so has a
	// small say in the choices. Zero is 30 or two seasons. Forecasts can go further.
	Horizon int
	// Effort multiplies the work spent on the sigmoids. Zero is 1, and the most is 1000.
	Effort float64
	// Progress, if set, is called now and then on the caller's goroutine with
	// the share of the work that is done, lastly 1.
	Progress func(done float64)
	// Src makes the random choices. Nil is a fixed seed.
	Src rand.Source
}

// The limits of a forecaster.
const (
	maxSeries         = 100_000 // Only so many of the latest values are learned from.
	maxLag            = autoreg.MaxLag
	maxLags           = 400
	maxForecastInputs = 200
	fewestForSigmoids = 60 // Fewer steps could not show that they help.
)

// FitForecaster returns a forecaster for a series of evenly spaced values, oldest
// first, and a report of how well it predicts the latest of them from the earlier.
//
// It tries linear models on many sets of lags, with and without differencing and
// a logarithm, and averages those that best predict the latest values. Then [Fit]
// learns what they get wrong, and its sigmoids are kept if they clearly help.
// Lastly all is fitted again to the whole series, or its latest 100,000 values.
//
// NaN marks a gap. A missing value is never a target or scored; as a lag, it is
// filled in from the values about it. The report counts the gaps.
//
// The work is counted, not timed, so the same seed gives the same forecaster on
// any number of cores. If ctx is done, FitForecaster returns only ctx.Err().
func FitForecaster(ctx context.Context, series []float64, s *ForecastSettings) (*Forecaster, *ForecastReport, error) {
	var settings ForecastSettings
	if s != nil {
		settings = *s
	}
	if err := cmp.Or(settings.check(ctx), checkSeries("series", series, 0)); err != nil {
		return nil, nil, err
	}
	plan, series, err := settings.plan(ctx, series)
	if err != nil {
		return nil, nil, err
	}
	settings.Progress(0.1)

	// A rehearsal without the latest values settles the rest, and gives the report.
	trial, err := settings.rehearse(ctx, plan)
	if err != nil {
		return nil, nil, err
	}
	tested := plan.Test(trial)
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}

	rule := plan.Rule(len(series))
	if trial.Net != nil {
		if rule, err = settings.withSigmoids(ctx, plan, *rule, *trial.Net, len(series), 0.5, 0.99); err != nil {
			return nil, nil, err
		}
	}
	rule.Adopt(trial)
	f := &Forecaster{rule: rule, errors: newErrorQuantiles(tested[0].Errors, nil)}
	if f.checkRule() != nil {
		return nil, nil, errors.New("sigmoidnet: the forecaster is not finite: the data's range overflows")
	}
	report := newForecastReport(series, plan, rule, horizonScores(tested, trial.Linear().Backtest(plan.Data, plan.Cut, plan.Horizon)))
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	settings.Progress(1)
	return f, report, nil
}

// plan chooses the linear model. It also returns the part of the series that is used.
func (s *ForecastSettings) plan(ctx context.Context, series []float64) (*autoreg.Plan, []float64, error) {
	end := lastKnown(series) + 1
	if end == 0 {
		return nil, nil, errors.New("sigmoidnet: the series has no values")
	}
	start := max(end-maxSeries, 0)
	start += firstKnown(series[start:])
	inputs, err := inputColumns(s.X, start, end, end)
	if err != nil {
		return nil, nil, err
	}
	if len(inputs) > maxForecastInputs {
		return nil, nil, fmt.Errorf("sigmoidnet: x has %d columns; the most for a forecast is %d", len(inputs), maxForecastInputs)
	}
	log := s.Log
	if i := slices.IndexFunc(series, func(v float64) bool { return v < 0 }); i >= 0 {
		if log == Always {
			return nil, nil, fmt.Errorf("sigmoidnet: the series is %v at row %d, which has no logarithm", series[i], i)
		}
		log = Never
	}
	series = series[start:end]
	plan, err := autoreg.Choose(ctx, series, inputs, autoreg.Options{
		Lags: s.Lags, Season: s.Season, Horizon: s.Horizon, Logs: log.allowed(false), Differences: s.Difference.allowed(true),
	})
	if errors.Is(err, autoreg.ErrTooShort) {
		longest := slices.Max(append([]int{1}, s.Lags...))
		err = fmt.Errorf("sigmoidnet: the series is too short: it has %s, and needs %d", counted(len(series), "step"), longest+autoreg.FewestSteps)
		if len(series) >= longest+autoreg.FewestSteps {
			err = fmt.Errorf("sigmoidnet: the series or its inputs have too many gaps: fewer than %d values follow a known one, "+
				"and have the %s before them that the lags need", autoreg.FewestSteps, counted(longest, "step"))
		}
	}
	return plan, series, err
}

// rehearse returns the best rule that has not seen the plan's held-out steps.
func (s *ForecastSettings) rehearse(ctx context.Context, plan *autoreg.Plan) (*autoreg.Rule, error) {
	line := plan.Rule(plan.Cut)
	if s.Sigmoids == Never || s.Sigmoids == Auto && (line.Rows < fewestForSigmoids || plan.Exact()) {
		return line, nil
	}
	best, most, nets := line, 0.0, plan.Nets(line)
	share := 0.4 / float64(len(nets))
	for k, net := range nets {
		from := 0.1 + share*float64(k)
		rule, err := s.withSigmoids(ctx, plan, *line, net, plan.Cut, from, from+share)
		if err != nil {
			return nil, err
		}
		if gain := plan.Gain(rule); gain > most || k == 0 && s.Sigmoids == Always {
			best, most = rule, gain
		}
	}
	return best, nil
}

// withSigmoids returns the rule with a network for what its line gets wrong
// before step end. That is the work between two shares of the whole.
func (s *ForecastSettings) withSigmoids(ctx context.Context, plan *autoreg.Plan, rule autoreg.Rule, net autoreg.Net, end int, from, to float64) (*autoreg.Rule, error) {
	rule.Net = &net
	x, y := plan.Leftovers(&rule, end)
	if len(y) == 0 {
		return nil, errors.New("sigmoidnet: the series is too short for sigmoids")
	}
	// Fit's work grows with its data. A forecaster runs it more than once, and is meant to be quick.
	const quick = 8000
	effort := s.Effort * min(math.Pow(quick/float64(len(x.Data)), 0.7), 1) * (to - from) / 0.5
	model, report, err := Fit(ctx, mat.NewDense(x.Rows, x.Cols, x.Data), y, &FitSettings{
		Effort: effort, Src: s.Src, Progress: func(done float64) { s.Progress(from + (to-from)*done) },
	})
	if err != nil {
		return nil, err
	}
	if net.Model, net.Limit = model, floats.Norm(y, math.Inf(1)); report.Members == 0 && s.Sigmoids == Auto {
		rule.Net = nil // Fit found nothing that is not linear.
	}
	return &rule, nil
}

// check checks the settings, and fills in the defaults.
func (s *ForecastSettings) check(ctx context.Context) error {
	if ctx == nil {
		return errors.New("sigmoidnet: the context is nil")
	}
	if err := cmp.Or(checkNonNegative("Season", s.Season), checkNonNegative("Horizon", s.Horizon), checkNonNegative("Effort", s.Effort)); err != nil {
		return err
	}
	s.Lags, s.Effort, s.Src = slices.Sorted(slices.Values(s.Lags)), orDefault(s.Effort, 1), sourceOrFixed(s.Src)
	if s.Progress == nil {
		s.Progress = func(float64) {}
	}
	switch {
	case min(s.Difference, s.Log, s.Sigmoids) < Auto || max(s.Difference, s.Log, s.Sigmoids) > Never:
		return errors.New("sigmoidnet: Difference, Log and Sigmoids must each be Auto, Always or Never")
	case s.Effort > maxEffort:
		return fmt.Errorf("sigmoidnet: Effort is %v; the most is %d", s.Effort, maxEffort)
	case s.Season > maxLag:
		return fmt.Errorf("sigmoidnet: Season is %d; the most is %d", s.Season, maxLag)
	case len(s.Lags) > maxLags:
		return fmt.Errorf("sigmoidnet: there are %d lags; the most is %d", len(s.Lags), maxLags)
	}
	return checkLags(s.Lags, 1)
}

// checkLags checks that lags ascend from least or more.
func checkLags(lags []int, least int) error {
	for k, lag := range lags {
		switch {
		case lag < least || lag > maxLag:
			return fmt.Errorf("sigmoidnet: a lag is %d; it must be from %d to %d", lag, least, maxLag)
		case k > 0 && lag == lags[k-1]:
			return fmt.Errorf("sigmoidnet: the lag %d is given twice", lag)
		case k > 0 && lag < lags[k-1]:
			return fmt.Errorf("sigmoidnet: the lag %d comes after %d", lag, lags[k-1])
		}
	}
	return nil
}
