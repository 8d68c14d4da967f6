package sigmoidnet

import (
	"fmt"
	"math"

	"github.com/x/sigmoidnet/internal/kernel"
)

// Criterion says what a residual e = y − prediction costs. Residuals are always
// in the units of y. A criterion of your own should be least at e = 0.
type Criterion interface {
	// Cost returns the cost of the residual e.
	Cost(e float64) float64
	// Slope returns the derivative of Cost at e.
	Slope(e float64) float64
}

// MSE is the mean squared error. A model fitted to it predicts the mean.
type MSE struct{}

// Cost returns e².
func (MSE) Cost(e float64) float64 { return e * e }

// Slope returns 2e.
func (MSE) Slope(e float64) float64 { return 2 * e }

// Huber is squared error for small residuals and absolute error for large ones.
type Huber struct {
	Delta float64 // δ, where the one gives way to the other, in y's units. Zero is 1.
}

// Cost returns e²/2 up to |e| = δ, and δ(|e| − δ/2) beyond.
func (h Huber) Cost(e float64) float64 {
	s := h.Slope(e)
	return s * (e - s/2)
}

// Slope returns e, clamped to [−δ, δ].
func (h Huber) Slope(e float64) float64 { return min(max(e, -h.delta()), h.delta()) }

func (h Huber) delta() float64 { return orDefault(h.Delta, 1) }

// Quantile is the pinball loss. A model fitted to it predicts the value that y
// falls below with probability Q.
type Quantile struct {
	Q float64 // Between 0 and 1. Zero is 0.5, the median.
}

// Cost returns max(q·e, (q−1)·e).
func (q Quantile) Cost(e float64) float64 { return max(q.q()*e, (q.q()-1)*e) }

// Slope returns q above e = 0, q − 1 below, and 0 there.
func (q Quantile) Slope(e float64) float64 { return step(e, q.q()-1, q.q()) }

func (q Quantile) q() float64 { return orDefault(q.Q, 0.5) }

// step returns below or above by the sign of e, and e itself if it is 0 or NaN.
func step(e, below, above float64) float64 {
	switch {
	case e < 0:
		return below
	case e > 0:
		return above
	}
	return e
}

// checkCriterion returns c, or MAE if it is nil, or an error if its parameter
// is out of range. A pointer to one of this package's criteria comes back as a value.
func checkCriterion(c Criterion) (Criterion, error) {
	if c == nil {
		return MAE{}, nil
	}
	if isNil(c) {
		return nil, fmt.Errorf("sigmoidnet: the criterion is a nil %T", c)
	}
	switch c := c.(type) {
	case *MAE:
		return *c, nil
	case *MSE:
		return *c, nil
	case *Huber:
		return checkCriterion(*c)
	case *Quantile:
		return checkCriterion(*c)
	case Huber:
		return c, checkNonNegative("Huber.Delta", c.Delta)
	case Quantile:
		return c, checkFraction("Quantile.Q", c.Q)
	}
	return c, nil
}

// vectorised describes c to the kernels, which call a user's criterion row by row.
func vectorised(c Criterion) kernel.Criterion {
	switch c := c.(type) {
	case nil, MAE, *MAE:
		return kernel.Pinball(-1, 1)
	case MSE, *MSE:
		return kernel.Quadratic(2, math.Inf(1))
	case Huber:
		return kernel.Quadratic(1, c.delta())
	case Quantile:
		return kernel.Pinball(c.q()-1, c.q())
	case *Huber:
		return vectorised(*c)
	case *Quantile:
		return vectorised(*c)
	}
	return kernel.Criterion{Custom: c}
}
