package sigmoidnet

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/x/sigmoidnet/internal/dialect"
)

// TableModel is a [Model] with all else that it takes to predict for the rows
// of a CSV file. Given a [Dataset], and the model and report from [Fit]:
//
//	TableModel{Model: model, Target: data.Target, Inputs: data.Inputs, ErrorQuantiles: report.ErrorQuantiles}
type TableModel struct {
	Target         string                    `json:"target"` // The name of the column that is predicted.
	Inputs         Inputs                    `json:"inputs"` // The columns that are read, and their categories.
	ErrorQuantiles `json:"errors,omitempty"` // Gives prediction intervals. It may be empty.
	Model          *Model                    `json:"model"`
}

var (
	_ json.Marshaler   = TableModel{}
	_ json.Unmarshaler = (*TableModel)(nil)
)

// Predict returns a prediction for every row of t, whose columns are found by
// name. A row with a missing cell or an unknown category gets NaN, and an entry
// in unusable that says why. For a range about a prediction use m.Interval.
func (m *TableModel) Predict(t *Table) (y []float64, unusable []*CSVError, err error) {
	if err := m.check(); err != nil {
		return nil, nil, err
	}
	x, unusable, err := t.X(m.Inputs)
	if err != nil {
		return nil, nil, err
	}
	return m.Model.PredictTo(nil, x), unusable, nil
}

// tableModelFile has a TableModel's fields without its methods.
type tableModelFile TableModel

// MarshalJSON returns m in the format of [Save].
func (m TableModel) MarshalJSON() ([]byte, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	return marshalAs("TableModel", (*tableModelFile)(&m))
}

// UnmarshalJSON replaces m with the TableModel in data. Bad data gives
// [ErrModelFile] and leaves m as it was.
func (m *TableModel) UnmarshalJSON(data []byte) error {
	return unmarshalAs("TableModel", m, data, func(f *tableModelFile) (*TableModel, error) {
		loaded := (*TableModel)(f)
		return loaded, loaded.check()
	})
}

func (m *TableModel) check() error {
	if m == nil {
		return errors.New("sigmoidnet: the TableModel is nil")
	}
	if err := checkModel(m.Model); err != nil {
		return err
	}
	if err := m.Inputs.check(m.Model.inputs); err != nil {
		return err
	}
	return m.ErrorQuantiles.check()
}

// check checks that the inputs can be told apart, and make width columns of x.
func (in Inputs) check(width int) error {
	columns := 0
	for _, input := range in {
		columns += max(len(input.Categories), 1)
	}
	if columns != width {
		return fmt.Errorf("sigmoidnet: the inputs make %s of x, but the model takes %d", counted(columns, "column"), width)
	}
	names := map[string]bool{}
	for k, input := range in {
		if input.Name == "" || names[input.Name] {
			return fmt.Errorf("sigmoidnet: the name of input %d, %.40q, is empty or is used twice", k, input.Name)
		}
		names[input.Name] = true
		categories := map[string]bool{}
		for _, c := range input.Categories {
			key := dialect.Key(c)
			if categories[key] {
				return fmt.Errorf("sigmoidnet: the input %.40q has the category %.40q twice", input.Name, c)
			}
			categories[key] = true
		}
	}
	return nil
}

func (q ErrorQuantiles) check() error {
	if checkFinite("errors", q) != nil || !slices.IsSorted(q) {
		return errors.New("sigmoidnet: the quantiles of the errors must be finite and in ascending order")
	}
	return nil
}
