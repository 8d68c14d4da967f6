package sigmoidnet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/x/sigmoidnet"
	"github.com/x/sigmoidnet/internal/kernel"
)

// The tests in this file are inputs that have tripped similar libraries.

// mustFit fits with s, which may be nil.
func mustFit(tb testing.TB, x mat.Matrix, y []float64, s *sigmoidnet.FitSettings) (*sigmoidnet.Model, *sigmoidnet.Report) {
	tb.Helper()
	m, r, err := sigmoidnet.Fit(tb.Context(), x, y, s)
	if err != nil {
		tb.Fatal(err)
	}
	return m, r
}

// needsFullFit skips a test of accuracy in the short runs, and otherwise lets it share the cores.
func needsFullFit(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the full effort")
	}
	t.Parallel()
}

// fitRuns returns how many seeds or cases to try: only the first two on the
// portable kernel, where Fit takes ten times as long.
func fitRuns(all int) int {
	if kernel.Best() == kernel.Portable {
		return min(all, 2)
	}
	return all
}

// fitSample returns rows of standard normal inputs, and f of each plus normal noise.
func fitSample(seed uint64, rows, cols int, noise float64, f func(x []float64) float64) (*mat.Dense, []float64) {
	rnd := rand.New(rand.NewPCG(seed, 4))
	x, y := mat.NewDense(rows, cols, nil), make([]float64, rows)
	for i := range y {
		for j := range cols {
			x.Set(i, j, rnd.NormFloat64())
		}
		y[i] = f(x.RawRowView(i)) + noise*rnd.NormFloat64()
	}
	return x, y
}

func asColumn(v []float64) *mat.Dense { return mat.NewDense(len(v), 1, v) }

// bigFitCurve returns a noisy curve in large units, and its values without the noise.
func bigFitCurve(seed uint64) (x, y, clean []float64) {
	rnd := rand.New(rand.NewPCG(seed, 7))
	for range 400 {
		v := 1000 + 8000*rnd.Float64()
		f := 3e6 + 1e6*math.Sin((v-1000)/800) + 200*(v-1000)
		x, y, clean = append(x, v), append(y, f+50000*rnd.NormFloat64()), append(clean, f)
	}
	return x, y, clean
}

func TestFitBigCurve(t *testing.T) {
	needsFullFit(t)
	var errs []float64
	for seed := range uint64(fitRuns(20)) {
		x, y, clean := bigFitCurve(seed)
		m, _ := mustFit(t, asColumn(x), y, &sigmoidnet.FitSettings{Src: rand.NewPCG(seed, seed)})
		errs = append(errs, sigmoidnet.Score(clean, m.PredictTo(nil, asColumn(x))).MAE)
	}
	t.Logf("mean %.0f, worst %.0f", stat.Mean(errs, nil), slices.Max(errs))
	if !(slices.Max(errs) < 15000) {
		t.Errorf("the errors are %.0f, want all under 15000", errs)
	}
}

func TestFitOutliers(t *testing.T) {
	needsFullFit(t)
	cases := []struct {
		name  string
		spoil func(x, y []float64)
	}{
		{"targets raised by 1e10", func(_, y []float64) { floats.AddConst(1e10, y[:20]) }},
		{"an x of 5e6", func(x, _ []float64) { x[7] = 5e6 }},
		{"targets raised by 2e7", func(_, y []float64) { floats.AddConst(2e7, y[:20]) }},
		{"an x and a y of 1e300", func(x, y []float64) { x[7], y[8] = 1e300, -1e300 }},
	}
	for _, c := range cases[:fitRuns(len(cases))] {
		x, y, clean := bigFitCurve(21)
		spoilt := slices.Clone(x)
		c.spoil(spoilt, y)
		m, _ := mustFit(t, asColumn(spoilt), y, nil)
		if mae := sigmoidnet.Score(clean, m.PredictTo(nil, asColumn(x))).MAE; !(mae < 20000) {
			t.Errorf("%s: MAE %.0f, want under 20000", c.name, mae)
		}
	}
}

