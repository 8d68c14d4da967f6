package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet/internal/kernel"
)

// recipe says how to train a network by Adam, at a rate that falls to zero.
type recipe struct {
	hidden, updates, batch int

	sharpness float64 // The typical length of a unit's weights at the start.
	shrink    float64 // In all, decay divides W by e to this power.
	// If set, focus scales each input's starting weights and steps.
	focus *focus
	// If set, the network begins as from, and pace scales the rate.
	from *Net
	pace float64
}

// focus holds a factor for each input, for each fold: the labels that a fold
// holds out must have no say in its factors.
type focus map[fold][]float64

// cycles returns about how long one update takes with AVX-512. It is the unit
// of work on every machine, so that all follow the same plan.
func (s *search) cycles(hidden, batch int) float64 {
	d, vectors := float64(s.X.Cols), float64((hidden+15)/16)
	return float64(batch)*(vectors*(1.2*d+15)+d+15) + 8*(d+2)*float64(hidden) + 800
}

func (s *search) cost(r recipe) float64 { return float64(r.updates) * s.cycles(r.hidden, r.batch) }

// rate returns the first rate for W and b. A step in each of many weights adds
// up, and sharp units need long steps to turn.
func (s *search) rate(r recipe) float64 {
	return 0.1 * math.Sqrt(r.sharpness/float64(max(s.X.Cols, 4)))
}

// decay returns r's shrinking as the weight decay of AdamW.
func (s *search) decay(r recipe) float64 { return 2 * r.shrink / (s.rate(r) * float64(r.updates)) }

func (s *search) bounded() bool { return s.Act == kernel.Sigmoid || s.Act == kernel.HardSigmoid }

// member is one network in training.
//
// Adam scales each parameter by itself, so it does best where parameters do not
// stand in for each other. The member therefore shows it each unit as
//
//	c·(σ(b + w·(x − pivot)) − ½)
//
// in which a change of w turns the unit about a row instead of moving it, and a
// change of c does not lift the whole prediction.
type member struct {
	Net
	pivots []float64 // Laid out as W.
	gains  []float64 // Laid out as θ: a factor for each step.
	middle float64   // The ½ above, or 0 if σ has no middle.
}

// newMember returns the network that r begins with.
func (s *search) newMember(r recipe, f fold, rnd *rand.Rand) *member {
	d, h := s.X.Cols, r.hidden
	m := &member{Net: newNet(d, h, s.Act), pivots: make([]float64, d*h)}
	if s.bounded() {
		m.middle = 0.5
	}
	gains := Net{m.Net.Net, slices.Repeat([]float64{s.rate(r)}, m.Len())}
	m.gains = gains.Theta
	for k := (d + 1) * h; k < len(m.gains); k++ {
		m.gains[k] = 1.3 / float64(max(h, 16))
	}

	if r.from != nil {
		copy(m.Theta, r.from.Theta)
		floats.Scale(r.pace, m.gains)
		for j := range d + 1 { // A tall unit is thrown by a small step.
			for i, c := range m.c() {
				gains.row(j)[i] /= max(1, math.Abs(c))
			}
		}
		return m
	}

	*m.bias() = s.level
	s.scatter(m, r, f, rnd)
	for k, pivot := range m.pivots {
		factor := crowding(s.columns[k/h], pivot)
		if r.focus != nil {
			factor *= (*r.focus)[f][k/h]
		}
		m.Theta[k] *= factor
		m.gains[k] *= factor
		m.b()[k%h] -= m.Theta[k] * pivot
	}
	return m
}

// scatter gives each unit a random row as its pivot, and random weights on two
// inputs or so, as most effects in real tables involve few columns.
func (s *search) scatter(m *member, r recipe, f fold, rnd *rand.Rand) {
	for i := range m.Hidden {
		for j, v := range s.X.Row(f.row(rnd.IntN(len(s.Y) - f.len()))) {
			m.pivots[j*m.Hidden+i] = v
		}
		count := 1
		for count < m.Inputs && rnd.IntN(2) == 0 {
			count++
		}
		for _, j := range rnd.Perm(m.Inputs)[:count] {
			m.row(j)[i] = rnd.NormFloat64() * r.sharpness / math.Sqrt(float64(count))
		}
	}
}

// train returns a network trained by r on the rows that f does not hold out.
func (s *search) train(r recipe, f fold, seed uint64) Net {
	const warmUp, decayEvery = 50, 16
	rnd := rand.New(rand.NewPCG(seed, uint64(f.hi)))
	m := s.newMember(r, f, rnd)
	loss := s.evaluator(m.Net.Net)
	loss.Float32 = r.from == nil // An earlier model may have heights that cancel.
	schedule := func(t int) float64 { return min(float64(t+1)/warmUp, 1) * (1 - float64(t)/float64(r.updates)) }
	adam, grad, step := s.NewAdam(schedule), make([]float64, m.Len()), make([]float64, m.Len())
	batches := newDealer(len(s.Y)-f.len(), f, rnd)
	for t := range r.updates {
		rows := batches.next(r.batch)
		loss.Mean(grad, m.Theta, rows, float64(len(rows)), 1)
		m.toPivots(grad)
		clear(step)
		adam.Step(step, grad)
		m.move(step)
		if t%decayEvery == decayEvery-1 {
			m.decay(2 * r.shrink * schedule(t) * decayEvery / float64(r.updates))
			if s.stopped() {
				break
			}
		}
	}
	return m.Net
}

