package search

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/x/sigmoidnet/internal/kernel"
)

// recipe says how to train one network.
type recipe struct {
	hidden, updates, batch int
	sharpness, decay       float64
}

// scatter returns a net whose units are centred on random rows, and have no height yet.
func (s *search) scatter(hidden int, sharpness float64, f fold, rnd *rand.Rand) Net {
	n := newNet(s.X.Cols, hidden, s.Act)
	for i := range hidden {
		for j, v := range s.X.Row(f.row(rnd.IntN(len(s.Y) - f.len()))) {
			w := rnd.NormFloat64() * sharpness / math.Sqrt(float64(n.Inputs))
			n.row(j)[i] = w
			n.b()[i] -= w * v
		}
	}
	return n
}

func (s *search) train(r recipe, f fold, rnd *rand.Rand) Net {
	n := s.scatter(r.hidden, r.sharpness, f, rnd)
	e := s.evaluator(n.Net)
	e.Float32 = true
	rate := func(t int) float64 { return 0.03 * (1 - float64(t)/float64(r.updates)) }
	opt, grad := s.NewAdam(rate), make([]float64, n.Len())
	order := make([]int, len(s.Y)-f.len())
	var rows []int
	batch := min(r.batch, len(order))
	for t := 0; t < r.updates; t++ {
		if len(rows) < batch {
			kernel.Permute(order, rnd.Uint64())
			for i := range order {
				order[i] = f.row(order[i])
			}
			rows = order
		}
		e.Mean(grad, n.Theta, rows[:batch], float64(batch), 1)
		rows = rows[batch:]
		opt.Step(n.Theta, grad)
		if t%16 == 0 {
			floats.Scale(1-16*rate(t)*r.decay, n.Theta[:n.Inputs*n.Hidden])
			floats.Scale(1-16*rate(t)*r.decay, n.c())
			if s.stopped() {
				break
			}
		}
	}
	return n
}

func (s *search) try(r recipe) *model {
	nets, rnds := make([]Net, len(s.folds)), s.seeds(len(s.folds))
	s.each(len(nets), 0, func(k int) { nets[k] = s.train(r, s.folds[k], rnds[k]) })
	return s.judge(nets)
}

func (s *search) exact(res *Result, _ *model) *model {
	r := recipe{s.Hidden, 20000, 64, 2, 0}
	m := s.try(r)
	m.net, res.Members = s.train(r, fold{}, s.Rand), 1
	return m
}

func (s *search) choose(res *Result, line, level *model) *model {
	best, chosen := level, recipe{}
	if line.loss < best.loss {
		best, res.LinearShare = line, 1
	}
	for _, decay := range []float64{0.001, 0.01, 0.1} {
		r := recipe{32, int(8000*s.Effort) + 100, 64, 2, decay}
		if m := s.try(r); m.loss < best.loss {
			best, chosen = m, r
		}
	}
	if chosen.hidden > 0 {
		nets, rnds := make([]Net, 4), s.seeds(4)
		s.each(len(nets), 0, func(k int) { nets[k] = s.train(chosen, fold{}, rnds[k]) })
		best.net = Mean(nets)
		res.Members, res.Updates, res.Sharpness, res.Decay, res.LinearShare = 4, chosen.updates, chosen.sharpness, chosen.decay, 0
	}
	return best
}
