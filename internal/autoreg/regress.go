package autoreg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/x/sigmoidnet/internal/kernel"
	"github.com/x/sigmoidnet/internal/linear"
	"github.com/x/sigmoidnet/internal/robust"
)

// rounding is the variation in a scaled series that means nothing.
const rounding = 1e-13

// regression fits one design to more and more of its rows.
//
// It minimises Huber's loss with δ at the median error, which ignores outliers
// as absolute error does but wastes less of a short series, with a ridge that
// fades as the errors do. Hundreds of such fits are compared, so each takes a
// few rounds of reweighting from the last, not the exact solution of linear.Fit.
type regression struct {
	design      design
	differenced bool
	steps       []int

	x              kernel.Matrix // A column of ones, or zeros for no constant, then the terms, centred and scaled.
	y, base        []float64     // The series is base + y.
	centers, sizes []float64     // Of each term. The size of a constant is infinite.
	beta           []float64
}

// newRegression lays out the rows for the steps that are late enough for the design.
func newRegression(d *Data, terms design, differenced, driftless bool, steps []int) *regression {
	from, _ := slices.BinarySearch(steps, terms.longestLag())
	steps = steps[from:]
	n := len(steps)
	r := &regression{
		design: terms, differenced: differenced, steps: steps, x: kernel.NewMatrix(n, 1+len(terms), nil),
		y: make([]float64, n), base: make([]float64, n), centers: make([]float64, len(terms)), sizes: make([]float64, len(terms)),
	}
	if n == 0 {
		return r
	}
	all, values := make([]float64, steps[n-1]+1-steps[0]), make([]float64, n)
	evaluate := func(dst []float64, t term) {
		for lag, w := range t.weights {
			kernel.AddScaled(all, w, d.columns[t.column][steps[0]-lag:][:len(all)])
		}
		for i, t := range steps {
			dst[i] = all[t-steps[0]]
		}
		clear(all)
	}
	if differenced {
		evaluate(r.base, terms[0])
	}
	for i, t := range steps {
		if r.y[i] = d.columns[0][t] - r.base[i]; !driftless {
			r.x.Row(i)[0] = 1
		}
	}
	for j, t := range terms {
		if differenced {
			t = t.from(terms[0])
		}
		evaluate(values, t)
		if !driftless {
			r.centers[j] = stat.Mean(values, nil)
			floats.AddConst(-r.centers[j], values)
		}
		r.sizes[j] = floats.Norm(values, 2) / math.Sqrt(float64(n))
		if r.sizes[j] <= rounding*floats.Norm(d.columns[t.column][steps[0]-slices.Max(t.lags):steps[n-1]], math.Inf(1)) {
			r.sizes[j] = math.Inf(1)
		}
		for i, v := range values {
			r.x.Row(i)[1+j] = v / r.sizes[j]
		}
	}
	return r
}

// rowsBefore counts the rows whose step is before t.
func (r *regression) rowsBefore(t int) int {
	n, _ := slices.BinarySearch(r.steps, t)
	return n
}

// fit fits the first n rows, with some rounds of reweighting.
func (r *regression) fit(n, rounds int) {
	x, y, cols := r.x, r.y[:n], r.x.Cols
	x.Rows = n
	e, weights, gram := make([]float64, n), make([]float64, n), linear.NewGram(cols)
	if r.beta == nil {
		r.beta = make([]float64, cols)
		r.beta[0] = x.Row(0)[0] * robust.Quantile(slices.Clone(y), 0.5)
	}
	variance := max(stat.PopVariance(y, nil), rounding*rounding)
	for range rounds {
		kernel.MulVec(e, x, r.beta)
		for i := range e {
			e[i] = y[i] - e[i]
			weights[i] = math.Abs(e[i])
		}
		mean := stat.Mean(weights, nil)
		if mean == 0 {
			return
		}
		delta := max(robust.Quantile(weights, 0.5), mean/20)
		gram.Reset()
		for i := range e {
			weights[i] = delta / max(math.Abs(e[i]), delta)
			gram.Add(x.Row(i), weights[i])
			e[i] *= weights[i]
		}
		a, step := gram.Sum(), make([]float64, cols)
		kernel.AddProduct(kernel.NewMatrix(1, cols, step), kernel.NewMatrix(1, n, e), x)
		for j := 1; j < cols; j++ {
			ridge := ridgeStrength*delta*delta/variance + 1e-11*a.Row(j)[j]
			a.Row(j)[j] += ridge
			step[j] -= ridge * r.beta[j]
		}
		linear.Solve(a, make([]bool, cols), step)
		floats.Add(r.beta, step)
	}
}

// ridgeStrength amounts to expecting each term to move the target by about its own spread.
const ridgeStrength = 2

// predict returns the prediction for row i.
func (r *regression) predict(i int) float64 { return r.base[i] + kernel.Dot(r.x.Row(i), r.beta) }

// addTo adds a share of the fitted model to a sum.
func (r *regression) addTo(sum *lineSum, share float64) {
	sum.constant += share * r.beta[0]
	first := r.design[0]
	if r.differenced {
		sum.add(share, first)
	}
	for j, t := range r.design {
		w := share * r.beta[1+j] / r.sizes[j]
		sum.constant -= w * r.centers[j]
		if r.differenced {
			t = t.from(first)
		}
		sum.add(w, t)
	}
}
