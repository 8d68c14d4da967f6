// Package linear fits linear models under any convex criterion.
//
// Newton's method needs a curvature, which absolute error lacks. So the
// criterion is blurred: its slope at e becomes the mean slope from e−h to e+h.
// That takes only the criterion's own Cost and Slope. Each blurred problem is
// solved from the answer to the last, while h shrinks to nothing. A criterion
// that is not convex gets a local minimum.
package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet/internal/kernel"
	"github.com/x/sigmoidnet/internal/robust"
)

// Criterion is the root package's.
type Criterion interface {
	Cost(e float64) float64
	Slope(e float64) float64
}

// Fit returns the line through x and y with the least weighted cost. The data
// must be finite. Weights may be nil.
func Fit(x kernel.Matrix, y, weights []float64, c Criterion) (slopes []float64, intercept float64) {
	n := len(y)
	if weights == nil {
		weights = slices.Repeat([]float64{1}, n)
	} else {
		weights = floats.ScaleTo(make([]float64, n), 1/floats.Max(weights), weights)
	}
	z, centers, scales := design(x, weights)
	level, spread := robust.Summary(slices.Clone(y))
	p := problem{
		criterion: c, z: z, weights: weights, beta: make([]float64, z.Cols),
		e: slices.Clone(y), move: make([]float64, n), scratch: make([]float64, n),
	}
	floats.AddConst(-level, p.e)
	if spread > 0 {
		p.solve(spread)
	}

	slopes, intercept = p.beta[1:], level+p.beta[0]
	for j := range slopes {
		if slopes[j] != 0 {
			slopes[j] /= scales[j]
			intercept -= slopes[j] * centers[j]
		}
	}
	return slopes, intercept
}

// design returns a column of ones followed by the columns of x, centred on
// their medians and scaled into [−1, 1]. Rows of weight zero are zero.
func design(x kernel.Matrix, weights []float64) (z kernel.Matrix, centers, scales []float64) {
	const sample = 1001 // Any value near the middle will do for a center.
	z = kernel.NewMatrix(x.Rows, x.Cols+1, nil)
	x.CopyTo(z.Data[1:], z.RowStride)
	var used []int
	for i, w := range weights {
		if w > 0 {
			used = append(used, i)
		} else {
			clear(z.Row(i))
		}
	}
	centers, scales = make([]float64, x.Cols), make([]float64, x.Cols)
	column := make([]float64, min(sample, len(used)))
	for j := range centers {
		for k := range column {
			column[k] = z.Row(used[k*(len(used)/len(column))])[j+1]
		}
		centers[j] = robust.Quantile(column, 0.5)
	}
	for _, i := range used {
		for j, v := range z.Row(i)[1:] {
			scales[j] = max(scales[j], math.Abs(v-centers[j]))
		}
	}
	for j := range scales {
		if scales[j] <= 0x1p-50*math.Abs(centers[j]) {
			scales[j] = math.Inf(1) // Constant to rounding.
		}
	}
	for _, i := range used {
		row := z.Row(i)
		row[0] = 1
		for j, v := range row[1:] {
			row[j+1] = (v - centers[j]) / scales[j]
		}
	}
	return z, centers, scales
}

type problem struct {
	criterion Criterion
	z         kernel.Matrix
	weights   []float64
	plain     kernel.Matrix // zᵀ·diag(weights)·z
	dependent []bool        // The columns of z that are left out.

	beta    []float64
	e       []float64 // The residuals.
	h       float64   // The half-width of the blur.
	move    []float64 // What a whole step adds to the predictions.
	scratch []float64

	// Beyond ±knee, the criterion's slopes are the constants in tails. Most rows
	// lie there, and need no call of it.
	knee  float64
	tails [2]float64 // Above and below.
	// Fades says that the slope dies away far from 0, as in Cauchy's or Tukey's
	// loss. Then a step that misses every row looks like the end of the fall.
	fades bool
}

const (
	shrink     = 5     // The blur narrows by this factor at a time,
	finest     = 1e-10 // down to this fraction of y's spread.
	stepsEach  = 60    // The most Newton steps for one blur.
	dependence = 1e-12 // A column is left out if less than this share of its sum of squares is new.
)

func (p *problem) solve(spread float64) {
	p.findTails(spread)
	p.plain = gram(p.z, p.weights)
	p.dependent = make([]bool, p.z.Cols)
	factorize(p.plain.Clone(), p.dependent, dependence)
	for p.h = spread; p.h > finest*spread; p.h /= shrink {
		steps := 1
		for p.step() > max(1e-2*p.h, 1e-13*spread) && steps < stepsEach {
			steps++
		}
		if !p.blurMatters() { // A smooth criterion needs only polishing.
			p.h = min(p.h, finest*spread*shrink*shrink)
		}
	}
}

