package sigmoidnet

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet/internal/kernel"
	"github.com/x/sigmoidnet/internal/linear"
)

// FitLinear returns the linear model y = bias + wᵀx that minimises c, or MAE if
// c is nil. The model has one Identity unit with b = 0 and c = 1, so its W holds
// the slopes and its Bias the intercept, in the units of the data.
//
// A column that is constant, or a combination of the columns before it to about
// six digits, gets the slope 0. The time grows as rows·columns² and the memory as
// columns², so more than 10,000 columns are refused.
func FitLinear(x mat.Matrix, y []float64, c Criterion) (*Model, error) {
	const maxColumns = 10_000
	c, err := checkCriterion(c)
	if err != nil {
		return nil, err
	}
	if err := checkData(x, y, nil); err != nil {
		return nil, err
	}
	if _, cols := x.Dims(); cols > maxColumns {
		return nil, fmt.Errorf("sigmoidnet: x has %d columns, but FitLinear takes at most %d", cols, maxColumns)
	}
	slopes, intercept := linear.Fit(kernel.View(x), y, nil, c)
	m := NewModel(len(slopes), 1, Identity, append(slopes, 0, 1, intercept))
	if checkModel(m) != nil {
		return nil, errors.New("sigmoidnet: the linear fit is not finite: the data's range overflows, or the criterion gives NaN")
	}
	return m, nil
}
