package kernel

// plan is how a job of some shape is carried out. It never depends on the
// number of cores, so neither do the results.
type plan struct {
	net  Net
	rows int
	isa  ISA
	wide bool // The arithmetic is in float64.

	parts int     // The rows are cut into this many parts, whose sums are added in order.
	block int     // A part goes through the passes this many rows at a time.
	work  float64 // About how many cycles the job takes.

	// Usually the lanes of a vector run over the units, so that W is used as it
	// lies in θ. With few units most lanes would idle. They then run over the
	// inputs in the products, and over the rows in between.
	few bool
	// Packed says that θ is first copied, to align or convert it.
	packed bool

	ldx, ldw, lda int // The row strides of a block of x, of W and of the activations.
}

const (
	cacheLine = 64
	l1Budget  = 24 << 10 // The bytes of a block that should stay in the first-level cache.
	maxParts  = 16

	// Work, in cycles.
	minPartWork  = 40e3  // A part is worth its own gradient.
	minSpawnWork = 600e3 // A job is worth waking a thread for.
)

func newPlan[T float](net Net, rows int) plan {
	p := plan{net: net, rows: rows, isa: active, wide: sizeOf[T]() == 8}
	width, size := lanes[T](), sizeOf[T]()
	d, h := net.Inputs+1, net.Hidden

	// Cycles a row, as measured roughly: a vector takes one for each input and
	// 14 for all else, a sum across its lanes takes 2, and so on.
	vectors := func(n int) float64 { return float64((n + width - 1) / width) }
	usual := vectors(h)*(1.2*float64(d)+14) + 3
	few := float64(h) * (1.4*vectors(d) + 2.5 + 14/float64(width) + (3*float64(d)+40)/float64(rows))
	if active == Portable { // Here the cost is in starting a short inner loop.
		usual, few = float64(h)*(2*float64(d)+16)+10*float64(d+2), float64(h)*((2.4+3/float64(rows))*float64(d)+30)
	}
	p.few = few < usual
	p.work = float64(rows) * min(few, usual)

	p.parts = min(max(2, rows/256), maxParts, rows/32, int(min(p.work/minPartWork, maxParts)))
	for p.parts&(p.parts-1) != 0 { // A power of two suits most numbers of cores.
		p.parts--
	}
	p.parts = max(p.parts, 1)
	partRows := (rows + p.parts - 1) / p.parts

	// A stride of an odd number of cache lines spreads rows over the cache's sets.
	stride := func(n int) int {
		if active == Portable {
			return n
		}
		if n = roundUp(n, width); n*size%(4*cacheLine) == 0 && n*size > 4*cacheLine {
			n += cacheLine / size
		}
		return n
	}
	p.ldx, p.ldw, p.lda = stride(d), h, stride(h)
	perRow := p.ldx + p.lda
	if p.few {
		perRow = p.ldx + h
	}
	// Each block reads W and its gradient anew, so many inputs want many rows.
	p.block = max(l1Budget/(perRow*size), min(max(d, 16), 128, 1+(1<<26)/(d*h)))
	blocks := (partRows + p.block - 1) / p.block
	p.block = min(roundUp((partRows+blocks-1)/blocks, 8), partRows)

	switch {
	case p.few:
		p.packed, p.ldw, p.lda = true, p.ldx, stride(p.block)
	case !p.wide || active != Portable && partRows >= 96 && p.lda != h:
		p.packed, p.ldw = true, p.lda
	}
	return p
}