// toPivots turns a gradient by θ into one by the parameters that Adam sees.
func (m *member) toPivots(grad []float64) {
	g := Net{m.Net.Net, grad}
	gb := g.b()
	for j := range m.Inputs {
		gw, pivots := g.row(j)[:len(gb)], m.pivots[j*m.Hidden:][:len(gb)]
		for i, v := range gb {
			gw[i] -= pivots[i] * v
		}
	}
	floats.AddConst(-m.middle**g.bias(), g.c())
}

// move adds to θ a step in the parameters that Adam sees.
func (m *member) move(step []float64) {
	b, h := m.b(), m.Hidden
	for j := range m.Inputs {
		w, steps, gains, pivots := m.row(j)[:len(b)], step[j*h:][:len(b)], m.gains[j*h:][:len(b)], m.pivots[j*h:][:len(b)]
		for i := range b {
			by := gains[i] * steps[i]
			w[i] += by
			b[i] -= by * pivots[i]
		}
	}
	rest := len(m.pivots)
	floats.Mul(step[rest:], m.gains[rest:])
	kernel.AddScaled(m.Theta[rest:], 1, step[rest:])
	*m.bias() -= m.middle * floats.Sum(step[rest+h:][:h])
}

// decay divides W by e to the given power, and c by less.
func (m *member) decay(power float64) {
	floats.Scale(math.Exp(-power), m.Theta[:len(m.pivots)])
	keep := math.Exp(-power / 4)
	*m.bias() += m.middle * (1 - keep) * floats.Sum(m.c())
	floats.Scale(keep, m.c())
}

// dealer deals the rows that a fold does not hold out into random batches. It
// shuffles every so-manyth row at a time, so its memory does not grow with them.
type dealer struct {
	fold
	rows, packs, pack int
	rnd               *rand.Rand
	order, left       []int
}

func newDealer(rows int, f fold, rnd *rand.Rand) *dealer {
	const most = 1 << 14
	packs := (rows + most - 1) / most
	return &dealer{fold: f, rows: rows, packs: packs, pack: rnd.IntN(packs), rnd: rnd, order: make([]int, min(rows, most))}
}

// next returns size rows, or all if there are fewer.
func (d *dealer) next(size int) []int {
	if len(d.left) < size {
		d.pack = (d.pack + 1) % d.packs
		d.left = d.order[:(d.rows-d.pack+d.packs-1)/d.packs]
		kernel.Permute(d.left, d.rnd.Uint64())
		for k, i := range d.left {
			d.left[k] = d.row(i*d.packs + d.pack)
		}
	}
	batch := d.left[:min(size, len(d.left))]
	d.left = d.left[len(batch):]
	return batch
}

// slopes gives the derivatives of a net's prediction.
type slopes struct {
	kernel.Evaluator
	row [1]int
}

func (s *search) slopes(shape kernel.Net) *slopes {
	// With a cost of −e, the loss on one row is the prediction less a constant.
	return &slopes{Evaluator: kernel.Evaluator{Net: shape, X: s.X, Y: s.Y, Criterion: kernel.Pinball(-1, -1), Serial: true}}
}

// at stores the derivatives by θ at a row in dst, and returns the row's residual.
func (p *slopes) at(dst, theta []float64, row int) float64 {
	p.row[0] = row
	return -p.Mean(dst, theta, p.row[:], 1, 1)
}

// refocus returns factors that are in proportion to how steeply m's nets
// depend on each input, so that idle inputs get little chance to fit noise.
func (s *search) refocus(m *model) *focus {
	const sample, least = 128, 0.02
	d := s.X.Cols
	factors := focus{{}: make([]float64, d)}
	for k, f := range s.folds {
		net, squares := m.nets[k], make([]float64, d)
		slopes, grad := s.slopes(net.Net), newNet(d, net.Hidden, net.Act)
		for _, row := range s.sample(f, sample) {
			slopes.at(grad.Theta, net.Theta, row)
			for j := range squares {
				slope := kernel.Dot(net.row(j), grad.b())
				squares[j] += slope * slope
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

// sortedColumns returns a sample of each column, in order.
func (s *search) sortedColumns() [][]float64 {
	rows, columns := s.sample(fold{}, 256), make([][]float64, s.X.Cols)
	for j := range columns {
		for _, row := range rows {
			columns[j] = append(columns[j], s.X.Row(row)[j])
		}
		slices.Sort(columns[j])
	}
	return columns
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
