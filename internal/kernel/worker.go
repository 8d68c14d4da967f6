package kernel

import (
	"math"
	"unsafe"
)

// worker holds the buffers with which one goroutine takes rows through the passes.
type worker[T float] struct {
	plan // What the buffers are laid out for.

	// θ and its gradient: the job's own slices, or copies if the plan says so.
	theta, grad []T
	heights     int    // Where c starts in theta.
	packedJob   uint64 // The job whose θ is packed.

	x       []T // A block of rows, each with a 1 appended.
	a       []T // Their r, then σ(r), then the loss's derivative by r.
	p       []T // Their predictions, then the loss's derivative by those.
	y, mass []T // Their targets and weights.
	ones    []T
	costs   costs[T]
	memory  []T
}

// prepare lays out the buffers for p.
func (w *worker[T]) prepare(p *plan) {
	w.plan, w.packedJob = *p, 0
	d, h := p.net.Inputs+1, p.net.Hidden
	slices := (h + p.slice - 1) / p.slice
	inputs, acts, weights, slopes := p.block*p.ldx, slices*p.block*p.lda, 0, 0
	if p.few {
		inputs, acts = d*p.ldx, (h+1)*p.lda
	}
	if w.heights = slices * d * p.ldw; p.packed {
		weights = w.heights + h + 1
	}
	if !p.wide {
		slopes = d*p.ldg + h + 1
	}
	layout := [...]struct {
		buf *[]T
		len int
	}{
		{&w.x, inputs}, {&w.a, acts}, {&w.p, p.block}, {&w.y, p.block}, {&w.mass, p.block},
		{&w.ones, p.block}, {&w.theta, weights}, {&w.grad, slopes},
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
		if p.few { // The bias is the height of a unit that is always 1.
			w.x[(d-1)*p.ldx+i], w.a[h*p.lda+i] = 1, 1
		} else {
			w.x[i*p.ldx+d-1] = 1
		}
	}
}

// run does the rows from lo to hi of e's job. It returns their share of the
// loss, and stores their share of its gradient in grad unless that is nil.
func (w *worker[T]) run(e *Evaluator, lo, hi int, grad []float64) (loss float64) {
	if w.firstJob != e.plan.firstJob {
		w.prepare(&e.plan)
	}
	w.setTheta(e, grad)
	floor := T(predictFloor)
	if !w.wide {
		floor = gradientFloor32
	} else if e.dst == nil {
		floor = gradientFloor
	}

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
			w.forward(&e.X, nil, i, n, floor)
			gather(e.dst[i:], 0, w.p, 0, nil, 1, n)
			continue
		}
		// Picking the targets first checks the row numbers for the assembly.
		y, mass := pick(w.y[:n], e.Y, rows, i, 1), w.ones[:n]
		if e.Weights != nil {
			mass = pick(w.mass[:n], e.Weights, rows, i, e.perWeight)
		}
		w.forward(&e.X, rows, i, n, floor)
		loss += w.judge(e, y, mass)
		if grad != nil {
			w.backward(n, i > lo)
		}
	}
	if grad != nil && !w.wide {
		repack(grad, w.net.Hidden, w.grad, w.ldg, w.net.Hidden, &w.net)
	}
	return loss
}

// forward loads a block of n rows, and sets a = σ(b + Wx) and p = bias + cᵀa.
func (w *worker[T]) forward(x *Matrix, rows []int, lo, n int, floor T) {
	d, h := w.net.Inputs+1, w.net.Hidden
	c := w.theta[w.heights:]
	if w.few {
		loadT(w.x, w.ldx, x, rows, lo, n)
		mul(w.a, w.lda, w.theta, 1, h, w.x, w.ldx, h, n, d, false)
		activate(w.net.Act, w.a[:h*w.lda], floor)
		mul(w.p, 0, c, 0, 1, w.a, w.lda, 1, n, h+1, false)
		return
	}
	load(w.x, w.ldx, x, rows, lo, n)
	mul(w.p, 0, c[h:], 0, 0, w.ones, 0, 1, n, 1, false)
	for s, i := 0, 0; i < h; s, i = s+1, i+w.slice {
		a, units := w.a[s*w.block*w.lda:][:n*w.lda], min(w.slice, h-i)
		mul(a, w.lda, w.x, w.ldx, 1, w.theta[s*d*w.ldw:], w.ldw, n, units, d, false)
		activate(w.net.Act, a, floor)
		dot(w.p, 0, c[i:], 0, a, w.lda, 1, n, units, true)
	}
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

// backward sets the gradient to that of the block's n rows, or adds that to it.
func (w *worker[T]) backward(n int, add bool) {
	d, h, p := w.net.Inputs+1, w.net.Hidden, w.p[:n]
	c, gc := w.theta[w.heights:][:h], w.grad[d*w.ldg:]
	if w.few {
		dot(gc, 0, p, 0, w.a, w.lda, 1, h+1, n, add)
		chain(w.net.Act, w.a, w.lda, c, p)
		dot(w.grad, h, w.x, w.ldx, w.a, w.lda, d, h, n, add)
		return
	}
	dot(gc[h:], 0, p, 0, w.ones, 0, 1, 1, n, add)
	for s, i := 0, 0; i < h; s, i = s+1, i+w.slice {
		a, units := w.a[s*w.block*w.lda:], min(w.slice, h-i)
		mul(gc[i:], 0, p, 0, 1, a, w.lda, 1, units, n, add)
		chain(w.net.Act, a, w.lda, p, c[i:i+units])
		mul(w.grad[i:], w.ldg, w.x, 1, w.ldx, a, w.lda, d, units, n, add)
	}
}

// setTheta points the worker at the job's θ and at grad, or packs θ.
func (w *worker[T]) setTheta(e *Evaluator, grad []float64) {
	if w.wide {
		w.grad = same[T](grad)
	}
	if !w.packed {
		w.theta = same[T](e.theta)
	} else if w.packedJob != e.job {
		w.packedJob = e.job
		repack(w.theta, w.ldw, e.theta, w.net.Hidden, w.slice, &w.net)
	}
}

// repack copies a θ whose rows of W are lds apart to one where W is in slices,
// one after another, whose rows are ldd apart.
func repack[D, S float](dst []D, ldd int, src []S, lds, slice int, net *Net) {
	d, h := net.Inputs+1, net.Hidden
	if ldd == lds && slice == h {
		gather(dst, 0, src, 0, nil, 1, net.Len())
		return
	}
	for i := 0; i < h; i += slice {
		gather(dst, ldd, src[i:], lds, nil, d, min(slice, h-i))
		dst = dst[d*ldd:]
	}
	gather(dst, 0, src[d*lds:], 0, nil, 1, h+1)
}

const badRow = "sigmoidnet: a row of the batch is out of range"

// pick fills dst with the listed values of v, or with those from lo on if there
// is no list, times scale. Inlined, its loop would run out of registers.
//
//go:noinline
func pick[T float](dst []T, v []float64, rows []int, lo int, scale float64) []T {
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

// same returns s as a []T, where T is float64.
func same[T float](s []float64) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}
