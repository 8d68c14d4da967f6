package kernel

import (
	"math"
	"unsafe"
)

// worker holds the buffers with which one goroutine takes rows through the passes.
type worker[T float] struct {
	*plan
	ready plan // What the buffers are laid out for.

	// The parameters and their gradients. W includes b. Unless the plan is
	// packed, they are parts of the job's own slices.
	w, c, gw, gc []T
	packedJob    uint64 // The job whose θ is in w and c.

	x       []T // A block of rows, each with a 1 appended.
	a       []T // Their r, then σ(r), then the loss's derivative by r.
	p       []T // Their predictions, then the loss's derivative by those.
	y, mass []T // Their targets and weights.
	sums    []T // Scratch, one for each unit.
	ones    []T
	costs   costs[T]
	memory  []T
}

// prepare lays out the buffers for p.
func (w *worker[T]) prepare(p *plan) {
	w.plan = p
	if w.ready == *p {
		return
	}
	w.ready, w.packedJob = *p, 0
	d, h := p.net.Inputs+1, p.net.Hidden
	weights, acts := d*p.ldw, p.block*p.lda
	if p.few {
		weights, acts = h*p.ldw, h*p.lda
	}
	if !p.packed {
		weights = 0
	}
	layout := [...]struct {
		buf *[]T
		len int
	}{
		{&w.x, p.block * p.ldx}, {&w.a, acts}, {&w.p, p.block}, {&w.y, p.block}, {&w.mass, p.block},
		{&w.ones, p.block}, {&w.sums, h}, {&w.c, h}, {&w.gc, h}, {&w.w, weights}, {&w.gw, weights},
	}
	line := cacheLine / sizeOf[T]()
	total := line
	for _, l := range layout {
		total += roundUp(l.len, line)
	}
	if len(w.memory) < total {
		w.memory = make([]T, total)
	}
	free := w.memory[int(-uintptr(unsafe.Pointer(&w.memory[0]))%cacheLine)/sizeOf[T]():]
	for _, l := range layout {
		*l.buf, free = free[:l.len:l.len], free[roundUp(l.len, line):]
	}
	for i := range p.block {
		w.x[i*p.ldx+d-1], w.ones[i] = 1, 1
	}
}

// run does the rows from lo to hi of e's job. It returns their share of the
// loss, and stores their share of its gradient in grad unless that is nil.
func (w *worker[T]) run(e *Evaluator, lo, hi int, grad []float64) (loss float64) {
	w.prepare(&e.plan)
	w.setTheta(e, grad)
	bias, floor := T(e.theta[len(e.theta)-1]), T(predictFloor)
	if !w.wide {
		floor = gradientFloor32
	} else if e.dst == nil {
		floor = gradientFloor
	}

	var gbias [1]T
	for i := lo; i < hi; i += w.block {
		if i > lo && e.Stopped() {
			break
		}
		n := min(w.block, hi-i)
		var rows []int
		if e.rows != nil {
			rows = e.rows[i : i+n]
		}
		if e.dst != nil {
			load(w.x, w.ldx, &e.X, nil, i, n)
			w.forward(n, bias, floor)
			gather(e.dst[i:], 0, w.p, 0, nil, 1, n)
			continue
		}
		// Picking the targets first checks the row numbers for the assembly.
		y, mass := pick(w.y[:n], e.Y, rows, i, 1), w.ones[:n]
		if e.Weights != nil {
			mass = pick(w.mass[:n], e.Weights, rows, i, e.perWeight)
		}
		load(w.x, w.ldx, &e.X, rows, i, n)
		w.forward(n, bias, floor)
		loss += w.judge(e, y, mass)
		if grad != nil {
			dot(gbias[:], w.p, 0, w.ones[:n], gbias[0])
			w.backward(n, i > lo)
		}
	}
	if grad != nil {
		w.getGrad(grad)
		grad[len(grad)-1] = float64(gbias[0])
	}
	return loss
}

