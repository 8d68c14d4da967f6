package sigmoidnet

import (
	"encoding/json"
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// MarshalJSON has a value receiver throughout, or encoding/json would write a
// model that is held by value as {}.
var (
	_ json.Marshaler   = Model{}
	_ json.Unmarshaler = (*Model)(nil)
	_ json.Marshaler   = PiecewiseLinear{}
	_ json.Unmarshaler = (*PiecewiseLinear)(nil)
)

type modelFile struct {
	Activation string      `json:"activation"`
	Inputs     int         `json:"inputs"`
	Hidden     int         `json:"hidden"`
	W          [][]float64 `json:"w"` // a row for each unit
	B          []float64   `json:"b"`
	C          []float64   `json:"c"`
	Bias       float64     `json:"bias"`
}

// MarshalJSON returns the model in the format of [Save]. θ must be finite.
func (m Model) MarshalJSON() ([]byte, error) {
	if err := checkModel(&m); err != nil {
		return nil, err
	}
	w, rows := mat.DenseCopyOf(m.W()), make([][]float64, m.hidden)
	for i := range rows {
		rows[i] = w.RawRowView(i)
	}
	return marshalAs("Model", &modelFile{m.act.String(), m.inputs, m.hidden, rows, m.B(), m.C(), m.Bias()})
}

// UnmarshalJSON replaces m with the model in data, which has a θ of its own.
// Bad data gives [ErrModelFile] and leaves m as it was.
func (m *Model) UnmarshalJSON(data []byte) error {
	return unmarshalAs("Model", m, data, (*modelFile).model)
}

func (f *modelFile) model() (*Model, error) {
	act := Sigmoid
	for act.valid() && act.String() != f.Activation {
		act++
	}
	switch {
	case !act.valid():
		return nil, fmt.Errorf("the activation %.40q is not sigmoid, hardsigmoid, relu or identity", f.Activation)
	case f.Inputs < 1 || f.Hidden < 1:
		return nil, fmt.Errorf("inputs is %d and hidden is %d, but both must be positive", f.Inputs, f.Hidden)
	case len(f.W) != f.Hidden || len(f.B) != f.Hidden || len(f.C) != f.Hidden:
		return nil, fmt.Errorf("hidden is %d, but w, b and c have lengths %d, %d and %d", f.Hidden, len(f.W), len(f.B), len(f.C))
	}
	for i, row := range f.W {
		if len(row) != f.Inputs {
			return nil, fmt.Errorf("inputs is %d, but w[%d] has length %d", f.Inputs, i, len(row))
		}
	}
	m := NewModel(f.Inputs, f.Hidden, act, nil)
	w, b, c := m.parts()
	for i, row := range f.W {
		for j, v := range row {
			w[j*f.Hidden+i] = v
		}
	}
	copy(b, f.B)
	copy(c, f.C)
	m.SetBias(f.Bias)
	return m, nil
}

type curveFile struct {
	Xs []float64 `json:"xs"`
	Ys []float64 `json:"ys"`
}

// MarshalJSON returns the curve's knots in the format of [Save].
func (p PiecewiseLinear) MarshalJSON() ([]byte, error) {
	if err := checkKnots(p.xs, p.ys); err != nil {
		return nil, err
	}
	return marshalAs("PiecewiseLinear", &curveFile{p.xs, p.ys})
}

// UnmarshalJSON replaces p with the curve in data. Bad data gives
// [ErrModelFile] and leaves p as it was.
func (p *PiecewiseLinear) UnmarshalJSON(data []byte) error {
	return unmarshalAs("PiecewiseLinear", p, data, func(f *curveFile) (*PiecewiseLinear, error) {
		return NewPiecewiseLinear(f.Xs, f.Ys)
	})
}
