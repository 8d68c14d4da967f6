// Package onnx writes the part of the ONNX format that a chain of operators on
// float64 matrices needs. The field numbers are those of onnx.proto.
package onnx

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// MaxValues keeps a file below the 2 GiB that a protocol buffer may have.
const MaxValues = 1<<28 - 1<<10

const (
	irVersion = 7
	opset     = 13
	double    = 11 // TensorProto.DataType
)

// Graph is a computation. Its methods return the name of the value that they add.
type Graph struct{ fields message }

// Input adds an input with any number of rows.
func (g *Graph) Input(name string, columns int) string {
	g.fields = g.fields.bytes(11, matrix(name, columns)) // input
	return name
}

// Output marks a value, which has a row for each row of the input, as a result.
func (g *Graph) Output(name string, columns int) {
	g.fields = g.fields.bytes(12, matrix(name, columns)) // output
}

// Constant adds a tensor, whose values are given row by row.
func (g *Graph) Constant(name string, values []float64, dims ...int) string {
	var tensor message
	for _, d := range dims {
		tensor = tensor.number(1, d) // dims
	}
	tensor = tensor.number(2, double).text(8, name) // data_type, name
	raw := make([]byte, 0, 8*len(values))
	for _, v := range values {
		raw = protowire.AppendFixed64(raw, math.Float64bits(v))
	}
	g.fields = g.fields.bytes(5, tensor.bytes(9, raw)) // initializer, raw_data
	return name
}

// Node adds name = op(args).
func (g *Graph) Node(name, op string, args ...string) string {
	var node message
	for _, a := range args {
		node = node.text(1, a) // input
	}
	g.fields = g.fields.bytes(1, node.text(2, name).text(3, name).text(4, op)) // node: output, name, op_type
	return name
}

// File returns the graph as a ModelProto.
func (g *Graph) File(producer string) []byte {
	return message{}.
		number(1, irVersion).
		text(2, producer).
		bytes(8, message{}.number(2, opset)). // opset_import: version
		bytes(7, g.fields.text(2, producer))  // graph: name
}

// matrix returns the ValueInfoProto of a matrix of shape [batch, columns].
func matrix(name string, columns int) message {
	shape := message{}.
		bytes(1, message{}.text(2, "batch")).  // dim: dim_param
		bytes(1, message{}.number(1, columns)) // dim: dim_value
	tensor := message{}.number(1, double).bytes(2, shape)               // elem_type, shape
	return message{}.text(1, name).bytes(2, message{}.bytes(1, tensor)) // name, type: tensor_type
}

// message is an encoded protocol buffer. Its methods append a field.
type message []byte

func (m message) number(field protowire.Number, v int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
}

func (m message) bytes(field protowire.Number, v []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), v)
}

func (m message) text(field protowire.Number, v string) message { return m.bytes(field, []byte(v)) }