// forward sets a = σ(b + Wx) and p = bias + cᵀa for the first n rows of the block.
func (w *worker[T]) forward(n int, bias, floor T) {
	d, h := w.net.Inputs+1, w.net.Hidden
	if w.few {
		for i := range h {
			dot(w.a[i*w.lda:][:n], w.x, w.ldx, w.w[i*w.ldw:][:d], 0)
		}
		activate(w.net.Act, w.a, floor)
		for i := range w.p[:n] {
			w.p[i] = bias
		}
		mul(w.p, 0, w.c, 0, 1, w.a, w.lda, 1, n, h, true)
		return
	}
	mul(w.a, w.lda, w.x, w.ldx, 1, w.w, w.ldw, n, h, d, false)
	activate(w.net.Act, w.a[:n*w.lda], floor)
	dot(w.p[:n], w.a, w.lda, w.c, bias)
}

// judge returns the block's share of the loss, and turns its predictions into
// the loss's derivatives by them.
func (w *worker[T]) judge(e *Evaluator, y, mass []T) float64 {
	p, c := w.p[:len(y)], &e.Criterion
	if c.Custom == nil {
		gain := c.gain
		if !w.wide && gain > 1 {
			gain = math.MaxFloat32
		}
		w.costs = costs[T]{T(gain), T(c.lo), T(c.hi), T(c.half), T(-c.scale * e.perRow)}
		return c.scale * e.perRow * float64(residuals(p, y, mass, &w.costs))
	}
	var sum float64
	for i := range p {
		res, share := float64(y[i]-p[i]), float64(mass[i])*e.perRow
		sum += share * c.Custom.Cost(res)
		if e.grad != nil {
			p[i] = T(-share * c.Custom.Slope(res))
		}
	}
	return sum
}

// backward sets the gradients by W, b and c to the block's, or adds those.
func (w *worker[T]) backward(n int, add bool) {
	d, h, p := w.net.Inputs+1, w.net.Hidden, w.p[:n]
	if w.few {
		if !add {
			clear(w.gc)
		}
		dot(w.sums, w.a, w.lda, p, 0)
		addScaledGo(w.gc, 1, w.sums)
		chain(w.net.Act, w.a, w.lda, w.c, p)
		mul(w.gw, w.ldw, w.a, w.lda, 1, w.x, w.ldx, h, d, n, add)
		return
	}
	mul(w.gc, 0, p, 0, 1, w.a, w.lda, 1, h, n, add)
	chain(w.net.Act, w.a, w.lda, p, w.c)
	mul(w.gw, w.ldw, w.x, 1, w.ldx, w.a, w.lda, d, h, n, add)
}

// setTheta points the worker at the job's θ and at grad, or packs θ.
func (w *worker[T]) setTheta(e *Evaluator, grad []float64) {
	d, h := w.net.Inputs+1, w.net.Hidden
	if !w.packed {
		theta := same[T](e.theta)
		w.w, w.c = theta[:d*h], theta[d*h:][:h]
		if grad != nil {
			g := same[T](grad)
			w.gw, w.gc = g[:d*h], g[d*h:][:h]
		}
		return
	}
	if w.packedJob == e.job {
		return
	}
	w.packedJob = e.job
	if w.few {
		transpose(w.w, w.ldw, e.theta, h, d, h)
	} else {
		gather(w.w, w.ldw, e.theta, h, nil, d, h)
	}
	gather(w.c, 0, e.theta[d*h:], 0, nil, 1, h)
}

// getGrad unpacks the gradients by W, b and c.
func (w *worker[T]) getGrad(grad []float64) {
	if !w.packed {
		return
	}
	d, h := w.net.Inputs+1, w.net.Hidden
	if w.few {
		transpose(grad, h, w.gw, w.ldw, h, d)
	} else {
		gather(grad, h, w.gw, w.ldw, nil, d, h)
	}
	gather(grad[d*h:], 0, w.gc, 0, nil, 1, h)
}

// pick fills dst with the listed values of v, or with those from lo on if there
// is no list, times scale.
func pick[T float](dst []T, v []float64, rows []int, lo int, scale float64) []T {
	if rows == nil {
		for i, v := range v[lo:][:len(dst)] {
			dst[i] = T(v * scale)
		}
		return dst
	}
	for i, row := range rows[:len(dst)] {
		dst[i] = T(v[row] * scale)
	}
	return dst
}

// same returns s as a []T, where T is float64.
func same[T float](s []float64) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}
