package search

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet/internal/kernel"
)

// recipe says how to train a network by Adam, at a rate that falls to zero.
type recipe struct {
	hidden, updates, batch int

	frame *frame
	// Sharpness is the typical length of a unit's weights at the start. Single
	// units range from a third of it to three times as much.
	sharpness float64
	// In all, decay divides W by e to the power shrink. Like the lasso, it also
	// pulls small weights to 0, which keeps a unit to few inputs. Where dense is
	// set, it divides by more instead.
	shrink float64
	dense  bool
	// If set, focus scales each input's starting weights and steps.
	focus *focus
	// If set, the network begins as from, and pace scales the rate.
	from *Net
	pace float64
	// Polish is how many steps of the Levenberg–Marquardt method come last.
	polish int
}

// rate returns the first rate for a unit's w and b. Steps in many weights add
// up, and a sharp unit needs long ones to turn.
func (s *search) rate(sharpness float64) float64 {
	return 0.17 * math.Sqrt(sharpness/float64(max(s.X.Cols, 8)))
}

// strengths returns the arguments of member.decay, summed over all of r's updates.
func (s *search) strengths(r recipe) (power, pull float64) {
	if r.dense {
		return 2.5 * r.shrink, 0
	}
	return r.shrink, 2 * r.shrink / s.rate(2)
}

// decay returns r's shrinking as the weight decay of AdamW.
func (s *search) decay(r recipe) float64 {
	power, _ := s.strengths(r)
	return 2 * power / (s.rate(r.sharpness) * float64(r.updates))
}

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
	gains  Net       // The rate of each parameter.
	levers []float64 // Pivot times gain: how far b falls with a step in each weight.
	middle float64   // The ½ above, or 0 if σ has no middle.
}

// newMember returns the network that r begins with.
func (s *search) newMember(r recipe, f fold, rnd *rand.Rand) *member {
	d, h := s.X.Cols, r.hidden
	m := &member{Net: newNet(d, h, s.Act), gains: newNet(d, h, s.Act), pivots: make([]float64, d*h), levers: make([]float64, d*h)}
	if s.bounded() {
		m.middle = 0.5
	}
	floats.AddConst(3/float64(max(h, 16)), m.gains.Theta[(d+1)*h:])
	if r.from == nil {
		*m.bias() = s.level
		for i := range h {
			s.place(m, i, r, f, rnd)
		}
		return m
	}

	copy(m.Theta, r.from.Theta)
	for i, c := range m.c() {
		for j := range d + 1 { // A small step in a tall unit moves the prediction far.
			m.gains.row(j)[i] = s.rate(r.sharpness) / max(1, math.Abs(c))
		}
	}
	*m.gains.bias() = s.rate(r.sharpness)
	floats.Scale(r.pace, m.gains.Theta)
	return m
}

// place starts unit i on a random row, with no height. It has random weights on
// two inputs or so, as most effects in real tables involve few columns, and is
// sharper where their values crowd, which suits skewed columns.
func (s *search) place(m *member, i int, r recipe, f fold, rnd *rand.Rand) {
	sharpness, count := r.sharpness*math.Pow(3, 2*rnd.Float64()-1), 1
	for count < m.Inputs && rnd.IntN(2) == 0 {
		count++
	}
	for _, j := range rnd.Perm(m.Inputs)[:count] {
		m.row(j)[i] = rnd.NormFloat64() * sharpness / math.Sqrt(float64(count))
	}
	rate := s.rate(sharpness)
	m.gains.b()[i] = rate
	for j, pivot := range r.frame.x.Row(f.row(rnd.IntN(len(s.Y) - f.len()))) {
		factor := crowding(r.frame.columns[j], pivot)
		if r.focus != nil {
			factor *= (*r.focus)[f][j]
		}
		m.row(j)[i] *= factor
		m.b()[i] -= m.row(j)[i] * pivot
		m.gains.row(j)[i], m.pivots[j*m.Hidden+i], m.levers[j*m.Hidden+i] = rate*factor, pivot, rate*factor*pivot
	}
}

// train returns a network trained by r on the rows that f does not hold out.
func (s *search) train(r recipe, f fold, seed uint64) Net {
	const warmUp, decayEvery = 50, 16
	rnd := rand.New(rand.NewPCG(seed, uint64(f.hi)))
	m := s.newMember(r, f, rnd)
	loss := s.evaluator(m.Net.Net)
	loss.X, loss.Float32 = r.frame.x, r.from == nil // An earlier model may have heights that cancel.
	schedule := func(t int) float64 { return min(float64(t+1)/warmUp, 1) * (1 - float64(t)/float64(r.updates)) }
	adam, grad, step := s.NewAdam(schedule), make([]float64, m.Len()), make([]float64, m.Len())
	batches := newDealer(len(s.Y)-f.len(), f, rnd)
	power, pull := s.strengths(r)
	for t := 0; t < r.updates && !s.stopped(); t++ {
		rows := batches.next(r.batch)
		loss.Mean(grad, m.Theta, rows, float64(len(rows)), 1)
		m.toPivots(grad)
		clear(step)
		adam.Step(step, grad)
		m.move(step)
		if t%decayEvery == decayEvery-1 {
			// Decay sets in slowly, or it would flatten units before they have any height.
			done := float64(t) / float64(r.updates)
			share := 6 * done * (1 - done) * decayEvery / float64(r.updates)
			m.decay(share*power, share*pull)
		}
	}
	r.frame.restore(m.Net)
	if r.polish > 0 {
		s.newDescent(m.Net.Net, f, len(s.Y), math.Inf(1)).run(m.Theta, r.polish)
	}
	return m.Net
}

// toPivots turns a gradient by θ into one by the parameters that Adam sees.
func (m *member) toPivots(grad []float64) {
	g := Net{m.Net.Net, grad}
	kernel.AddProducts(grad, m.Hidden, -1, m.pivots, m.Hidden, g.b(), 0, m.Inputs, m.Hidden)
	floats.AddConst(-m.middle**g.bias(), g.c())
}

// move adds to θ a step in the parameters that Adam sees.
func (m *member) move(step []float64) {
	h, heights := m.Hidden, len(m.pivots)+m.Hidden
	kernel.AddProducts(m.Theta, 0, 1, m.gains.Theta, 0, step, 0, 1, len(step))
	kernel.AddProducts(m.b(), 0, -1, m.levers, h, step, h, m.Inputs, h)
	*m.bias() -= m.middle * kernel.Dot(m.gains.c(), step[heights:])
}

// decay flattens each unit about its pivot. It divides W by e to the given power,
// and moves each weight towards 0 by pull times its gain.
func (m *member) decay(power, pull float64) {
	keep, b := math.Exp(-power), m.b()
	for j := range m.Inputs {
		w, gains, pivots := m.row(j)[:len(b)], m.gains.row(j)[:len(b)], m.pivots[j*m.Hidden:][:len(b)]
		for i, old := range w {
			w[i] = math.Copysign(max(keep*math.Abs(old)-pull*gains[i], 0), old)
			b[i] += (old - w[i]) * pivots[i]
		}
	}
}
