package autoreg

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/x/sigmoidnet/internal/kernel"
)

// between returns the steps from lo up to hi.
func (p *Plan) between(lo, hi int) []int {
	i, _ := slices.BinarySearch(p.Steps, lo)
	j, _ := slices.BinarySearch(p.Steps, hi)
	return p.Steps[i:j]
}

// Rule returns the plan's linear rule, fitted to the steps before end.
func (p *Plan) Rule(end int) *Rule {
	sum := newLineSum(len(p.Data.columns))
	for _, t := range p.trials {
		r := newRegression(p.Data, t.design, p.differenced, p.between(0, end))
		r.fit(len(r.steps), 10)
		r.addTo(sum, t.share)
	}
	near := sum.line()
	steps := p.between(near.longestLag(), end)
	e := near.residuals(p.Data, steps)

	far := Line{near.Constant, slices.Clone(near.Filters)}
	var wasStable bool
	far.Filters[0], wasStable = near.Filters[0].stabilized(p.differenced)
	mean, sd := stat.PopMeanStdDev(far.residuals(p.Data, steps), nil)
	if p.differenced {
		// The typical change suits one step, but over many it is the mean change
		// that adds up. Either is a drift only as far as it stands out from chance.
		chance := sd / math.Sqrt(float64(len(steps)))
		near.Constant = beyond(near.Constant, chance)
		far.Constant = beyond(far.Constant+mean, 2*chance)
	} else {
		far.Constant += mean - stat.Mean(e, nil)
	}
	return &Rule{
		Scale: p.scale, Signed: p.Data.signed, Season: p.season, Differenced: p.differenced,
		Near: near, Far: far, Reach: 1, Rows: len(steps), Spreads: make([]float64, p.Horizon),
		mayRunOn: wasStable && !p.differenced,
	}
}

// beyond shrinks an estimate towards zero, all the way if it is within chance.
func beyond(v, chance float64) float64 {
	if math.Abs(v) <= chance {
		return 0
	}
	return v * (1 - (chance/v)*(chance/v))
}

// NetLags returns the lags that a network should see: the latest few, where an
// effect may hide from a line, and those that the line leans on most.
func (p *Plan) NetLags(r *Rule) []int {
	if p.fixedLags != nil {
		return p.fixedLags
	}
	count := min(max(r.Rows/100, 3), 32)
	lags := span(1, min(max(count/2, 3), r.Rows/2+1))
	f := r.Near.Filters[0]
	order := span(0, len(f.Lags)-1)
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(math.Abs(f.Weights[j]), math.Abs(f.Weights[i])) })
	for _, k := range order {
		if len(lags) < count && !slices.Contains(lags, f.Lags[k]) {
			lags = append(lags, f.Lags[k])
		}
	}
	slices.Sort(lags)
	return lags
}

// Leftovers returns a network's rows for the steps before end, and what the
// rule's line gets wrong at each.
func (p *Plan) Leftovers(r *Rule, end int) (x kernel.Matrix, y []float64) {
	steps := p.between(r.History(), end)
	x = kernel.NewMatrix(len(steps), r.NetInputs(), nil)
	for i, t := range steps {
		r.netRow(x.Row(i), p.Data.columns, t)
	}
	return x, r.Near.residuals(p.Data, steps)
}
