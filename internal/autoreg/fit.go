package autoreg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// between returns the steps from lo up to hi.
func (p *Plan) between(lo, hi int) []int {
	i, _ := slices.BinarySearch(p.Steps, lo)
	j, _ := slices.BinarySearch(p.Steps, hi)
	return p.Steps[i:j]
}

// latest returns the last n steps, or all of fewer.
func latest(steps []int, n int) []int { return steps[max(0, len(steps)-n):] }

// Rule returns the plan's linear rule, fitted to the steps before end.
func (p *Plan) Rule(end int) *Rule {
	sum := newLineSum(len(p.Data.columns))
	for _, t := range p.trials {
		r := newRegression(p.Data, t.design, p.Differenced, t.driftless, latest(p.between(0, end), mostWork/(len(t.design)*len(t.design))))
		r.fit(len(r.steps), 10)
		r.addTo(sum, t.share)
	}
	near := sum.line()
	steps := p.between(near.longestLag(), end)
	e := near.residuals(p.Data, steps)

	far := Line{near.Constant, slices.Clone(near.Filters)}
	var wasStable bool
	far.Filters[0], wasStable = near.Filters[0].stabilized(p.Differenced)
	mean, sd := stat.PopMeanStdDev(far.residuals(p.Data, steps), nil)
	if p.Differenced {
		// The typical change suits one step, but over many it is the mean change
		// that adds up. Either is a drift only as far as it stands out from chance,
		// and a long series has had time to show one clearly.
		chance := sd / math.Sqrt(float64(len(steps)))
		near.Constant = beyond(near.Constant, chance)
		far.Constant = beyond(far.Constant+mean, chance*min(1+float64(len(steps))/100, 2))
	} else {
		far.Constant += mean - stat.Mean(e, nil)
	}
	return &Rule{
		Scale: p.scale, Signed: p.Data.signed, Season: p.season,
		Near: near, Far: far, Reach: 1, Rows: len(steps), Top: slices.Max(p.Data.columns[0][:end]),
		mayRunOn: wasStable && !p.Differenced,
	}
}

// beyond shrinks an estimate towards zero, all the way if it is within chance.
func beyond(v, chance float64) float64 {
	if math.Abs(v) <= chance {
		return 0
	}
	return v * (1 - (chance/v)*(chance/v))
}
