package autoreg

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// normalMean is the mean size of a standard normal value.
const normalMean = 0.7978845608028654

// spreads returns the mean size of the error to expect at each horizon.
//
// The errors of forecasts that overlap are much alike, so far ahead a backtest
// holds few independent ones. There it gives way to how the line says that
// errors add up: slowly if it found more than that, since the line may be
// wrong, and quickly if it found less, since that may be luck.
func (r *Rule) spreads(backtest []Horizon) []float64 {
	first := backtest[0].Errors
	n := float64(len(first))
	mean, rms := floats.Norm(first, 1)/n, floats.Norm(first, 2)/math.Sqrt(n)
	spreads := r.Far.Filters[0].growth(len(backtest), r.Rows)
	spreads[0] = mean
	for h := 1; h < len(spreads); h++ {
		// A sum of many errors is normal, whatever their own shape.
		own := 1 / (spreads[h] * spreads[h])
		spread := spreads[h] * (own*mean + (1-own)*max(normalMean*rms, mean))
		if e := backtest[h].Errors; len(e) > 0 {
			found, independent, doubt := floats.Norm(e, 1)/float64(len(e)), n/float64(h+1), 1.0
			if found < spread {
				doubt = 10
			}
			spread += (found - spread) * independent / (independent + doubt)
		}
		spreads[h] = max(spread, spreads[h-1])
	}
	return spreads
}

// Band returns the scaled errors between which each of n forecasts' lies with
// the given probability. The errors of one step, of which there were count,
// lay between lo and hi that often.
//
// Those give the band its shape where there were enough of them in the tails,
// and as far as the error is still that of one step. Student's t gives the rest.
func (r *Rule) Band(n int, level, lo, hi float64, count int) (below, above []float64) {
	tested := len(r.Spreads)
	growth := r.Far.Filters[0].growth(n, r.Rows)
	// The errors of a short series are flattered by the choices made on them.
	t := distuv.StudentsT{Sigma: (1 + 2/float64(count)) / normalMean, Nu: float64(count)}.Quantile(min((1+level)/2, 1-1e-16))
	inTail := float64(count) * (1 - level) / 2
	below, above = make([]float64, n), make([]float64, n)
	for h := range n {
		spread := r.Spreads[min(h, tested-1)]
		if h >= tested {
			spread *= growth[h] / growth[tested-1]
		}
		var own, wider float64
		if r.Spreads[0] > 0 {
			wider = spread / r.Spreads[0]
			own = inTail / (inTail + 2) / (wider * wider)
		}
		below[h] = min(own*wider*lo-(1-own)*t*spread, 0, below[max(h-1, 0)])
		above[h] = max(own*wider*hi+(1-own)*t*spread, 0, above[max(h-1, 0)])
	}
	return below, above
}
