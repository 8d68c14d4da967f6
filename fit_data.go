package sigmoidnet

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet/internal/kernel"
	"github.com/x/sigmoidnet/internal/robust"
	"github.com/x/sigmoidnet/internal/search"
)

// fitData is Fit's one copy of the data: scaled, shuffled, and without the rows
// of weight zero. Rows that must be held out come first.
type fitData struct {
	x          kernel.Matrix
	y, weights []float64
	rows       []int32 // Where each row came from.
	held       int     // How many must be held out, or 0 if the search may choose.
	copies     int     // How many rows were merged into others.
	scaler     *Scaler
}

func newFitData(ctx context.Context, x mat.Matrix, y []float64, s *FitSettings, rnd *rand.Rand) (d *fitData, err error) {
	d, weights := new(fitData), s.Weights
	if !s.Ordered && len(s.Validation) == 0 {
		weights, d.copies = mergeCopies(x, y, weights)
	}
	if d.rows, d.held, err = fitOrder(len(y), weights, s, rnd); err != nil {
		return nil, err
	}
	n := len(d.rows)
	_, cols := x.Dims()
	d.x, d.y, d.weights = kernel.NewMatrix(n, cols, nil), make([]float64, n), meanOne(pickRows(weights, d.rows))
	for i, row := range d.rows {
		mat.Row(d.x.Row(i), int(row), x)
	}

	// Until the targets are set their room is scratch, which on a narrow table saves much memory.
	scaler := &Scaler{XCenter: make([]float64, cols), XSpread: make([]float64, cols)}
	for j := range cols {
		scaler.XCenter[j], scaler.XSpread[j] = robust.Summary(mat.Col(d.y, j, mat.NewDense(n, cols, d.x.Data)))
	}
	for i := range n {
		row := d.x.Row(i)
		for j, v := range row {
			row[j] = standardizeNear(v, scaler.XCenter[j], scaler.XSpread[j])
		}
	}
	scaler.YCenter, scaler.YSpread = d.targetScale(ctx, y, s)
	for i, row := range d.rows {
		d.y[i] = standardizeNear(y[row], scaler.YCenter, scaler.YSpread)
	}
	d.scaler = scaler
	return d, nil
}

// standardizeNear brings an outlier near enough for float32 to square it.
func standardizeNear(v, center, spread float64) float64 {
	const far = 1e9
	return min(max(standardize(v, center, spread), -far), far)
}

// meanOne scales weights, which may be nil, to a mean of 1 in place.
func meanOne(weights []float64) []float64 {
	const least = 1e-200 // None may vanish, or a fold could be left with no weight at all.
	sum := floats.Sum(weights)
	for i, w := range weights {
		weights[i] = max(w/sum*float64(len(weights)), least)
	}
	return weights
}

// fitOrder returns the rows that count, in random order except that the first
// held of them are those that the settings hold out.
func fitOrder(n int, weights []float64, s *FitSettings, rnd *rand.Rand) (rows []int32, held int, err error) {
	if int64(n) > math.MaxInt32 {
		return nil, 0, fmt.Errorf("sigmoidnet: x has %d rows; the most is %d", n, math.MaxInt32)
	}
	listed := make([]bool, n)
	for _, row := range s.Validation {
		if row < 0 || row >= n {
			return nil, 0, fmt.Errorf("sigmoidnet: Validation lists row %d, but x has %d rows", row, n)
		}
		if listed[row] {
			return nil, 0, fmt.Errorf("sigmoidnet: Validation lists row %d twice", row)
		}
		listed[row] = true
	}
	rows = make([]int32, 0, n)
	for row := n - 1; row >= 0; row-- {
		if weights != nil && weights[row] == 0 {
			continue
		}
		if rows = append(rows, int32(row)); listed[row] {
			rows[held], rows[len(rows)-1] = int32(row), rows[held]
			held++
		}
	}
	switch {
	case s.Ordered:
		held = min((len(rows)+4)/5, len(rows)-1)
	case len(s.Validation) > 0 && (held == 0 || held == len(rows)):
		return nil, 0, errors.New("sigmoidnet: Validation must list some of the rows that have weight, but not all")
	}
	for _, part := range [][]int32{rows[:held], rows[held:]} {
		rnd.Shuffle(len(part), func(i, j int) { part[i], part[j] = part[j], part[i] })
	}
	return rows, held, nil
}

// pickRows returns the listed values of v, or nil if v is nil.
func pickRows[R int | int32](v []float64, rows []R) []float64 {
	if v == nil {
		return nil
	}
	return pickRowsTo(make([]float64, len(rows)), v, rows)
}

func pickRowsTo[R int | int32](dst, v []float64, rows []R) []float64 {
	for i, row := range rows {
		dst[i] = v[row]
	}
	return dst
}

// problem puts the data and the settings to the search, with c as the criterion for scaled targets.
func (d *fitData) problem(c Criterion, s *FitSettings, rnd *rand.Rand) *search.Problem {
	p := &search.Problem{
		X: d.x, Y: d.y, Weights: d.weights, Held: d.held,
		Criterion: c, Vectorised: vectorised(c), Act: kernel.Activation(s.Activation),
		Hidden: s.Hidden, Decay: s.Decay, Effort: s.Effort, Rand: rnd, Progress: s.Progress,
		NewAdam: func(rate func(int) float64) search.Optimizer { return &Adam{Rate: 1, Beta2: 0.99, Schedule: rate} },
	}
	if s.Start != nil {
		p.Start = d.scaler.unfold(s.Start).searchNet()
	}
	return p
}

// scaleCriterion returns the criterion that has the same minimum on targets
// divided by spread as c has on the targets themselves.
func scaleCriterion(c Criterion, spread float64) Criterion {
	switch c := c.(type) {
	case MAE, MSE, Quantile:
		return c
	case Huber:
		// A δ that float32 would lose is as good as none.
		if delta := c.delta() / spread; delta > 1e-6 {
			return Huber{Delta: min(delta, math.MaxFloat32)}
		}
		return MAE{}
	}
	return scaledCriterion{c, spread, orDefault((c.Cost(spread)+c.Cost(-spread))/2-c.Cost(0), 1)}
}

// scaledCriterion shows a user's criterion residuals in the user's units, and
// brings its costs to about unit size.
type scaledCriterion struct {
	Criterion
	spread, size float64
}

func (c scaledCriterion) Cost(e float64) float64 { return c.Criterion.Cost(e*c.spread) / c.size }

func (c scaledCriterion) Slope(e float64) float64 {
	return c.Criterion.Slope(e*c.spread) / c.size * c.spread
}

// constantColumns lists the columns that have one value.
func (d *fitData) constantColumns() (columns []int) {
	for j, spread := range d.scaler.XSpread {
		if spread == 0 {
			columns = append(columns, j)
		}
	}
	return columns
}
