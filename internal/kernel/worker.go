package kernel

import (
	"math"
	"unsafe"
)

// worker holds the buffers with which one goroutine takes rows through the passes.
type worker[T Float] struct {
	plan // What the buffers are laid out for.

	theta     []T    // The job's own θ, or a copy if the plan says so.
	heights   int    // Where c starts in theta.
	packedJob uint64 // The job whose θ is packed.

	x       []T // A block of rows, each with a 1 appended.
	a       []T // Their r, then σ(r), then the loss's derivative by r.
	p       []T // Their predictions less the bias, then the loss's derivative by those.
	y, mass []T // Their targets and weights.
	ones    []T
	memory  []T
}

// prepare lays out the buffers for p.
func (w *worker[T]) prepare(p *plan) {
	w.plan, w.packedJob = *p, 0
	d, h := p.net.Inputs+1, p.net.Hidden
	slices := (h + p.slice - 1) / p.slice
	inputs, acts, weights := p.block*p.ldx, slices*p.block*p.lda, 0
	if p.few {
		inputs, acts = d*p.ldx, h*p.lda
	}
	if w.heights = slices * d * p.ldw; p.packed {
		weights = w.heights + h
	}
	layout := [...]struct {
		buf *[]T
		len int
	}{
		{&w.x, inputs}, {&w.a, acts}, {&w.p, p.block}, {&w.y, p.block}, {&w.mass, p.block},
		{&w.ones, p.block}, {&w.theta, weights},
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
		w.ones[i] = 1
		if p.few {
			w.x[(d-1)*p.ldx+i] = 1
		} else {
			w.x[i*p.ldx+d-1] = 1
		}
	}
}

// run does the rows from lo to hi of j. It returns their share of the
// loss, and stores their share of its gradient in grad unless that is nil.
func (w *worker[T]) run(j *job[T], lo, hi int, grad []T) (loss float64) {
	if w.firstJob != j.plan.firstJob {
		w.prepare(&j.plan)
	}
	w.setTheta(j)
	floor := T(predictFloor)
	if sizeOf[T]() == 4 {
		floor = gradientFloor32
	} else if j.dst == nil {
		floor = gradientFloor
	}

	last := j.Len() - 1
	var byBias T
	for i := lo; i < hi; i += w.block {
		if i > lo && j.Stopped() {
			break
		}
		n := min(w.block, hi-i)
		var rows []int
		if j.rows != nil {
			rows = j.rows[i : i+n]
		}
		if j.dst != nil {
			w.forward(&j.X, nil, i, n, floor)
			addScaled(w.p[:n], j.theta[last], w.ones)
			convert(j.dst[i:], w.p[:n])
			continue
		}
		// Picking the targets first checks the row numbers for the assembly.
		y, mass := pick(w.y[:n], j.Y, rows, i, 1), w.ones[:n]
		if j.Weights != nil {
			mass = pick(w.mass[:n], j.Weights, rows, i, j.perWeight)
		}
		w.forward(&j.X, rows, i, n, floor)
		cost, slope := w.judge(j, j.theta[last], y, mass)
		loss, byBias = loss+cost, byBias+slope
		if grad != nil {
			w.backward(grad, n, i > lo)
			grad[last] = byBias
		}
	}
	return loss
}

// forward loads a block of n rows, and sets a = σ(b + Wx) and p = cᵀa.
func (w *worker[T]) forward(x *Matrix, rows []int, lo, n int, floor T) {
	d, h := w.net.Inputs+1, w.net.Hidden
	c := w.theta[w.heights:]
	if w.few {
		loadT(w.x, w.ldx, x, rows, lo, n)
		mul(w.a, w.lda, w.theta, 1, h, w.x, w.ldx, h, n, d, false)
		activate(w.net.Act, w.a[:h*w.lda], floor)
		mul(w.p, 0, c, 0, 1, w.a, w.lda, 1, n, h, false)
		return
	}
	load(w.x, w.ldx, x, rows, lo, n)
	for s, i := 0, 0; i < h; s, i = s+1, i+w.slice {
		a, units := w.a[s*w.block*w.lda:][:n*w.lda], min(w.slice, h-i)
		mul(a, w.lda, w.x, w.ldx, 1, w.theta[s*d*w.ldw:], w.ldw, n, units, d, false)
		activate(w.net.Act, a, floor)
		dot(w.p, 0, c[i:], 0, a, w.lda, 1, n, units, i > 0)
	}
}

