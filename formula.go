package sigmoidnet

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"
)

// String returns the model's formula, with a line for each unit:
//
//	y = 0.5
//	  + 2*sigmoid(-1 + 3*x1 - 4*x2)
//	  - 1.5*sigmoid(0.25 + 1*x1 + 0*x2)
//
// A single input is called x, and Identity units are multiplied out into one
// line. Numbers have all their digits; for fewer, print with a verb such as %.3g.
func (m Model) String() string { return fmt.Sprint(m) }

// Format implements [fmt.Formatter]. It prints the formula of [Model.String],
// with its numbers as the verb e, f or g and the precision say.
func (m Model) Format(f fmt.State, verb rune) {
	if m.theta == nil {
		_, _ = f.Write([]byte("<empty model>"))
		return
	}
	t := formulaText{verb: 'g', digits: -1}
	if verb == 'e' || verb == 'f' {
		t.verb = byte(verb)
	}
	if digits, ok := f.Precision(); ok {
		t.digits = digits
	}

	w, b, c := m.parts()
	t.put("y = ")
	if m.act == Identity {
		t.affine(m.Bias()+floats.Dot(c, b), m.inputs, func(j int) float64 { return floats.Dot(c, w[j*m.hidden:][:m.hidden]) })
	} else {
		t.number(m.Bias())
		for i := range c {
			t.put("\n ")
			t.term(c[i], m.act.String()+"(")
			t.affine(b[i], m.inputs, func(j int) float64 { return w[j*m.hidden+i] })
			t.put(")")
		}
	}
	_, _ = f.Write(t.text)
}

type formulaText struct {
	text   []byte
	verb   byte
	digits int
}

func (t *formulaText) put(s string) { t.text = append(t.text, s...) }

func (t *formulaText) number(v float64) {
	t.text = strconv.AppendFloat(t.text, v, t.verb, t.digits, 64)
}

// term adds v times a factor.
func (t *formulaText) term(v float64, factor string) {
	if v < 0 {
		t.put(" - ")
	} else {
		t.put(" + ")
	}
	t.number(math.Abs(v))
	t.put("*" + factor)
}

// affine writes a constant plus each input times its weight.
func (t *formulaText) affine(constant float64, inputs int, weight func(input int) float64) {
	t.number(constant)
	for j := range inputs {
		t.term(weight(j), "x")
		if inputs > 1 {
			t.put(strconv.Itoa(j + 1))
		}
	}
}
