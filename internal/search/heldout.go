package search

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet/internal/kernel"
	"github.com/x/sigmoidnet/internal/robust"
)

// fold holds out the rows from lo up to hi. The zero fold holds out none.
type fold struct{ lo, hi int }

func (f fold) len() int { return f.hi - f.lo }

// row returns the i-th of the rows that are not held out.
func (f fold) row(i int) int {
	skip := f.len()
	if i < f.lo { // In this form it compiles to no branch, which shuffled rows would defeat.
		skip = 0
	}
	return i + skip
}

// model is one way of fitting, with what it gave.
type model struct {
	net       Net       // Fitted to all the rows.
	nets      []Net     // Fitted without each fold.
	predicted []float64 // Each held-out row's prediction by the net that has not seen it.
	loss      float64   // Of those predictions.
}

// split chooses the folds: fifths of the rows, and as many as it takes to judge by.
func (s *search) split() {
	const fifths, enough, most = 5, 1500, 10000
	if s.Held > 0 {
		s.folds, s.held = []fold{{0, s.Held}}, min(s.Held, most)
		return
	}
	n := len(s.Y)
	parts := min(n, fifths)
	for k := 0; k < parts && s.held < enough && n > 1; k++ {
		f := fold{s.held, min(s.held+(n+k)/parts, most)}
		s.folds, s.held = append(s.folds, f), f.hi
	}
}

// block returns the rows of x that f holds out.
func (s *search) block(f fold) kernel.Matrix {
	return kernel.NewMatrix(f.len(), s.X.Cols, s.X.Data[f.lo*s.X.Cols:f.hi*s.X.Cols])
}

// sample returns the rows that f does not hold out, or at most so many of them, evenly spread.
func (s *search) sample(f fold, most int) []int {
	n := len(s.Y) - f.len()
	rows := make([]int, min(n, most))
	for i := range rows {
		rows[i] = f.row(int(int64(i) * int64(n) / int64(len(rows))))
	}
	return rows
}

// predict stores n's predictions for the rows that f holds out in their places
// in dst, as far as that reaches.
func (s *search) predict(dst []float64, n Net, f fold) {
	f.hi = min(f.hi, len(dst))
	n.PredictTo(dst[f.lo:f.hi], n.Theta, s.block(f))
}

// judge returns the model that has a net for each fold.
func (s *search) judge(nets []Net) *model {
	m := &model{nets: nets, predicted: make([]float64, s.held)}
	for k, f := range s.folds {
		s.predict(m.predicted, nets[k], f)
	}
	m.loss = s.loss(m.predicted, 0)
	return m
}

func (s *search) weight(row int) float64 {
	if s.Weights == nil {
		return 1
	}
	return s.Weights[row]
}

// loss returns the summed cost of predictions for the rows from the given one on.
func (s *search) loss(predicted []float64, from int) (sum float64) {
	least := s.Criterion.Cost(0)
	for i, p := range predicted {
		sum += s.weight(from+i) * (s.Criterion.Cost(s.Y[from+i]-p) - least)
	}
	if math.IsNaN(sum) {
		return math.Inf(1)
	}
	return sum
}

// rowShare returns the share of m's loss that an ordinary held-out row makes up.
// That is less than an even share if outliers make up most.
func (s *search) rowShare(m *model) float64 {
	costs := make([]float64, s.held)
	for i := range costs {
		costs[i] = s.loss(m.predicted[i:i+1], i)
	}
	if share := robust.Quantile(costs, 0.75) / m.loss; share < 1/float64(s.held) {
		return share
	}
	return 1 / float64(s.held)
}

// beyondChance is the lead that luck seldom gives.
const beyondChance = 2

// compare returns how much less the held-out predictions a lose than b, and the standard error of that.
func (s *search) compare(a, b []float64) (gain, chance float64) {
	var squares float64
	for i := range a {
		g := s.weight(i) * (s.Criterion.Cost(s.Y[i]-b[i]) - s.Criterion.Cost(s.Y[i]-a[i]))
		gain += g
		squares += g * g
	}
	return gain, math.Sqrt(max(squares-gain*gain/float64(len(a)), 0))
}

// lead returns by how many standard errors the held-out predictions a beat b.
func (s *search) lead(a, b []float64) float64 {
	gain, chance := s.compare(a, b)
	if gain == 0 {
		return 0
	}
	return gain / chance
}

// FewestToJudge is the fewest held-out rows that can show that anything was learned.
const FewestToJudge = 5

// learned reports whether m beats the constant by more than chance. Where a few
// huge targets make up most of the loss, no lead is ever large, so halving the
// loss counts too.
func (s *search) learned(m, level *model) bool {
	// Few rows understate chance, the more so as they also chose m.
	lead := s.lead(m.predicted, level.predicted) / (1 + 4/float64(s.held))
	return s.held >= FewestToJudge && (lead > beyondChance || lead > 1 && m.loss < level.loss/2)
}

// importance returns each input's share of the rise in m's held-out loss when
// that input is shuffled.
func (s *search) importance(m *model) []float64 {
	const work, fewest, most = 1e9, 8, 2000
	d := s.X.Cols
	rise := make([]float64, d)
	for k, f := range s.folds {
		net := m.nets[k]
		f.hi = f.lo + min(f.len(), most, max(fewest, int(work/float64(len(s.folds))/float64(d)/float64(net.Len()))))
		x, predicted := s.block(f).Clone(), make([]float64, f.len())
		net.PredictTo(predicted, net.Theta, x)
		before := s.loss(predicted, f.lo)
		for j := 0; j < d && !s.stopped(); j++ {
			// The rows are in random order, so those further on give a shuffle.
			for i := range x.Rows {
				x.Row(i)[j] = s.X.Row((f.hi + i) % len(s.Y))[j]
			}
			if floats.Norm(net.row(j), 1) > 0 {
				net.PredictTo(predicted, net.Theta, x)
				rise[j] += s.loss(predicted, f.lo) - before
			}
			for i := range x.Rows {
				x.Row(i)[j] = s.X.Row(f.lo + i)[j]
			}
		}
	}
	for j := range rise {
		rise[j] = max(rise[j], 0)
	}
	if sum := floats.Sum(rise); sum > 0 && !math.IsInf(sum, 1) && !s.stopped() {
		floats.Scale(1/sum, rise)
	} else {
		clear(rise)
	}
	return rise
}
