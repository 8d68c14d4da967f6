package autoreg

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// ErrTooShort says that a series has too few steps to learn from.
var ErrTooShort = errors.New("too short")

const (
	// FewestSteps is the least number of steps that Choose can learn from.
	FewestSteps = 4
	// MaxLag allows a year of hours. The test of a line's stability takes its square.
	MaxLag = 10_000
)

// Options limits the choice.
type Options struct {
	Lags              []int  // Ascending, or nil to choose.
	Season            int    // 0 to find it, and 1 for none.
	Logs, Differences []bool // What may be tried, the usual answer first.
	Horizon           int    // How far to test, or 0 to choose.
}

// Plan is a way to fit a series: a scale, and designs to average.
type Plan struct {
	Data        *Data
	Steps       []int // Those that can be learned from.
	Cut         int   // The steps from here on are held out for testing.
	Horizon     int   // How far ahead to test.
	Differenced bool  // The weights on the series sum to 1.

	scale   Scale
	season  int
	freeLag int // The longest that need not earn its place.
	options Options
	trials  []trial // The best first.
	loss    float64 // Of their average.
	farLoss float64 // Of forecasts several steps ahead.
}

// trial is a design and how it did on the latest steps, each predicted by a fit to earlier ones.
type trial struct {
	design      design
	longestLag  int
	driftless   bool // With no constant, a trend is read from the latest values.
	predicted   []float64
	loss, share float64
}

