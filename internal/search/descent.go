package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/x/sigmoidnet/internal/kernel"
	"github.com/x/sigmoidnet/internal/linear"
)

// descent lowers the loss on some rows by a second-order method. Any number of
// goroutines may run it at once.
type descent struct {
	*search
	shape kernel.Net
	rows  []int
	mass  float64 // The sum of the rows' weights.
	// Newton says that the Gauss–Newton matrix is affordable, and so the
	// Levenberg–Marquardt method. Otherwise it is L-BFGS.
	newton bool
}

// newDescent returns the descent on at most the given number of the rows that f does not hold out.
// Work is what there is for the whole fit.
func (s *search) newDescent(shape kernel.Net, f fold, most int, work float64) *descent {
	const fewestSteps = 300
	d := &descent{search: s, shape: shape, rows: s.sample(f, most), newton: true}
	for _, row := range d.rows {
		d.mass += s.weight(row)
	}
	d.newton = shape.Len() <= 64 || fewestSteps*d.cycles() < work
	return d
}

// cycles returns about how long one step takes.
func (d *descent) cycles() float64 {
	n, p := len(d.rows), d.shape.Len()
	if d.newton {
		return newtonCycles(n, p)
	}
	return 2.4*d.search.cycles(d.shape.Hidden, n) + 40*float64(n) + 100*float64(p)
}

func newtonCycles(rows, parameters int) float64 {
	n, p := float64(rows), float64(parameters)
	return n*(600+4*p+p*p/16) + p*p*(30+p/10)
}

// steps returns how many steps fit into some work, within limits.
func (d *descent) steps(work float64, fewest, most int) int {
	if !d.newton {
		most *= 10
	}
	return int(min(max(work/d.cycles(), float64(fewest)), float64(most)*max(d.Effort, 1)))
}

// rounded is a criterion with a parabola in place of whatever it does between
// −h and h. That takes the corner off absolute error, and leaves squares alone.
type rounded struct {
	linear.Criterion
	h float64
}

func (r rounded) Cost(e float64) float64 {
	if math.Abs(e) < r.h {
		return r.stiffness(e) * e * e / 2
	}
	edge := math.Copysign(r.h, e)
	return r.Criterion.Cost(e) - r.Criterion.Cost(edge) + r.Criterion.Slope(edge)*edge/2
}

func (r rounded) Slope(e float64) float64 { return r.stiffness(e) * e }

// stiffness returns the curvature of the parabola about 0 that has the criterion's slope at e.
func (r rounded) stiffness(e float64) float64 {
	e = math.Copysign(max(math.Abs(e), r.h), e)
	return r.Criterion.Slope(e) / e
}

// run takes at most the given number of steps from theta, in place, and returns
// the loss. The rounding of the criterion narrows in stages.
func (d *descent) run(theta []float64, steps int) float64 {
	widths := []float64{1e-2, 1e-3, 1e-4, 1e-6, 1e-9}
	loss := d.evaluator(d.shape)
	best, least := slices.Clone(theta), d.value(loss, nil, theta)
	var room *newtonRoom
	if d.newton && !d.stopped() {
		p := len(theta)
		room = &newtonRoom{d.slopes(d.shape), linear.NewGram(p), kernel.NewMatrix(p, p, nil)}
	}
	for k, h := range widths {
		if d.stopped() {
			break
		}
		c := rounded{d.Criterion, h}
		share := steps / (len(widths) - k)
		smooth := math.Abs(c.stiffness(h)-rounded{d.Criterion, h * 1e-7}.stiffness(0)) <= 1e-6*c.stiffness(h)
		if smooth {
			share = steps
		} else {
			loss.Criterion = kernel.Criterion{Custom: c}
		}
		if d.newton {
			steps -= d.marquardt(room, loss, c, theta, share)
		} else {
			steps -= d.lbfgs(loss, theta, share)
		}
		loss.Criterion = d.Vectorised
		if v := d.value(loss, nil, theta); v < least {
			least = v
			copy(best, theta)
		}
		if smooth {
			break
		}
	}
	copy(theta, best)
	return least
}

