package sigmoidnet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Model returns the curve as a network with one input.
//
// With HardSigmoid it is the same function, with one unit for each ramp. With
// ReLU it is the same function too, with one unit for each knot.
//
// With Sigmoid each ramp becomes the sigmoid with the same w, b and c, which is
// never further from it than 7% of its height. The network is then a smooth
// curve within 0.07·Σ|Height| of p, and a good start for [Train].
//
// Model panics for any other activation.
func (p *PiecewiseLinear) Model(act Activation) *Model {
	switch act {
	case Sigmoid, HardSigmoid:
		constant, ramps := p.Ramps()
		m := NewModel(1, len(ramps), act, nil)
		for i, r := range ramps {
			w, b, c := r.unit()
			m.W().Set(i, 0, w)
			m.B()[i], m.C()[i] = b, c
		}
		m.SetBias(constant)
		return m
	case ReLU:
		// Each unit starts at a knot and adds the change of slope there.
		m := NewModel(1, len(p.xs), act, nil)
		before := 0.0
		for i, after := range append(p.Slopes(), 0) {
			m.W().Set(i, 0, 1)
			m.B()[i], m.C()[i] = -p.xs[i], after-before
			before = after
		}
		m.SetBias(p.ys[0])
		return m
	default:
		panic(fmt.Sprintf("sigmoidnet: %v units cannot make a piecewise-linear curve", act))
	}
}

// PiecewiseLinear returns the curve that equals m on [lo, hi], with a knot at
// each end and wherever a unit bends. The model must have one input and
// HardSigmoid, ReLU or Identity units. For a Sigmoid model use [Approximate].
func (m *Model) PiecewiseLinear(lo, hi float64) (*PiecewiseLinear, error) {
	if err := cmp.Or(checkCurveModel(m), checkCurveRange(lo, hi)); err != nil {
		return nil, err
	}
	var corners []float64 // the values of r at which σ(r) bends
	switch m.Activation() {
	case HardSigmoid:
		corners = []float64{-3, 3}
	case ReLU:
		corners = []float64{0}
	case Identity:
	default:
		return nil, errors.New("sigmoidnet: a Sigmoid model has no straight segments; use Approximate")
	}

	type bend struct{ x, rounding float64 }
	var bends []bend
	for i, b := range m.B() {
		w := m.W().At(i, 0)
		for _, r := range corners {
			if x := (r - b) / w; lo < x && x < hi && m.C()[i] != 0 {
				bends = append(bends, bend{x, 0x1p-51 * (math.Abs(r) + math.Abs(b)) / math.Abs(w)})
			}
		}
	}
	slices.SortFunc(bends, func(a, b bend) int { return cmp.Compare(a.x, b.x) })

	// Where one ramp ends and the next begins, rounding makes two bends of one.
	xs, last := []float64{lo}, bend{x: lo}
	for _, b := range bends {
		if b.x-last.x > b.rounding+last.rounding && hi-b.x > b.rounding {
			xs, last = append(xs, b.x), b
		}
	}
	xs = append(xs, hi)
	ys := make([]float64, len(xs))
	for i := range xs {
		ys[i] = m.Predict(xs[i : i+1])
	}
	return NewPiecewiseLinear(xs, ys)
}

// checkCurveModel checks that m is a curve: a model with one input.
func checkCurveModel(m *Model) error {
	if err := checkModel(m); err != nil {
		return err
	}
	if inputs, _ := m.Dims(); inputs != 1 {
		return fmt.Errorf("sigmoidnet: the model has %d inputs, but a curve has one", inputs)
	}
	return nil
}

// checkCurveRange checks that [lo, hi] can hold a curve.
func checkCurveRange(lo, hi float64) error {
	if !(lo < hi) || math.IsInf(hi-lo, 0) {
		return fmt.Errorf("sigmoidnet: the range [%v, %v] must be finite, with lo < hi", lo, hi)
	}
	return nil
}

// checkPoints checks that xs and ys are two or more finite points.
func checkPoints(xs, ys []float64) error {
	switch {
	case len(xs) != len(ys):
		return fmt.Errorf("sigmoidnet: xs has %d values but ys has %d", len(xs), len(ys))
	case len(xs) < 2:
		return fmt.Errorf("sigmoidnet: a curve needs at least 2 points, not %d", len(xs))
	}
	return cmp.Or(checkFinite("xs", xs), checkFinite("ys", ys))
}

func checkKnots(xs, ys []float64) error {
	if err := checkPoints(xs, ys); err != nil {
		return err
	}
	for i := 1; i < len(xs); i++ {
		switch {
		case xs[i] <= xs[i-1]:
			return fmt.Errorf("sigmoidnet: knots must be in increasing order, but xs[%d] = %v follows %v", i, xs[i], xs[i-1])
		case math.IsInf(xs[i]-xs[i-1], 0) || math.IsInf(ys[i]-ys[i-1], 0):
			return fmt.Errorf("sigmoidnet: the step to knot %d overflows float64", i)
		}
	}
	return nil
}
