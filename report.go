package sigmoidnet

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet/internal/search"
)

// Report says what Fit chose and how well it predicts. Errors are in y's units.
// They come from models made as the returned one was, but without the rows that
// they are scored on. The returned model has learned from more rows, and is
// usually a little better.
type Report struct {
	Rows      int       // How many rows had weight.
	Criterion Criterion // What was minimised.
	// Copies is how many of the rows were merged, as weight, into earlier ones
	// that they repeat. HeldOut lists none of them.
	Copies int

	// The held-out errors of the model, and of the best linear model and the
	// best constant on the same rows. They are NaN if there was only one row.
	// With few rows for its columns, the linear model may be a ridge regression.
	Model, Linear, Constant HeldOutScores
	// Learned is false if the model beat the constant by no more than chance,
	// or if fewer than five rows were held out.
	Learned bool

	HeldOut   []int     // The rows that were held out, or a random 10,000 of them, in ascending order.
	Residuals []float64 // For each of those, y − prediction.
	// ErrorQuantiles sums up the residuals, and gives prediction intervals.
	ErrorQuantiles

	// Importance has a value for each column: how much the held-out loss rises
	// when that column is shuffled, as a share of the rise for all. Columns
	// that say the same thing share their importance.
	Importance      []float64
	ConstantColumns []int    // The columns with one value, whose weights are 0.
	Names           []string // The columns' names, or nil.

	Hidden    int     // The model's units.
	Members   int     // How many networks it is the mean of. Zero is a linear model or a constant.
	Sharpness float64 // How steep the best kind's units started, on scaled data.
	Decay     float64 // Its decay: about as Adam.WeightDecay, or with Hidden as it was set.
	Updates   int     // How long it was trained.
	// LinearShare is how much of the prediction comes from the linear model.
	LinearShare float64
}

// HeldOutScores is the error on held-out rows, which count by their weights.
type HeldOutScores struct {
	Loss float64 // The mean cost under the criterion.
	Scores
}

func newReport(d *fitData, y []float64, s *FitSettings, found *search.Result) *Report {
	r := &Report{
		Rows: len(d.rows) + d.copies, Copies: d.copies, Criterion: s.Criterion, Learned: found.Learned,
		Importance: found.Importance, ConstantColumns: d.constantColumns(), Names: slices.Clone(s.Names),
		Hidden: found.Net.Hidden, Members: found.Members, Sharpness: found.Sharpness, Decay: found.Decay,
		Updates: found.Updates, LinearShare: found.LinearShare,
	}
	// The search holds out the first of the shuffled rows.
	order := make([]int, len(found.HeldOut))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(d.rows[i], d.rows[j]) })
	r.HeldOut = make([]int, len(order))
	for k, i := range order {
		r.HeldOut[k] = int(d.rows[i])
	}
	targets, weights := pickRows(y, r.HeldOut), pickRows(d.weights, order)

	score := func(scaled []float64) (s HeldOutScores, residuals []float64) {
		predicted := pickRows(scaled, order)
		floats.Scale(d.scaler.YSpread, predicted)
		floats.AddConst(d.scaler.YCenter, predicted)
		s.Scores = weightedScore(targets, predicted, weights)
		if len(targets) == 0 {
			s.Loss = math.NaN()
		}
		residuals = floats.SubTo(predicted, targets, predicted)
		share := rowShares(len(residuals), weights)
		for i, e := range residuals {
			s.Loss += share(i) * r.Criterion.Cost(e)
		}
		return s, residuals
	}
	r.Model, r.Residuals = score(found.HeldOut)
	r.Linear, _ = score(found.Linear)
	r.Constant, _ = score(found.Constant)
	r.ErrorQuantiles = newErrorQuantiles(r.Residuals, weights)
	return r
}

