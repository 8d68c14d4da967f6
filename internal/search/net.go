package search

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet/internal/kernel"
)

// Net is a model: a shape and its θ.
type Net struct {
	kernel.Net
	Theta []float64
}

func newNet(inputs, hidden int, act kernel.Activation) Net {
	shape := kernel.Net{Inputs: inputs, Hidden: hidden, Act: act}
	return Net{shape, make([]float64, shape.Len())}
}

func (n Net) clone() Net { return Net{n.Net, slices.Clone(n.Theta)} }

// row returns a value for each unit: its weight from input j, or what follows
// the weights in θ, which is b and then c.
func (n Net) row(j int) []float64 { return n.Theta[j*n.Hidden:][:n.Hidden] }

func (n Net) b() []float64   { return n.row(n.Inputs) }
func (n Net) c() []float64   { return n.row(n.Inputs + 1) }
func (n Net) bias() *float64 { return &n.Theta[len(n.Theta)-1] }

// Mean returns the net that predicts the mean of nets, which must have the same
// inputs and activation.
func Mean(nets []Net) Net {
	return mix(nets, slices.Repeat([]float64{1 / float64(len(nets))}, len(nets)))
}

// mix returns the net that predicts Σ shares[k]·nets[k]. A share of 0 adds no units.
func mix(nets []Net, shares []float64) Net {
	hidden := 0
	for k, n := range nets {
		if shares[k] != 0 {
			hidden += n.Hidden
		}
	}
	sum, at := newNet(nets[0].Inputs, hidden, nets[0].Act), 0
	for k, n := range nets {
		if shares[k] == 0 {
			continue
		}
		for j := range n.Inputs + 1 {
			copy(sum.row(j)[at:], n.row(j))
		}
		floats.ScaleTo(sum.c()[at:at+n.Hidden], shares[k], n.c())
		*sum.bias() += shares[k] * *n.bias()
		at += n.Hidden
	}
	return sum
}
