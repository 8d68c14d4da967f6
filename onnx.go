package sigmoidnet

import (
	"errors"
	"fmt"
	"io"

	"github.com/x/sigmoidnet/internal/onnx"
)

// WriteONNX writes the model in the ONNX format, at opset 13, for programs in
// other languages. The graph has the float64 input "x" of shape [batch, inputs]
// and the output "y" of shape [batch, 1], both in the user's own units.
func (m *Model) WriteONNX(w io.Writer) error {
	switch err := checkModel(m); {
	case err != nil:
		return err
	case isNil(w):
		return errors.New("sigmoidnet: the writer is nil")
	case len(m.theta) > onnx.MaxValues:
		return fmt.Errorf("sigmoidnet: the model has %d parameters, and an ONNX file holds at most %d", len(m.theta), onnx.MaxValues)
	}

	// W column by column is Wᵀ row by row, which is what rows of x need.
	weights, b, c := m.parts()
	var g onnx.Graph
	wx := g.Node("Wx", "MatMul", g.Input("x", m.inputs), g.Constant("Wt", weights, m.inputs, m.hidden))
	r := g.Node("r", "Add", wx, g.Constant("b", b, m.hidden))
	ca := g.Node("ca", "MatMul", m.act.addTo(&g, r), g.Constant("c", c, m.hidden, 1))
	g.Output(g.Node("y", "Add", ca, g.Constant("bias", []float64{m.Bias()}, 1)), 1)

	if _, err := w.Write(g.File("sigmoidnet")); err != nil {
		return fmt.Errorf("sigmoidnet: writing ONNX: %w", err)
	}
	return nil
}

// addTo adds σ(r) to a graph.
func (a Activation) addTo(g *onnx.Graph, r string) string {
	switch a {
	case Sigmoid:
		return g.Node("a", "Sigmoid", r)
	case ReLU:
		return g.Node("a", "Relu", r)
	case HardSigmoid:
		// Runtimes have HardSigmoid in float32 alone, and some lack Clip. So
		// clamp(t, 0, 1) is 1 − relu(1 − relu(t)), which holds however large t is.
		scalar := func(name string, v float64) string { return g.Constant(name, []float64{v}, 1) }
		one := scalar("one", 1)
		t := g.Node("t", "Div", g.Node("shifted", "Add", r, scalar("three", 3)), scalar("six", 6))
		gap := g.Node("gap", "Sub", one, g.Node("floored", "Relu", t))
		return g.Node("a", "Sub", one, g.Node("capped", "Relu", gap))
	}
	return r
}
