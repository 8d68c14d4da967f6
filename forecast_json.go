package sigmoidnet

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/x/sigmoidnet/internal/autoreg"
)

var (
	_ json.Marshaler   = Forecaster{}
	_ json.Unmarshaler = (*Forecaster)(nil)
)

type forecasterFile struct {
	Target      string   `json:"target,omitempty"`
	DateColumns []string `json:"dates,omitempty"`
	Step        stepFile `json:"step,omitempty"`
	Inputs      Inputs   `json:"inputs,omitempty"`

	Log    bool    `json:"log"`
	Unit   float64 `json:"unit"`
	Signed bool    `json:"signed"`
	Top    float64 `json:"top"`
	Season int     `json:"season"`

	Near  autoreg.Line `json:"near"`
	Reach int          `json:"reach"`
	Far   autoreg.Line `json:"far"`

	Rows    int            `json:"rows"`
	Spreads []float64      `json:"spreads"`
	Errors  ErrorQuantiles `json:"errors"`

	Network *networkFile `json:"network,omitempty"`
}

type networkFile struct {
	Lags     []int   `json:"lags"`
	Relative bool    `json:"relative"`
	Limit    float64 `json:"limit"`
	Model    *Model  `json:"model"`
}

type stepFile struct {
	Months   int           `json:"months,omitempty"`
	Duration time.Duration `json:"nanoseconds,omitempty"`
	Weekdays bool          `json:"weekdays,omitempty"`
}

// MarshalJSON returns the forecaster in the format of [Save].
func (f Forecaster) MarshalJSON() ([]byte, error) {
	if err := f.checkAll(); err != nil {
		return nil, err
	}
	r := f.rule
	file := &forecasterFile{
		Target: f.Target, DateColumns: f.DateColumns, Step: stepFile(f.Step), Inputs: f.Inputs,
		Log: r.Scale.Log, Unit: r.Scale.Unit, Signed: r.Signed, Top: r.Top, Season: r.Season,
		Near: r.Near, Reach: r.Reach, Far: r.Far, Rows: r.Rows, Spreads: r.Spreads, Errors: f.errors,
	}
	if n := r.Net; n != nil {
		file.Network = &networkFile{n.Lags, n.Relative, n.Limit, n.Model.(*Model)}
	}
	return marshalAs("Forecaster", file)
}

// UnmarshalJSON replaces f with the forecaster in data. Bad data gives
// [ErrModelFile] and leaves f as it was.
func (f *Forecaster) UnmarshalJSON(data []byte) error {
	return unmarshalAs("Forecaster", f, data, func(file *forecasterFile) (*Forecaster, error) {
		r := &autoreg.Rule{
			Scale: autoreg.Scale{Log: file.Log, Unit: file.Unit}, Signed: file.Signed, Top: file.Top, Season: file.Season,
			Near: file.Near, Reach: file.Reach, Far: file.Far, Rows: file.Rows, Spreads: file.Spreads,
		}
		if n := file.Network; n != nil {
			r.Net = &autoreg.Net{Model: n.Model, Lags: n.Lags, Relative: n.Relative, Limit: n.Limit}
		}
		loaded := &Forecaster{
			Target: file.Target, DateColumns: file.DateColumns, Step: Step(file.Step), Inputs: file.Inputs,
			rule: r, errors: file.Errors,
		}
		return loaded, loaded.checkAll()
	})
}

// checkAll checks the rule, and that the labels suit it.
func (f *Forecaster) checkAll() error {
	if err := f.check(); err != nil {
		return err
	}
	if err := f.checkRule(); err != nil {
		return err
	}
	if s := f.Step; s.Months < 0 || s.Duration < 0 || s.Months > 0 && s.Duration > 0 || s.Weekdays && s.Duration != 24*time.Hour {
		return errors.New("sigmoidnet: the step must be a positive number of months, a positive duration, or a day for weekdays")
	}
	if len(f.Inputs) == 0 {
		return nil
	}
	return f.Inputs.check(f.rule.Inputs())
}

// checkRule checks all that a forecast relies on.
func (f *Forecaster) checkRule() error {
	r := f.rule
	if err := cmp.Or(checkLine("near", r.Near), checkLine("far", r.Far), checkNet(r.Net, r.Inputs()), f.errors.check()); err != nil {
		return err
	}
	switch {
	case len(r.Far.Filters) != len(r.Near.Filters):
		return fmt.Errorf("sigmoidnet: near has %d filters but far has %d", len(r.Near.Filters), len(r.Far.Filters))
	case !(r.Scale.Unit > 0 && r.Scale.Unit <= math.MaxFloat64):
		return fmt.Errorf("sigmoidnet: the unit is %v; it must be positive", r.Scale.Unit)
	case r.Season < 1 || r.Season > maxLag:
		return fmt.Errorf("sigmoidnet: the season is %d; it must be from 1 to %d", r.Season, maxLag)
	case r.Reach < 0 || r.Rows < 1:
		return fmt.Errorf("sigmoidnet: reach is %d and rows is %d; they must be at least 0 and 1", r.Reach, r.Rows)
	case len(f.errors) == 0:
		return errors.New("sigmoidnet: there are no errors, which intervals need")
	case len(r.Spreads) == 0 || r.Spreads[0] < 0 || checkFinite("", r.Spreads) != nil || !slices.IsSorted(r.Spreads):
		return errors.New("sigmoidnet: the spreads must be one or more finite numbers that ascend from 0 or more")
	}
	return nil
}

func checkNet(n *autoreg.Net, inputs int) error {
	if n == nil {
		return nil
	}
	switch width := n.Model.(*Model).inputs; {
	case len(n.Lags) == 0 || !(n.Limit >= 0 && n.Limit <= math.MaxFloat64):
		return errors.New("sigmoidnet: the network must have a lag, and a limit of 0 or more")
	case width != n.Width(inputs):
		return fmt.Errorf("sigmoidnet: the network's model takes %s, but its lags, the line and the inputs make %d", counted(width, "input"), n.Width(inputs))
	}
	return checkLags(n.Lags, 1)
}

func checkLine(name string, l autoreg.Line) error {
	if len(l.Filters) == 0 || len(l.Filters) > 1+maxForecastInputs {
		return fmt.Errorf("sigmoidnet: %s has %d filters; it must have from 1 to %d", name, len(l.Filters), 1+maxForecastInputs)
	}
	for j, filter := range l.Filters {
		least := 0 // An input is known at the step that is forecast.
		if j == 0 {
			least = 1
		}
		if len(filter.Lags) != len(filter.Weights) {
			return fmt.Errorf("sigmoidnet: %s.filters[%d] has %d lags but %d weights", name, j, len(filter.Lags), len(filter.Weights))
		}
		if err := cmp.Or(checkLags(filter.Lags, least), checkFinite("a weight", filter.Weights)); err != nil {
			return fmt.Errorf("%w, in %s.filters[%d]", err, name, j)
		}
	}
	return checkFinite("the constant", []float64{l.Constant})
}