func (p *problem) findTails(spread float64) {
	c, far := p.criterion, math.MaxFloat64
	p.knee, p.tails = math.Inf(1), [2]float64{c.Slope(far), c.Slope(-far)}
	p.fades = !(p.tails[0] > 0 && p.tails[0] >= c.Slope(spread) && p.tails[1] < 0 && p.tails[1] <= c.Slope(-spread))
	for e := far / 2; e > finest*spread && c.Slope(e) == p.tails[0] && c.Slope(-e) == p.tails[1]; e /= 2 {
		p.knee = e
	}
}

func (p *problem) blurMatters() bool {
	return slices.ContainsFunc(p.e, func(e float64) bool {
		slope, _ := p.blurred(e)
		return slope != p.criterion.Slope(e)
	})
}

// blurred returns the slope and curvature of the blurred criterion at e.
func (p *problem) blurred(e float64) (slope, curvature float64) {
	c, h := p.criterion, p.h
	if math.Abs(e) > p.knee+h {
		return p.tails[math.Float64bits(e)>>63], 0
	}
	lo, hi := c.Slope(e-h), c.Slope(e+h)
	if lo == hi {
		return lo, 0
	}
	// Where the slope is a straight line, blurring it would only add rounding.
	if slope = c.Slope(e); math.Abs(lo+hi-2*slope) > 1e-9*(math.Abs(lo)+math.Abs(hi)) {
		slope = (c.Cost(e+h) - c.Cost(e-h)) / (2 * h)
	}
	return slope, max(hi-lo, 0) / (2 * h)
}

// step takes one Newton step, and returns the most that a prediction moved.
func (p *problem) step() float64 {
	slopes, curvatures := p.move, p.scratch
	var size, total float64
	for i, e := range p.e {
		s, c := p.blurred(e)
		slopes[i], curvatures[i] = p.weights[i]*s, p.weights[i]*c
		size += math.Abs(slopes[i]) / max(math.Abs(e), p.h)
		total += p.weights[i]
	}
	direction := make([]float64, p.z.Cols)
	kernel.AddProduct(kernel.NewMatrix(1, p.z.Cols, direction), kernel.NewMatrix(1, len(slopes), slopes), p.z)
	if size == 0 {
		return 0
	}

	// Too few rows may lie where the criterion curves to fix every direction.
	// A trace of least squares settles the others, and the search finds how far to go.
	hessian := gram(p.z, curvatures)
	kernel.AddScaled(hessian.Data, 1e-7*size/total, p.plain.Data)
	Solve(hessian, slices.Clone(p.dependent), direction)

	kernel.MulVec(p.move, p.z, direction)
	reach := max(floats.Max(p.move), -floats.Min(p.move))
	t := p.search(reach)
	kernel.AddScaled(p.beta, t, direction)
	kernel.AddScaled(p.e, -t, p.move)
	return t * reach
}

// rise returns what so much of the step adds to the cost.
func (p *problem) rise(t float64) (sum float64) {
	for i, e := range p.e {
		sum += p.weights[i] * (p.criterion.Cost(e-t*p.move[i]) - p.criterion.Cost(e))
	}
	return sum
}

// search returns how much of the step to take: about where the cost stops
// falling. It looks at slopes, since one huge residual would drown the costs.
func (p *problem) search(reach float64) float64 {
	fall := func(t float64) (sum float64) {
		for i, m := range p.move {
			s, _ := p.blurred(p.e[i] - t*m)
			sum += p.weights[i] * s * (m / reach)
		}
		return sum
	}
	start := fall(0)
	if math.IsNaN(start) && reach != 0 {
		return start
	}
	if !(start > 0) {
		return 0
	}
	lo, hi, atLo, atHi := 0.0, math.Inf(1), start, 0.0
	for k, t := 0, 1.0; k < 100; k++ {
		f := fall(t)
		if p.fades && !(p.rise(t) <= 0) {
			f = math.NaN() // Too far, by an unknown amount.
		}
		switch {
		case math.Abs(f) <= 0.01*start:
			return t
		case f > 0:
			lo, atLo = t, f
		default:
			hi, atHi = t, f
		}
		switch {
		case math.IsInf(hi, 1):
			t *= 4
		case (hi-lo)*reach < 1e-4*p.h:
			return lo
		case k%2 == 0 && atHi < 0:
			t = lo + (hi-lo)*atLo/(atLo-atHi)
		case lo == 0:
			t = hi / 16
		default:
			t = math.Sqrt(lo * hi)
		}
	}
	return lo
}