// String returns the report as a few lines of text.
func (r *Report) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Fitted %s by %s: %s.\n", counted(r.Rows, "row"), criterionName(r.Criterion), r.choice())
	if r.Copies > 0 {
		fmt.Fprintf(&b, "%d of the rows repeat others, and were held out along with those.\n", r.Copies)
	}
	if len(r.HeldOut) == 0 {
		b.WriteString("No row could be held out, so the error is unknown.\n")
	} else {
		r.writeErrors(&b)
	}
	if inputs := r.mainInputs(); inputs != "" {
		fmt.Fprintf(&b, "Inputs that matter: %s.\n", inputs)
	}
	if len(r.ConstantColumns) > 0 {
		var names []string
		for _, j := range r.ConstantColumns {
			names = append(names, r.name(j))
		}
		fmt.Fprintf(&b, "Constant, so not used: %s.\n", strings.Join(names, ", "))
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func (r *Report) writeErrors(b *strings.Builder) {
	_, absolute := r.Criterion.(MAE)
	_, squared := r.Criterion.(MSE)
	line := func(name, mae, rmse, r2, loss string) {
		fmt.Fprintf(b, "%-24s %10s %10s %9s", name, mae, rmse, r2)
		if !absolute && !squared { // Then no other column shows what was minimised.
			fmt.Fprintf(b, " %10s", loss)
		}
		b.WriteString("\n")
	}
	line("On "+counted(len(r.HeldOut), "held-out row"), "MAE", "RMSE", "R²", "loss")
	number := func(v float64) string { return fmt.Sprintf("%.4g", v) }
	for k, s := range []HeldOutScores{r.Model, r.Linear, r.Constant} {
		r2 := fmt.Sprintf("%.3f", s.R2)
		if s.R2 <= -1000 {
			r2 = fmt.Sprintf("%.1e", s.R2)
		}
		line([]string{"  this model", "  a linear model", "  a constant"}[k],
			number(s.MAE), number(s.RMSE), r2, number(s.Loss))
	}
	switch {
	case len(r.HeldOut) < search.FewestToJudge:
		b.WriteString("Too few rows were held out to tell whether anything was learned.\n")
	case !r.Learned:
		b.WriteString("Nothing was learned: the model is no better than a constant, beyond chance.\n")
	}
	// A new error falls outside the range of n others 2 times in n+1.
	if len(r.ErrorQuantiles) < 19 {
		b.WriteString("Too few rows were held out for a 90% interval.\n")
		return
	}
	lo, hi := r.Interval(0, 0.9)
	fmt.Fprintf(b, "90%% interval: the prediction %+.4g to %+.4g.\n", lo, hi)
}

// choice says in words what was chosen.
func (r *Report) choice() string {
	switch {
	case r.Members == 0 && r.LinearShare == 0:
		return "a constant"
	case r.Members == 0:
		return "a linear model"
	}
	s := counted(r.Hidden, "unit")
	if r.Members > 1 {
		s += fmt.Sprintf(", the mean of %d networks", r.Members)
	}
	if r.LinearShare > 0 {
		s += fmt.Sprintf(" mixed with %.0f%% of a linear model", 100*r.LinearShare)
	}
	if r.Sharpness > 0 {
		return s + fmt.Sprintf(" (sharpness %.3g, decay %.2g, %s)", r.Sharpness, r.Decay, counted(r.Updates, "update"))
	}
	return s + fmt.Sprintf(" (decay %.2g)", r.Decay)
}

// mainInputs lists the most important columns, if there was a choice.
func (r *Report) mainInputs() string {
	const most, least = 8, 0.005
	if !r.Learned || len(r.Importance) < 2 {
		return ""
	}
	shares, columns := floats.ScaleTo(make([]float64, len(r.Importance)), -1, r.Importance), make([]int, len(r.Importance))
	floats.ArgsortStable(shares, columns)
	var list []string
	for _, j := range columns[:min(most, len(columns))] {
		if r.Importance[j] >= least {
			list = append(list, fmt.Sprintf("%s %.0f%%", r.name(j), 100*r.Importance[j]))
		}
	}
	return strings.Join(list, ", ")
}

func (r *Report) name(column int) string {
	if column < len(r.Names) && r.Names[column] != "" {
		return r.Names[column]
	}
	return fmt.Sprintf("column %d", column)
}

func criterionName(c Criterion) string {
	switch c := c.(type) {
	case nil, MAE:
		return "MAE"
	case MSE:
		return "MSE"
	case Huber:
		return fmt.Sprintf("Huber loss with δ = %g", c.delta())
	case Quantile:
		return fmt.Sprintf("the loss of quantile %g", c.q())
	}
	return fmt.Sprintf("%T", c)
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
