package sigmoidnet

import (
	"errors"
	"fmt"

	"github.com/x/sigmoidnet/internal/search"
)

// Average returns one model that predicts the mean of the given models'
// predictions. It has all their units side by side, each with its height divided
// by the number of models. They must have the same inputs and activation.
func Average(models ...*Model) (*Model, error) {
	if len(models) == 0 {
		return nil, errors.New("sigmoidnet: there are no models to average")
	}
	nets := make([]search.Net, len(models))
	for k, m := range models {
		if err := checkModel(m); err != nil {
			return nil, fmt.Errorf("%w (model %d)", err, k)
		}
		if first := models[0]; m.inputs != first.inputs || m.act != first.act {
			return nil, fmt.Errorf("sigmoidnet: model %d has %d inputs and %v units, but model 0 has %d inputs and %v units",
				k, m.inputs, m.act, first.inputs, first.act)
		}
		nets[k] = m.searchNet()
	}
	return modelOf(search.Mean(nets)), nil
}

func (m *Model) searchNet() search.Net { return search.Net{Net: m.net(), Theta: m.theta} }

func modelOf(n search.Net) *Model { return NewModel(n.Inputs, n.Hidden, Activation(n.Act), n.Theta) }
