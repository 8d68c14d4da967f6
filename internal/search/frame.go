package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/x/sigmoidnet/internal/kernel"
)

// frame is the inputs as a network in training sees them.
type frame struct {
	x       kernel.Matrix
	columns [][]float64 // A sorted sample of each.

	// If lower is set, x is not the data but inverse·(data − mean).
	lower, inverse *mat.TriDense
	mean           []float64
}

func (s *search) newFrame(x kernel.Matrix) *frame {
	rows, columns := s.sample(fold{}, 256), make([][]float64, x.Cols)
	for j := range columns {
		for _, row := range rows {
			columns[j] = append(columns[j], x.Row(row)[j])
		}
		slices.Sort(columns[j])
	}
	return &frame{x: x, columns: columns}
}

// whitened returns the frame in which each column is only what it adds to those
// before. Gradient descent is all but blind to a small difference between two
// columns, and this brings it to full size. The frame is nil if no column nearly
// repeats others, or if a second copy of the data would be too costly.
func (s *search) whitened() *frame {
	const mostRows, mostColumns, nearly, exactly = 200_000, 128, 0.05, 1e-10
	n, d := len(s.Y), s.X.Cols
	if n > mostRows || n < 4*d || d > mostColumns {
		return nil
	}
	rows := s.sample(fold{}, 2000)
	sample, mean := mat.NewDense(len(rows), d, nil), make([]float64, d)
	for i, row := range rows {
		sample.SetRow(i, s.X.Row(row))
		floats.AddScaled(mean, 1/float64(len(rows)), s.X.Row(row))
	}
	var (
		cov            mat.SymDense
		chol           mat.Cholesky
		lower, inverse mat.TriDense
	)
	stat.CovarianceMatrix(&cov, sample, nil)
	for j := range d {
		cov.SetSym(j, j, cov.At(j, j)+exactly)
	}
	if !chol.Factorize(&cov) {
		return nil
	}
	chol.LTo(&lower)
	repeats := false
	for j := range d {
		own := lower.At(j, j) * lower.At(j, j)
		repeats = repeats || 100*exactly < own && own < nearly*cov.At(j, j)
	}
	if !repeats || inverse.InverseTri(&lower) != nil {
		return nil
	}

	x, centred, by := kernel.NewMatrix(n, d, nil), make([]float64, d), kernel.View(mat.DenseCopyOf(&inverse))
	for i := range n {
		kernel.MulVec(x.Row(i), by, floats.SubTo(centred, s.X.Row(i), mean))
	}
	f := s.newFrame(x)
	f.lower, f.inverse, f.mean = &lower, &inverse, mean
	return f
}

// restore turns a net on the frame's inputs into the same net on the data.
func (f *frame) restore(n Net) {
	if f.lower == nil {
		return
	}
	w := mat.NewDense(n.Inputs, n.Hidden, n.Theta[:n.Inputs*n.Hidden])
	w.Mul(f.inverse.T(), w)
	for j, mean := range f.mean {
		kernel.AddScaled(n.b(), -mean, n.row(j))
	}
}

// crowding returns how densely a column's values lie about v, which is about 1
// for a scaled column with no skew.
func crowding(sorted []float64, v float64) float64 {
	n := len(sorted)
	lo, _ := slices.BinarySearch(sorted, v)
	hi, _ := slices.BinarySearch(sorted, math.Nextafter(v, math.Inf(1)))
	lo, hi = max(lo-1-n/8, 0), min(hi+n/8, n-1)
	width := max(sorted[hi], v) - min(sorted[lo], v)
	if width == 0 {
		return 1
	}
	return min(3*float64(hi-lo)/float64(n)/width, 100)
}

// focus holds a factor for each input, for each fold: the labels that a fold
// holds out must have no say in its factors.
type focus map[fold][]float64

// refocus returns factors that are in proportion to how steeply m's nets
// depend on each input, so that idle inputs get little chance to fit noise.
func (s *search) refocus(m *model, in *frame) *focus {
	const sample, least = 128, 0.02
	d := s.X.Cols
	factors := focus{{}: make([]float64, d)}
	for k, f := range s.folds {
		net, squares := m.nets[k], make([]float64, d)
		slopes, grad := s.slopes(net.Net), newNet(d, net.Hidden, net.Act)
		for _, row := range s.sample(f, sample) {
			slopes.at(grad.Theta, net.Theta, row)
			slope := mat.NewVecDense(d, nil)
			kernel.MulVec(slope.RawVector().Data, kernel.NewMatrix(d, net.Hidden, net.Theta), grad.b())
			if in.lower != nil {
				slope.MulVec(in.lower.T(), slope)
			}
			for j, v := range slope.RawVector().Data {
				squares[j] += v * v
			}
		}
		factors[f] = squares
		floats.Add(factors[fold{}], squares)
	}
	for _, squares := range factors {
		mean := floats.Sum(squares)/float64(d) + math.SmallestNonzeroFloat64
		for j, v := range squares {
			squares[j] = max(math.Sqrt(v/mean), least)
		}
	}
	return &factors
}
