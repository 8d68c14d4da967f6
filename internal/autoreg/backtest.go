package autoreg

import (
	"math"
	"slices"
)

// Horizon is how a rule did some number of steps ahead.
type Horizon struct {
	// The mean absolute errors, in the series' units, of the rule and of
	// repeating the last value and the last season. They are 0 with no Errors.
	Loss, LastValue, LastSeason float64

	Errors []float64 // Each forecast's scaled error.
	misses []float64 // And its absolute error in the series' units.
}

// Backtest forecasts from each step of d from the given one on, and returns the
// errors at each horizon. It has the history it needs from there.
func (r *Rule) Backtest(d *Data, from, horizon int) []Horizon {
	return r.backtest(d, from, horizon, 250_000_000/(len(r.Near.Filters[0].Lags)*len(r.Near.Filters)+500))
}

// backtest keeps to about the given number of steps by going beyond the first
// step only from every so-manyth origin.
func (r *Rule) backtest(d *Data, from, horizon, work int) []Horizon {
	origins := d.steps(from)
	stride := 1 + len(origins)/max(work/horizon, 20)
	for gcd(stride, r.Season) > 1 { // The origins must fall all round the season.
		stride++
	}
	all, w, u := make([]Horizon, horizon), r.walker(d, from, horizon), d.columns[0]
	for i, origin := range origins {
		n := 1
		if i%stride == 0 {
			n = min(horizon, len(u)-origin)
		}
		season := min(r.Season, origin)
		for h, forecast := range w.walk(origin, n) {
			if t, at := origin+h, &all[h]; d.known[t] {
				forecast = w.bounded(forecast)
				miss := func(u float64) float64 { return math.Abs(d.series[t] - r.Scale.from(u)) }
				at.Errors, at.misses = append(at.Errors, u[t]-forecast), append(at.misses, miss(forecast))
				// Running means cannot overflow.
				count := float64(len(at.Errors))
				at.Loss += (miss(forecast) - at.Loss) / count
				at.LastValue += (miss(u[origin-1]) - at.LastValue) / count
				at.LastSeason += (miss(u[origin-season+h%season]) - at.LastSeason) / count
			}
		}
	}
	return all
}

func gcd(a, b int) int {
	for b > 0 {
		a, b = b, a%b
	}
	return a
}

// Linear returns the rule without its network.
func (r *Rule) Linear() *Rule {
	linear := *r
	if r.Net != nil {
		linear.Net, linear.Reach = nil, 1
	}
	return &linear
}

// Exact reports whether the plan's line leaves nothing to learn.
func (p *Plan) Exact() bool { return p.loss <= p.exact() }

// Test sets the reach and the spreads of a rule that has not seen the held-out
// steps, and returns its errors on them.
func (p *Plan) Test(r *Rule) []Horizon {
	const margin = 0.03 // By which Near must beat Far, which is safer.
	// Reviews need the usual error.
	r.Spreads = r.spreads(r.Backtest(p.Data, p.Cut, 1))
	far := r.Backtest(p.Data, p.Cut, p.Horizon)
	r.Reach = 0
	near := r.Backtest(p.Data, p.Cut, p.Horizon)
	r.Reach = 1
	var lead, best float64
	for h := 1; h < p.Horizon; h++ {
		if lead += (1-margin)*far[h].Loss - near[h].Loss; lead > best {
			best, r.Reach = lead, h+1
		}
	}
	errors := far
	if r.Reach == p.Horizon && r.Reach > 1 && r.mayRunOn {
		errors, r.Reach = near, 0
	} else if r.Reach > 1 {
		errors = r.Backtest(p.Data, p.Cut, p.Horizon)
	}
	r.Spreads = r.spreads(errors)
	return errors
}

// Adopt gives a rule what Test found for its forerunner.
func (r *Rule) Adopt(tested *Rule) {
	r.Reach, r.Spreads = tested.Reach, slices.Clone(tested.Spreads)
	if r.Reach == 0 && !r.mayRunOn {
		r.Reach = len(r.Spreads)
	}
}
