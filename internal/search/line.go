package search

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet/internal/kernel"
	"github.com/x/sigmoidnet/internal/linear"
)

// lineRows is the most rows that a constant or a line is solved on. The solver
// cannot be interrupted, and more rows would hardly move so few parameters.
const lineRows = 10000

// constant returns the best constant.
func (s *search) constant() *model {
	return s.crossFit(func(f fold) Net { return s.solve(s.sample(f, lineRows), 0) })
}

// line returns the best linear model that it can afford, or level if it is stopped first.
func (s *search) line(level *model) *model {
	const mostWork, plenty = 4e7, 50 // The solver's work is rows·columns².
	n, d := len(s.Y), s.X.Cols
	var best *model
	try := func(fit func(f fold) Net) {
		m := s.crossFit(func(f fold) Net {
			if s.stopped() {
				return level.net
			}
			return fit(f)
		})
		if !s.stopped() && (best == nil || m.loss < best.loss) {
			best = m
		}
	}
	if rows := min(n, lineRows, mostWork/d/d); rows >= min(n, plenty*d) && d < n {
		try(func(f fold) Net { return s.solve(s.sample(f, rows), d) })
	}
	if best == nil || n < plenty*d {
		// These are the best penalties if the line explains 94%, 80%, 50% or 20% of the variance.
		seed := s.Rand.Uint64()
		for _, noise := range []float64{1.0 / 16, 1.0 / 4, 1, 4} {
			try(func(f fold) Net { return s.ridge(f, 2*noise*float64(d)/float64(n), seed) })
		}
	}
	if best == nil {
		return level
	}
	return best
}

// crossFit returns the model whose nets fit gives, for each fold and for all the rows.
func (s *search) crossFit(fit func(f fold) Net) *model {
	folds := append(slices.Clone(s.folds), fold{})
	nets := make([]Net, len(folds))
	s.each(len(folds), 0, func(k int) { nets[k] = fit(folds[k]) })
	m := s.judge(nets[:len(s.folds)])
	m.net = nets[len(s.folds)]
	return m
}

// solve returns the line with the least loss on some rows, using all the columns or none.
func (s *search) solve(rows []int, columns int) Net {
	n := len(rows)
	x, y, weights := kernel.NewMatrix(n, max(columns, 1), nil), make([]float64, n), make([]float64, n)
	for i, row := range rows {
		copy(x.Row(i), s.X.Row(row)[:columns])
		y[i], weights[i] = s.Y[row], s.weight(row)
	}
	slopes, intercept := linear.Fit(x, y, weights, s.Criterion)
	if columns == 0 {
		slopes = make([]float64, s.X.Cols)
	}
	return s.straight(slopes, intercept)
}

// ridge returns the line whose slopes bear the given decay. It is found by Adam,
// whose work grows only in proportion to the columns.
func (s *search) ridge(f fold, decay float64, seed uint64) Net {
	const updates, batch = 400, 128
	d := s.X.Cols
	n := newNet(d, 1, kernel.Identity)
	n.b()[0], n.c()[0] = s.level, 1
	rate := s.rate(0.2)
	adam := s.NewAdam(func(t int) float64 { return rate * (1 - float64(t)/updates) })
	loss, grad := s.evaluator(n.Net), make([]float64, n.Len())
	batches := newDealer(len(s.Y)-f.len(), f, rand.New(rand.NewPCG(seed, 0)))
	for t := 0; t < updates && !s.stopped(); t++ {
		rows := batches.next(batch)
		loss.Mean(grad, n.Theta, rows, float64(len(rows)), 1)
		kernel.AddScaled(grad[:d], decay, n.Theta)
		adam.Step(n.Theta[:d+1], grad[:d+1])
	}
	return s.straight(n.Theta[:d], n.b()[0])
}

// straight returns a net of one unit that predicts intercept + slopesᵀx. The
// unit is so wide that scaled data stays on the straight part of σ.
func (s *search) straight(slopes []float64, intercept float64) Net {
	n := newNet(len(slopes), 1, s.Act)
	if size := floats.Norm(slopes, 1); size > 0 {
		// At r = b, σ has this value and this slope.
		at := [...]struct{ b, value, slope float64 }{
			kernel.Sigmoid: {0, 0.5, 0.25}, kernel.HardSigmoid: {0, 0.5, 1.0 / 6},
			kernel.ReLU: {1, 1, 1}, kernel.Identity: {0, 0, 1},
		}[s.Act]
		// A wider unit is also taller, and so loses more to rounding.
		squeeze := min(max(0x1p-8/s.reach, 0x1p-30), 0x1p-14) / size
		floats.ScaleTo(n.Theta[:len(slopes)], squeeze, slopes)
		n.b()[0], n.c()[0] = at.b, 1/(squeeze*at.slope)
		intercept -= n.c()[0] * at.value
	}
	*n.bias() = intercept
	return n
}
