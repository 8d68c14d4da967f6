package autoreg

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/x/sigmoidnet/internal/kernel"
)

// Net corrects what a line gets wrong. It sees some lags, the line's
// prediction, and the inputs.
type Net struct {
	Model    interface{ Predict(x []float64) float64 } // The root package's.
	Lags     []int
	Relative bool    // It sees the series less the mean of its lags, so a new level is no surprise.
	Limit    float64 // The largest correction: that of the largest error it learned from.
}

// Width returns the length of the model's row, given the number of inputs.
func (n *Net) Width(inputs int) int { return len(n.Lags) + 1 + inputs }

// setRow sets what the model sees at step t.
func (n *Net) setRow(row []float64, columns [][]float64, t int, predicted float64) {
	count := len(n.Lags)
	for k, lag := range n.Lags {
		row[k] = columns[0][t-lag]
	}
	if row[count] = predicted; n.Relative {
		floats.AddConst(-floats.Sum(row[:count])/float64(count), row[:count+1])
	}
	for j, x := range columns[1:] {
		row[count+1+j] = x[t]
	}
}

// correction returns what to add to the line's prediction for step t. It overwrites row.
func (n *Net) correction(row []float64, columns [][]float64, t int, predicted float64) float64 {
	n.setRow(row, columns, t, predicted)
	return min(max(n.Model.Predict(row), -n.Limit), n.Limit)
}

// Nets returns the networks worth trying with a rule, as yet without their models.
func (p *Plan) Nets(r *Rule) (nets []Net) {
	lags := p.options.Lags
	if lags == nil {
		lags = r.netLags()
	}
	for _, relative := range p.options.Differences {
		if relative || len(p.options.Differences) == 1 || staysInRange(p.Data.columns[0]) {
			nets = append(nets, Net{Lags: lags, Relative: relative})
		}
	}
	// An effect that the line cannot see at all may lie at any lag.
	if wide := min(r.Rows/20, 28); p.options.Lags == nil && wide > len(lags)+4 {
		nets = append(nets, Net{Lags: span(1, wide), Relative: nets[len(nets)-1].Relative})
	}
	return nets
}

// netLags returns the latest few lags, where an effect may hide from a line,
// and those that the line leans on most.
func (r *Rule) netLags() []int {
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

// staysInRange reports whether the later half of a series is at about the
// level of the earlier, as the future must be if sigmoids are to see levels.
func staysInRange(u []float64) bool {
	early, sd := stat.PopMeanStdDev(u[:len(u)/2], nil)
	return math.Abs(stat.Mean(u[len(u)/2:], nil)-early) < sd/2
}

// Leftovers returns the rows for the rule's network at the steps before end,
// and what its line gets wrong at each.
func (p *Plan) Leftovers(r *Rule, end int) (x kernel.Matrix, y []float64) {
	steps := p.between(r.History(), end)
	x, y = kernel.NewMatrix(len(steps), r.Net.Width(r.Inputs()), nil), r.Near.residuals(p.Data, steps)
	for i, t := range steps {
		r.Net.setRow(x.Row(i), p.Data.columns, t, p.Data.columns[0][t]-y[i])
	}
	return x, y
}

// Gain returns the share of the held-out steps' error that the rule's network
// removes, less what chance is likely to give.
func (p *Plan) Gain(r *Rule) float64 {
	if r.Net == nil {
		return 0
	}
	with, without := r.Backtest(p.Data, p.Cut, 1)[0], r.Linear().Backtest(p.Data, p.Cut, 1)[0]
	gains := floats.SubTo(without.misses, without.misses, with.misses)
	floats.Scale(1/without.Loss, gains)
	mean, sd := stat.MeanStdDev(gains, nil)
	if !r.Net.Relative && p.Differenced {
		mean -= 0.005 // It is the riskier kind, should the level move.
	}
	return mean - max(sd/math.Sqrt(float64(len(gains))), 0.002)
}
