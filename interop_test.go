package sigmoidnet_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/x/sigmoidnet"
)

func TestWeightsFromScikitLearnAndPyTorch(t *testing.T) {
	var cases []struct {
		Name, Activation      string
		Theta, Y, Mean, Scale []float64
		X                     [][]float64
	}
	data, err := os.ReadFile("testdata/weights.json")
	if err := errors.Join(err, json.Unmarshal(data, &cases)); err != nil || len(cases) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, c := range cases {
		i := slices.IndexFunc(allActivations, func(a sigmoidnet.Activation) bool { return a.String() == c.Activation })
		m := sigmoidnet.NewModel(3, 4, allActivations[max(i, 0)], c.Theta)
		if c.Activation == "tanh" {
			m.SetBias(m.Bias() - floats.Sum(m.C()))
			floats.Scale(2, c.Theta[:len(c.Theta)-1])
		}
		if c.Mean != nil {
			m = (&sigmoidnet.Scaler{XCenter: c.Mean, XSpread: c.Scale, YSpread: 1}).Fold(m)
		}
		x := mat.NewDense(len(c.X), 3, slices.Concat(c.X...))
		wantClose(t, c.Name+", "+c.Activation, m.PredictTo(nil, x), c.Y, 1e-12)
	}
}

// eachSmallModel calls f with models of every activation, and a row for each.
func eachSmallModel(f func(m *sigmoidnet.Model, x []float64)) {
	rnd := rand.New(rand.NewPCG(7, 8))
	for _, act := range allActivations {
		for _, shape := range [][2]int{{1, 1}, {1, 4}, {3, 1}, {12, 5}} {
			m, x := sigmoidnet.NewModel(shape[0], shape[1], act, nil), make([]float64, shape[0])
			m.Init(rnd)
			m.SetBias(rnd.NormFloat64())
			for j := range x {
				x[j] = 4 * rnd.NormFloat64()
			}
			f(m, x)
		}
	}
}

func TestFormulaEvaluatesToThePrediction(t *testing.T) {
	eachSmallModel(func(m *sigmoidnet.Model, x []float64) {
		var eval func(e ast.Expr) float64
		eval = func(e ast.Expr) float64 {
			switch e := e.(type) {
			case *ast.BinaryExpr:
				a, b := eval(e.X), eval(e.Y)
				return map[token.Token]float64{token.ADD: a + b, token.SUB: a - b, token.MUL: a * b}[e.Op]
			case *ast.UnaryExpr:
				return -eval(e.X)
			case *ast.CallExpr:
				return m.Activation().Apply(eval(e.Args[0]))
			case *ast.Ident:
				j, _ := strconv.Atoi(e.Name[1:])
				return x[max(j, 1)-1]
			}
			v, _ := strconv.ParseFloat(e.(*ast.BasicLit).Value, 64)
			return v
		}
		e, err := parser.ParseExpr(strings.NewReplacer("y =", "", "\n", "").Replace(m.String()))
		if err != nil {
			t.Fatalf("%v: %v", m, err)
		}
		wantClose(t, m.String(), []float64{eval(e)}, []float64{m.Predict(x)}, 1e-13)
	})
	if got := fmt.Sprint(new(sigmoidnet.Model), (*sigmoidnet.Model)(nil)); got != "<empty model> <nil>" {
		t.Errorf("got %q", got)
	}
}

// protoFields returns the values of one length-delimited field of a protocol buffer.
func protoFields(message []byte, field protowire.Number) (values [][]byte) {
	for len(message) > 0 {
		number, kind, n := protowire.ConsumeTag(message)
		if message = message[n:]; number == field {
			v, _ := protowire.ConsumeBytes(message)
			values = append(values, v)
		}
		message = message[protowire.ConsumeFieldValue(number, kind, message):]
	}
	return values
}

// runONNX interprets a file for one row. .ci/onnx does so with a real runtime.
func runONNX(file []byte, x []float64) []float64 {
	graph, values := protoFields(file, 7)[0], map[string][]float64{"x": x}
	for _, tensor := range protoFields(graph, 5) {
		name := string(protoFields(tensor, 8)[0])
		for raw := range slices.Chunk(protoFields(tensor, 9)[0], 8) {
			values[name] = append(values[name], math.Float64frombits(binary.LittleEndian.Uint64(raw)))
		}
	}
	for _, node := range protoFields(graph, 1) {
		args, op := protoFields(node, 1), string(protoFields(node, 4)[0])
		a, b := values[string(args[0])], values[string(args[len(args)-1])]
		out := make([]float64, max(len(a), len(b)))
		for i := range out {
			u, v := a[i%len(a)], b[i%len(b)]
			out[i] = map[string]float64{"Add": u + v, "Sub": u - v, "Div": u / v, "Relu": max(u, 0), "Sigmoid": 1 / (1 + math.Exp(-u))}[op]
		}
		if op == "MatMul" {
			var product mat.Dense
			product.Mul(mat.NewDense(1, len(a), a), mat.NewDense(len(a), len(b)/len(a), b))
			out = product.RawRowView(0)
		}
		values[string(protoFields(node, 2)[0])] = out
	}
	return values["y"]
}

func TestONNXGraphComputesThePrediction(t *testing.T) {
	eachSmallModel(func(m *sigmoidnet.Model, x []float64) {
		var file bytes.Buffer
		if err := m.WriteONNX(&file); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			wantClose(t, m.String(), runONNX(file.Bytes(), x), []float64{m.Predict(x)}, 1e-12)
			floats.Scale(1e18, x)
		}
	})
}

func TestONNXErrors(t *testing.T) {
	m := sigmoidnet.NewModel(1, 1, sigmoidnet.Sigmoid, nil)
	r, w := io.Pipe()
	if err := errors.Join(r.Close(), m.WriteONNX(w)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a closed pipe gave %v", err)
	}
	if m.WriteONNX(nil) == nil {
		t.Error("a nil writer gave no error")
	}
	m.SetBias(math.NaN())
	for _, bad := range []*sigmoidnet.Model{nil, {}, m} {
		var file bytes.Buffer
		if err := bad.WriteONNX(&file); err == nil || file.Len() > 0 {
			t.Errorf("%v wrote %d bytes, with the error %v", bad, file.Len(), err)
		}
	}
}