// judge turns the block's predictions into the loss's derivatives by them. It
// returns the block's share of the loss, and of its derivative by the bias.
func (w *worker[T]) judge(j *job[T], bias T, y, mass []T) (loss float64, byBias T) {
	p, c := w.p[:len(y)], &j.Criterion
	if c.Custom == nil {
		gain := c.gain
		if sizeOf[T]() == 4 && gain > 1 {
			gain = math.MaxFloat32
		}
		var k costs[T] // A composite literal would be built aside and copied, which stalls.
		k.bias, k.gain, k.lo, k.hi, k.half, k.factor = bias, T(gain), T(c.lo), T(c.hi), T(c.half), T(-c.scale*j.perRow)
		cost, slope := residuals(p, y, mass, &k)
		return c.scale * j.perRow * float64(cost), slope
	}
	for i := range p {
		e, share := float64(y[i]-(p[i]+bias)), float64(mass[i])*j.perRow
		loss += share * c.Custom.Cost(e)
		if j.grad != nil {
			p[i] = T(-share * c.Custom.Slope(e))
			byBias += p[i]
		}
	}
	return loss, byBias
}

// backward sets grad to the gradient of the block's n rows, or adds that to it.
func (w *worker[T]) backward(grad []T, n int, add bool) {
	d, h, p := w.net.Inputs+1, w.net.Hidden, w.p[:n]
	c, gc := w.theta[w.heights:][:h], grad[d*h:]
	if w.few {
		dot(gc, 0, p, 0, w.a, w.lda, 1, h, n, add)
		chain(w.net.Act, w.a, w.lda, c, p)
		dot(grad, h, w.x, w.ldx, w.a, w.lda, d, h, n, add)
		return
	}
	for s, i := 0, 0; i < h; s, i = s+1, i+w.slice {
		a, units := w.a[s*w.block*w.lda:], min(w.slice, h-i)
		mul(gc[i:], 0, p, 0, 1, a, w.lda, 1, units, n, add)
		chain(w.net.Act, a, w.lda, p, c[i:i+units])
		mul(grad[i:], h, w.x, 1, w.ldx, a, w.lda, d, units, n, add)
	}
}

// setTheta points the worker at the job's θ, or packs a copy in which W is in
// slices, one after another.
func (w *worker[T]) setTheta(j *job[T]) {
	if !w.packed {
		w.theta = j.theta
	} else if w.packedJob != j.number {
		w.packedJob = j.number
		d, h := w.net.Inputs+1, w.net.Hidden
		for s, i := 0, 0; i < h; s, i = s+1, i+w.slice {
			gather(w.theta[s*d*w.ldw:], w.ldw, j.theta[i:], h, nil, d, min(w.slice, h-i))
		}
		copy(w.theta[w.heights:], j.theta[d*h:])
	}
}

const badRow = "sigmoidnet: a row of the batch is out of range"

// pick fills dst with the listed values of v, or with those from lo on if there
// is no list, times scale. Inlined, its loop would run out of registers.
//
//go:noinline
func pick[T Float](dst []T, v []float64, rows []int, lo int, scale float64) []T {
	if rows == nil {
		for i, v := range v[lo:][:len(dst)] {
			dst[i] = T(v * scale)
		}
		return dst
	}
	for i, row := range rows[:len(dst)] {
		if uint(row) >= uint(len(v)) {
			panic(badRow)
		}
		dst[i] = T(v[row] * scale)
	}
	return dst
}