func TestFitAnyUnits(t *testing.T) {
	needsFullFit(t)
	units := []struct{ x, y float64 }{{1e-3, 1e-6}, {1e296, 1}, {1e-22, 1}, {1e-304, 1}, {1, 1e-12}}
	for _, unit := range units[:fitRuns(len(units))] {
		x, y, clean := bigFitCurve(22)
		floats.Scale(unit.x, x)
		floats.Scale(unit.y, y)
		floats.Scale(unit.y, clean)
		m, r := mustFit(t, asColumn(x), y, nil)
		mae := sigmoidnet.Score(clean, m.PredictTo(nil, asColumn(x))).MAE / unit.y
		if held := r.Model.MAE / unit.y; !(mae < 15000 && 35000 < held && held < 50000) {
			t.Errorf("units %v: MAE %.0f, want under 15000; held out %.0f, want about 40000", unit, mae, held)
		}
	}
}

func TestFitUnixTimes(t *testing.T) {
	needsFullFit(t)
	var x, y []float64
	for k := range 200 {
		x, y = append(x, 1.7e9+60*float64(k)), append(y, 20+5*math.Sin(float64(k)/15))
	}
	m, _ := mustFit(t, asColumn(x), y, nil)
	if mae := sigmoidnet.Score(y, m.PredictTo(nil, asColumn(x))).MAE; !(mae < 0.1) {
		t.Errorf("MAE %g, want under 0.1", mae)
	}
	checkFormulaByHand(t, m, asColumn(x))
}

func TestFitPredictsMedian(t *testing.T) {
	needsFullFit(t)
	var x, y []float64
	for _, v := range []float64{0, 1, 2} {
		x, y = append(x, v, v, v, v, v), append(y, v+1, v+1, v+1, v+1, v+101)
	}
	m, _ := mustFit(t, asColumn(x), y, nil)
	if got := m.PredictTo(nil, asColumn([]float64{0, 1, 2})); !floats.EqualApprox(got, []float64{1, 2, 3}, 0.05/3) {
		t.Errorf("predicts %v, want 1, 2, 3", got)
	}
	checkFormulaByHand(t, m, asColumn(x))
}

// lopsided is a user's criterion: squares, with errors above 0 costing nine times as much.
type lopsided struct{}

func (lopsided) Cost(e float64) float64  { return e * lopsided{}.Slope(e) / 2 }
func (lopsided) Slope(e float64) float64 { return max(e, 9*e) }

// With three values of x, the best prediction at each can be found by brute
// force, and skewed noise makes it differ from one criterion to the next.
func TestFitMinimisesEachCriterion(t *testing.T) {
	needsFullFit(t)
	const each = 100
	levels, noise := []float64{0, 3000, 1000}, make([]float64, each)
	var x, y []float64
	for i := range noise {
		noise[i] = -400 * math.Log((float64(i)+0.5)/each)
		for k, level := range levels {
			x, y = append(x, float64(k)), append(y, level+noise[i])
		}
	}
	earlier, _ := mustFit(t, asColumn(x), y, &sigmoidnet.FitSettings{Effort: 0.1})
	for _, c := range []sigmoidnet.Criterion{
		sigmoidnet.MAE{}, sigmoidnet.MSE{}, sigmoidnet.Huber{Delta: 300}, sigmoidnet.Quantile{Q: 0.9}, lopsided{},
	} {
		least := math.Inf(1)
		for shift := 0.0; shift < 1500; shift += 0.25 {
			var loss float64
			for _, e := range noise {
				loss += c.Cost(e-shift) / each
			}
			least = min(least, loss)
		}
		for _, way := range []struct {
			sigmoidnet.FitSettings
			slack float64
		}{{slack: 1e-2}, {sigmoidnet.FitSettings{Hidden: 2}, 1e-6}, {sigmoidnet.FitSettings{Start: earlier}, 1e-2}} {
			way.Criterion, way.Effort = c, 0.2
			m, _ := mustFit(t, asColumn(x), y, &way.FitSettings)
			loss := sigmoidnet.Loss{Model: m, X: asColumn(x), Y: y, Criterion: c}
			if got := loss.Func(m.Theta()); !(got <= least*(1+way.slack)) {
				t.Errorf("%#v, Hidden %d, Start %t: loss %.7g, want %.7g", c, way.Hidden, way.Start != nil, got, least)
			}
		}
	}
}

