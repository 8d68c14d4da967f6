package sigmoidnet

import (
	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet/internal/kernel"
	"github.com/x/sigmoidnet/internal/robust"
)

// Scaler brings each column of x, and y, to about unit size, which gradient
// descent needs: on raw data the sigmoids saturate and the fit is a flat line.
// A value v becomes (v − center)/spread. Because that is affine, it folds into
// θ afterwards, and the trained model takes and gives the original units.
//
// A spread of zero marks a constant, which scales to 0. The fields may be
// changed before use: plain SGD on many skewed columns does better from their means.
type Scaler struct {
	XCenter, XSpread []float64 // One for each column.
	YCenter, YSpread float64
}

// NewScaler returns the scaler for x and y. Each center is the median. Each
// spread is the standard deviation if the values are normal, but is taken from
// quantiles, so that up to a quarter of outliers do not inflate it.
func NewScaler(x mat.Matrix, y []float64) (*Scaler, error) {
	if err := checkData(x, y, nil); err != nil {
		return nil, err
	}
	rows, cols := x.Dims()
	s := &Scaler{XCenter: make([]float64, cols), XSpread: make([]float64, cols)}
	column := make([]float64, rows)
	for j := range cols {
		s.XCenter[j], s.XSpread[j] = robust.Summary(mat.Col(column, j, x))
	}
	copy(column, y)
	s.YCenter, s.YSpread = robust.Summary(column)
	return s, nil
}

// Scale returns scaled copies of x and y. A nil y gives nil. Scale panics if x
// has another number of columns than the scaler.
func (s *Scaler) Scale(x mat.Matrix, y []float64) (*mat.Dense, []float64) {
	xs := kernel.View(x).Clone()
	mustLen("a row of x", xs.Cols, len(s.XCenter))
	for i := range xs.Rows {
		row := xs.Row(i)
		for j, v := range row {
			row[j] = standardize(v, s.XCenter[j], s.XSpread[j])
		}
	}
	var ys []float64
	if y != nil {
		ys = make([]float64, len(y))
	}
	for i, v := range y {
		ys[i] = standardize(v, s.YCenter, s.YSpread)
	}
	return mat.NewDense(xs.Rows, xs.Cols, xs.Data), ys
}

func standardize(v, center, spread float64) float64 {
	if spread == 0 {
		return v * 0 // Not 0, so that a NaN stays one.
	}
	return (v/2 - center/2) / spread * 2 // Halving keeps the difference from overflowing.
}

// Fold takes a model trained on scaled data, and returns a new one that is the
// same function in the original units. The weights of a constant column are
// exactly 0. Fold panics if m has another number of inputs than the scaler.
func (s *Scaler) Fold(m *Model) *Model {
	mustLen("the model's input", m.inputs, len(s.XCenter))
	m = m.Clone()
	w, b, c := m.parts()
	for i := range m.hidden {
		for j, spread := range s.XSpread {
			k := j*m.hidden + i
			if spread == 0 {
				w[k] = 0
				continue
			}
			w[k] /= spread
			b[i] -= w[k] * s.XCenter[j]
		}
		c[i] *= s.YSpread
	}
	m.SetBias(s.YCenter + s.YSpread*m.Bias())
	return m
}

// unfold is the inverse of Fold, but for the weights of constant columns, which go into b.
func (s *Scaler) unfold(m *Model) *Model {
	m = m.Clone()
	w, b, c := m.parts()
	for i := range m.hidden {
		for j, spread := range s.XSpread {
			k := j*m.hidden + i
			b[i] += w[k] * s.XCenter[j]
			w[k] *= spread
		}
		c[i] = standardize(c[i], 0, s.YSpread)
	}
	m.SetBias(standardize(m.Bias(), s.YCenter, s.YSpread))
	return m
}