// value returns the loss with its penalty, and stores its gradient in grad unless that is nil.
func (d *descent) value(loss *kernel.Evaluator, grad, theta []float64) float64 {
	v := loss.Mean(grad, theta, d.rows, d.mass, 1)
	if d.Decay > 0 {
		for k, t := range theta {
			v += d.penalty(k) / 2 * t * t
			if grad != nil {
				grad[k] += d.penalty(k) * t
			}
		}
	}
	if math.IsNaN(v) {
		return math.Inf(1)
	}
	return v
}

// penalty returns the decay of θ[k], which spares b and the bias.
func (d *descent) penalty(k int) float64 {
	if row := k / d.shape.Hidden; row == d.shape.Inputs || row == d.shape.Inputs+2 {
		return 0
	}
	return d.Decay
}

// newtonRoom is the memory that the stages of one run share.
type newtonRoom struct {
	slopes *slopes
	gram   *linear.Gram
	damped kernel.Matrix
}

// marquardt runs the Levenberg–Marquardt method, and returns the steps it took.
func (d *descent) marquardt(room *newtonRoom, loss *kernel.Evaluator, c rounded, theta []float64, steps int) int {
	p := len(theta)
	grad, step, next := make([]float64, p), make([]float64, p), make([]float64, p)
	slopes, gram, damped, skip := room.slopes, room.gram, room.damped, make([]bool, p)
	damping := 1e-3
	for t := range steps {
		now := d.value(loss, grad, theta)
		gram.Reset()
		for i, row := range d.rows {
			if i%256 == 0 && d.stopped() {
				return steps
			}
			e := slopes.at(step, theta, row)
			gram.Add(step, d.weight(row)/d.mass*max(c.stiffness(e), 0))
		}
		curvature := gram.Sum()
		scale := curvature.Row(p - 1)[p-1] // The bias's, which is the rows' mean stiffness.
		at := func(length float64) float64 {
			return d.value(loss, nil, floats.AddScaledTo(next, theta, -length, step))
		}

		var then float64
		for ; ; damping *= 4 {
			if damping > 1e8 || d.stopped() {
				return t + 1
			}
			copy(damped.Data, curvature.Data)
			for k := range p {
				damped.Row(k)[k] += d.penalty(k) + damping*scale
			}
			copy(step, grad)
			clear(skip)
			linear.Solve(damped, skip, step)
			if then = at(1); then < now {
				break
			}
		}
		damping = max(damping/3, 1e-15)
		// The parabolas lie above a criterion like absolute error, so steps fall short.
		length := 1.0
		for v := at(2); v < then; v = at(2 * length) {
			then, length = v, 2*length
		}
		kernel.AddScaled(theta, -length, step)
		if now-then < 1e-11*math.Abs(now) && damping < 1e-4 {
			return t + 1
		}
	}
	return steps
}

// lbfgs runs gonum's L-BFGS, and returns the steps it took.
func (d *descent) lbfgs(loss *kernel.Evaluator, theta []float64, steps int) int {
	grad, at := make([]float64, len(theta)), make([]float64, len(theta))
	problem := optimize.Problem{
		Func: func(x []float64) float64 {
			copy(at, x)
			return d.value(loss, grad, x)
		},
		Grad: func(dst, x []float64) {
			if copy(dst, grad); !slices.Equal(at, x) {
				d.value(loss, dst, x)
			}
		},
		Status: func() (optimize.Status, error) {
			if d.stopped() {
				return optimize.Failure, nil
			}
			return optimize.NotTerminated, nil
		},
	}
	settings := &optimize.Settings{MajorIterations: steps + 1, Converger: optimize.NeverTerminate{}}
	// A failed line search is the usual end, and leaves the best point found.
	result, _ := optimize.Minimize(problem, theta, settings, &optimize.LBFGS{})
	if result == nil || !(result.F < math.MaxFloat64) {
		return steps
	}
	copy(theta, result.X)
	return min(result.MajorIterations, steps)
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