// Choose returns the plan that best predicts the latest steps of the series.
// NaN marks a gap, and the first value is known.
func Choose(ctx context.Context, series []float64, inputs [][]float64, o Options) (*Plan, error) {
	plain := NewData(series, nil, newScale(series, o.Logs[0]), 1).columns[0]
	season := cmp.Or(o.Season, findSeason(plain), 1)
	longs, cycle := longSeasons(plain, season)
	// A week of hours is little to ask, and forecasts far ahead need the last cycle.
	freeLag := max(200, cycle+cycle/4)
	spiky := stat.Skew(plain, nil) > 2.5

	var plans []*Plan
	for k, log := range o.Logs {
		scale := newScale(series, log)
		if k > 0 && !spiky && staysInRange(plain) {
			// A full logarithm would blow the noise in a cycle's troughs up into its
			// next peak. This one is straight below the mean.
			scale.Unit = max(scale.Unit, stat.Mean(plain, nil)*plans[0].scale.Unit)
		}
		data := NewData(series, inputs, scale, season)
		steps := data.steps(slices.Max(append([]int{0}, o.Lags...)))
		if len(steps) < FewestSteps {
			return nil, ErrTooShort
		}
		// A fifth is held out, or more of a short series, whose intervals need it.
		held := min(max(len(steps)/5, min(2*len(steps)/5, 60), 2), mostScored)
		cut := steps[len(steps)-held]
		horizon := min(cmp.Or(o.Horizon, min(max(2*season, 30), 400, (held+1)/2)), held)
		for _, differenced := range o.Differences {
			plans = append(plans, &Plan{
				Data: data, Steps: steps, Cut: cut, Horizon: horizon,
				scale: scale, season: season, freeLag: freeLag, Differenced: differenced, options: o,
			})
		}
	}
	var all sync.WaitGroup
	for _, p := range plans {
		all.Add(1)
		go func() {
			defer all.Done()
			p.search(ctx, longs)
		}()
	}
	if all.Wait(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	best := plans[0]
	for _, p := range plans[1:] {
		if p.merit(spiky) < best.merit(spiky)-best.exact() {
			best = p
		}
	}
	return best, nil
}

const (
	mostScored  = 2000          // The most steps that a trial predicts,
	mostLearned = 5000          // and the most that it sees.
	mostWork    = 2_000_000_000 // Rows times terms squared, in a final fit.
	mostMembers = 8
	mostTerms   = 200 // Beyond one for each input.
)

// scored returns the steps that trials predict.
func (p *Plan) scored() []int {
	return latest(p.Steps, min(max(2*len(p.Steps)/5, 2), mostScored))
}

// chance returns about the share by which luck moves a loss on the scored steps.
func (p *Plan) chance() float64 { return 1 / math.Sqrt(float64(len(p.scored()))) }

// exact returns the error that is as good as none.
func (p *Plan) exact() float64 {
	return 1e-10 * p.scale.from(floats.Norm(p.Data.columns[0], math.Inf(1)))
}

// merit is what plans are compared by: mostly the error of one step, and partly
// that of several. The riskier choice must win by more than chance would give
// it. Undifferenced values fail badly if the level moves later, and plain values
// at the next spike; without spikes, it is the logarithm that may run away.
func (p *Plan) merit(spiky bool) float64 {
	chance := p.chance()
	merit := math.Pow(p.loss, 0.85) * math.Pow(p.farLoss, 0.15)
	if p.scale.Log && spiky {
		merit /= 1 + chance
	} else if p.scale.Log {
		merit *= 1 + 0.2*chance
	}
	if !p.Differenced {
		merit *= 1 + 0.3*chance
	}
	return merit
}

// search tries the designs, adds to the best of them, and gives each its share.
func (p *Plan) search(ctx context.Context, longs []int) {
	inputs := len(p.Data.columns) - 1
	try := func(d design) {
		if ctx.Err() == nil {
			p.try(d, false)
		}
	}
	if p.options.Lags != nil {
		try(each(p.options.Lags...).withInputs(inputs, 0))
	} else {
		for _, d := range designs(p.season) {
			// A long lag costs as many rows, which a few seasons repay and little else does.
			if d.longestLag() <= max(len(p.Steps)/3, 3*p.season+3, 8) {
				try(d.withInputs(inputs, 0))
			}
		}
		for _, t := range p.leaders() {
			for _, long := range longs {
				try(t.design.withLongSeason(p.season, long, 1))
				try(t.design.withLongSeason(p.season, long, 3))
			}
		}
	}
	if inputs > 0 {
		for _, t := range p.leaders() {
			try(t.design.withInputs(inputs, 1))
			try(t.design.withInputs(inputs, 3))
			try(t.design.withInputs(inputs, mostTerms))
		}
	}
	for _, t := range p.leaders() {
		if p.Differenced && ctx.Err() == nil {
			p.try(t.design, true)
		}
	}
	if ctx.Err() != nil {
		return
	}
	p.share()
	rule := p.Rule(p.Cut)
	for _, h := range rule.backtest(p.Data, p.Cut, p.Horizon, 4000) {
		p.farLoss += h.Loss / float64(p.Horizon)
	}
	if !p.Differenced && ctx.Err() == nil && !p.settles(p.Rule(len(p.Data.series)).Far) {
		p.farLoss = math.Inf(1)
	}
}

// leaders sorts the trials and returns the best few. A long lag obliges every
// caller to keep as much history, so it must clearly beat much shorter ones.
func (p *Plan) leaders() []trial {
	all, exact := slices.Clone(p.trials), p.exact()
	margin := max(0.5*p.chance(), 0.02)
	p.trials = slices.DeleteFunc(p.trials, func(t trial) bool {
		return t.longestLag > p.freeLag && slices.ContainsFunc(all, func(u trial) bool {
			return 3*u.longestLag < 2*t.longestLag && u.loss <= max((1+margin)*t.loss, exact)
		})
	})
	slices.SortStableFunc(p.trials, func(a, b trial) int { return cmp.Compare(max(a.loss, exact), max(b.loss, exact)) })
	return slices.Clone(p.trials[:min(3, len(p.trials))])
}

// try predicts the scored steps in a few runs, each from the steps before it.
// It passes over a design that has too few rows for its terms, unless it is the first.
func (p *Plan) try(d design, driftless bool) {
	scored := p.scored()
	steps := latest(p.Steps, mostLearned)
	first, _ := slices.BinarySearch(steps, d.longestLag())
	tooLarge := len(d) > mostTerms+len(p.Data.columns) || d.longestLag() > MaxLag
	if rows := len(steps) - len(scored) - first; len(p.trials) > 0 && (rows < 2*len(d) || tooLarge) {
		return
	}
	r := newRegression(p.Data, d, p.Differenced, driftless, steps)
	t := trial{design: d, longestLag: d.longestLag(), driftless: driftless}
	runs, rounds := min(max(3, 600/len(scored)), 12), 5
	for run := range slices.Chunk(scored, (len(scored)+runs-1)/runs) {
		n := r.rowsBefore(run[0])
		r.fit(n, rounds)
		for i := range run {
			t.predicted = append(t.predicted, r.predict(n+i))
		}
		rounds = 2
	}
	t.loss = p.score(t.predicted)
	p.trials = append(p.trials, t)
}

// score returns the mean absolute error of predictions for the scored steps.
func (p *Plan) score(predicted []float64) (loss float64) {
	for i, t := range p.scored() {
		loss += math.Abs(p.Data.series[t]-p.scale.from(predicted[i])) / float64(len(predicted))
	}
	if math.IsNaN(loss) {
		return math.Inf(1)
	}
	return loss
}

// share keeps the trials that chance alone could have put behind the best, and
// weighs them by how near they came. Their average is safer than any one.
func (p *Plan) share() {
	best, n := p.leaders()[0].loss, len(p.scored())
	p.trials[0].share = 1
	kept, sum := 1, 1.0
	for ; kept < min(len(p.trials), mostMembers) && best > p.exact(); kept++ {
		t := &p.trials[kept]
		if t.share = math.Exp(-3 * (t.loss/best - 1) / p.chance()); !(t.share > 0.1) {
			break
		}
		sum += t.share
	}
	p.trials = p.trials[:kept]
	mean := make([]float64, n)
	for k := range p.trials {
		p.trials[k].share /= sum
		floats.AddScaled(mean, p.trials[k].share, p.trials[k].predicted)
	}
	p.loss = p.score(mean)
}

// settles reports whether an undifferenced line comes to rest near the values
// that were seen. If not, it is following a trend, which is differencing's job.
func (p *Plan) settles(l Line) bool {
	u := p.Data.columns[0]
	lo, hi := slices.Min(u), slices.Max(u)
	rest := l.Constant
	for j, f := range l.Filters[1:] {
		rest += floats.Sum(f.Weights) * stat.Mean(p.Data.columns[1+j], nil)
	}
	// A random walk seems to have a pull too, but seldom this much: Dickey and Fuller's test at 1%.
	pull := 1 - floats.Sum(l.Filters[0].Weights)
	return pull*float64(len(p.Steps)) > 20*max(l.Filters[0].age(), 0) && lo-(hi-lo)/10 <= rest/pull && rest/pull <= hi+(hi-lo)/10
}