// checkFormulaByHand evaluates a model of sigmoids straight from θ.
func checkFormulaByHand(t *testing.T, m *sigmoidnet.Model, x *mat.Dense) {
	t.Helper()
	d, h := m.Dims()
	theta := m.Theta()
	for n := range x.RawMatrix().Rows {
		want := theta[len(theta)-1]
		for i := range h {
			r := theta[d*h+i]
			for j := range d {
				r += theta[j*h+i] * x.At(n, j)
			}
			want += theta[(d+1)*h+i] / (1 + math.Exp(-r))
		}
		if got := m.Predict(x.RawRowView(n)); !(math.Abs(got-want) <= 1e-9*math.Abs(want)) {
			t.Fatalf("row %d: Predict gives %v, the formula %v", n, got, want)
		}
	}
}

func TestFitConstantAndRareColumns(t *testing.T) {
	needsFullFit(t)
	x, y := fitSample(1, 1000, 3, 0.1, func(x []float64) float64 { return 50 + math.Sin(2*x[0]) })
	for i := range y {
		x.Set(i, 1, 21.3)
		x.Set(i, 2, float64(i%20/19))
		y[i] += 3 * x.At(i, 2)
	}
	for _, hidden := range []int{0, 5} {
		m, r := mustFit(t, x, y, &sigmoidnet.FitSettings{Hidden: hidden, Effort: 0.2, Names: []string{"load", "room", "fault"}})
		if w := mat.Col(nil, 1, m.W()); floats.Norm(w, 1) != 0 {
			t.Errorf("the constant column has the weights %v", w)
		}
		if !slices.Equal(r.ConstantColumns, []int{1}) || r.Importance[1] != 0 || !strings.Contains(r.String(), "not used: room") {
			t.Errorf("the report misses the constant column:\n%v", r)
		}
		base := m.Predict([]float64{0, 21.3, 0})
		if got := m.Predict([]float64{0, 21.4, 0}); got != base {
			t.Errorf("predicts %v at 21.4 but %v at 21.3", got, base)
		}
		if effect := m.Predict([]float64{0, 21.3, 1}) - base; !(math.Abs(effect-3) < 0.2) {
			t.Errorf("Hidden %d: the rare column adds %v, want 3", hidden, effect)
		}
		checkFormulaByHand(t, m, x)
	}
}

func TestFitAlmostNoData(t *testing.T) {
	for _, c := range []struct {
		name       string
		x, y, want []float64
		tol        float64
	}{
		{"a constant target", []float64{1, 5, 2, 8}, []float64{0.1, 0.1, 0.1, 0.1}, []float64{0.1, 0.1, 0.1, 0.1}, 0},
		{"one row", []float64{3}, []float64{21.3}, []float64{21.3}, 0},
		{"two rows", []float64{0, 1}, []float64{5, 7}, []float64{5, 7}, 0.4},
		{"three rows", []float64{0, 1, 2}, []float64{5, 7, 9}, []float64{5, 7, 9}, 1e-3},
		{"a constant input", []float64{4, 4, 4}, []float64{1, 2, 3}, []float64{2, 2, 2}, 1e-3},
	} {
		for _, s := range []sigmoidnet.FitSettings{{}, {Hidden: 2}, {Criterion: sigmoidnet.MSE{}}, {Ordered: true}} {
			if testing.Short() && s.Hidden+len(c.y) > 4 {
				continue
			}
			s.Effort = 0.01
			m, r := mustFit(t, asColumn(c.x), c.y, &s)
			if got := m.PredictTo(nil, asColumn(c.x)); !floats.EqualApprox(got, c.want, c.tol) {
				t.Errorf("%s, %+v: predicts %v, want %v", c.name, s, got, c.want)
			}
			if text := r.String(); strings.Contains(text, "NaN") {
				t.Errorf("%s: the report is\n%s", c.name, text)
			}
		}
	}
}

func TestFitPureNoise(t *testing.T) {
	needsFullFit(t)
	for seed := range uint64(fitRuns(3)) {
		x, y := fitSample(seed, 300, 3, 1, func([]float64) float64 { return 10 })
		m, r := mustFit(t, x, y, nil)
		if off := floats.Distance(m.PredictTo(nil, x), slices.Repeat([]float64{10}, len(y)), 2) / math.Sqrt(300); !(off < 0.2) {
			t.Errorf("seed %d: predictions stray from the constant by %.2f", seed, off)
		}
		if text := fmt.Sprint(r); r.Learned || !strings.Contains(text, "Nothing was learned") {
			t.Errorf("seed %d: the report is\n%s", seed, text)
		}
	}
}
