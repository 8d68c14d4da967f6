package sigmoidnet

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet/internal/kernel"
	"github.com/x/sigmoidnet/internal/robust"
	"github.com/x/sigmoidnet/internal/search"
)

// targetScale returns the center and spread of y. A network reaches only some
// tens of spreads from the center, and resolves only so small a part of one.
// So the spread must take in the targets that are to be fitted, and no others.
// The inputs must be scaled already, and d.y is overwritten.
func (d *fitData) targetScale(ctx context.Context, y []float64, s *FitSettings) (center, spread float64) {
	center, spread = robust.Summary(pickRowsTo(d.y, y, d.rows))
	if spread == 0 {
		return center, 0
	}
	if _, squared := s.Criterion.(MSE); squared { // Squared error must reach even the outliers.
		return center, rootMeanSquare(len(d.rows), rowShares(len(d.rows), d.weights),
			func(i int) float64 { return y[d.rows[i]] - center })
	}
	if d.weights != nil {
		if c, s := robust.Summary(d.drawByWeight(y)); s > 0 {
			center, spread = c, s
		}
	}
	return center, max(spread, d.tailSpread(ctx, y, center, spread, s.Effort))
}

// drawByWeight fills d.y with targets, each about as often as its weight says.
func (d *fitData) drawByWeight(y []float64) []float64 {
	i, below := 0, d.weights[0]
	for k := range d.y {
		for ; below < float64(k)+0.5 && i < len(d.y)-1; below += d.weights[i] {
			i++
		}
		d.y[k] = y[d.rows[i]]
	}
	return d.y
}

// tailSpread returns a spread that takes in the targets far beyond the given
// one, or 0 if there are none or they are outliers. What tells a peak on a quiet
// baseline from outliers is that the inputs predict it, so a quick fit decides.
func (d *fitData) tailSpread(ctx context.Context, y []float64, center, spread, effort float64) float64 {
	const mostRows, fewest, far = 4000, 5, 30
	// A row whose inputs are wild as well is more likely a mistake than a peak.
	var sample []int
	for i := 0; i < len(d.rows); i += 1 + len(d.rows)/mostRows {
		if floats.Norm(d.x.Row(i), math.Inf(1)) < far {
			sample = append(sample, i)
		}
	}
	n := len(sample)
	if n < 4*fewest {
		return 0
	}
	size := func(i int) float64 { return math.Abs(y[d.rows[i]] - center) }
	sizes := make([]float64, n)
	for k, i := range sample {
		sizes[k] = size(i)
	}
	rnd := rand.New(sourceOrFixed(nil))
	rnd.Shuffle(n, func(i, j int) { sample[i], sample[j] = sample[j], sample[i] })

	// predictable returns the spread of the given rows' targets, cut off at edge,
	// or 0 if the inputs do not predict them.
	predictable := func(sample []int, edge float64) float64 {
		n := len(sample)
		cut := &fitData{x: kernel.NewMatrix(n, d.x.Cols, nil), y: make([]float64, n), weights: meanOne(pickRows(d.weights, sample))}
		for k, i := range sample {
			copy(cut.x.Row(k), d.x.Row(i))
			cut.y[k] = min(max(standardize(y[d.rows[i]], center, edge), -1), 1)
		}
		rms := rootMeanSquare(n, rowShares(n, cut.weights), func(k int) float64 { return cut.y[k] })
		floats.Scale(1/orDefault(rms, 1), cut.y)
		if rms == 0 || !search.Predictable(ctx, cut.problem(MSE{}, &FitSettings{Effort: min(effort, 1)}, rnd)) {
			return 0
		}
		return rms * edge
	}

	// The second, wider tail finds a peak beneath some outliers.
	for _, count := range slices.Compact([]int{max(n/100, fewest), max(n/10, fewest)}) {
		edge := robust.Quantile(sizes, 1-(float64(count)-0.5)/float64(n))
		if !(edge > far*spread && finite(edge)) {
			continue
		}
		// A stretch of a fill value is predictable too, but no targets lead up
		// to it. It must not drown what there is to learn from the others.
		others := slices.DeleteFunc(slices.Clone(sample), func(i int) bool { return size(i) > edge/2 })
		apart := !slices.ContainsFunc(others, func(i int) bool { return size(i) > edge/far })
		if apart && len(others) >= 2*fewest && predictable(others, 3*spread) > 0 {
			continue
		}
		if tail := predictable(sample, edge); tail > 0 {
			return tail
		}
	}
	return 0
}
