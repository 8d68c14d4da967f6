package kernel

// plan is how a job of some shape is carried out. It never depends on the
// number of cores, so neither do the results.
type plan struct {
	firstJob uint64 // Tells plans apart.

	net  Net
	rows int
	isa  ISA

	parts int     // The rows are cut into this many parts, whose sums are added in order.
	block int     // A part goes through the passes this many rows at a time.
	slice int     // And this many units at a time.
	work  float64 // About how many cycles the job takes.

	// Usually the lanes of a vector run over the units. With few units most
	// lanes would idle, so blocks are transposed and the lanes run over the rows.
	few bool
	// Packed says that W is first copied, to align its rows or to slice it.
	packed bool

	ldx, lda, ldw int // The row strides of a block of x, its activations and W.
}

const (
	cacheLine  = 64
	l1Budget   = 24 << 10 // The bytes of a block that should stay in the first-level cache.
	maxParts   = 16
	maxBlock   = 256
	sliceBytes = 256

	// Work, in cycles.
	minPartWork  = 40e3  // A part is worth its own gradient.
	minSpawnWork = 600e3 // A job is worth waking a thread for.
)

func newPlan[T Float](net Net, rows int) plan {
	p := plan{net: net, rows: rows, isa: active}
	width, size := lanes[T](), sizeOf[T]()
	d, h := net.Inputs+1, net.Hidden

	// Cycles a row, as measured roughly: a vector takes one for each input and
	// 18 for all else, a sum across its lanes takes a few, and so on.
	vectors := func(n, width int) float64 { return float64((n + width - 1) / width) }
	typical := min(rows, 64)
	usual := vectors(h, width)*(1.2*float64(d)+18) + 3*vectors(d, 8) + 16
	few := float64(h)*(vectors(typical, width)*(1.3*float64(d)+19)+2*float64(d))/float64(typical) + 3*vectors(d, 8)
	if active == Portable { // Here the cost is in starting a short inner loop.
		usual = float64(h)*(2*float64(d)+16) + 8*float64(d+8)
		few = float64(h)*(2*float64(d)+16+8*float64(d+8)/float64(typical)) + float64(d)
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
	// Many units go through the passes in slices, each with its own copy of W and
	// its own activations, so that these lie close together.
	p.slice = h
	if !p.few && active != Portable && h*size >= 8*sliceBytes && d >= 16 && partRows >= 24 {
		p.slice = sliceBytes / size
	}
	p.ldx, p.ldw, p.lda = stride(d), h, stride(p.slice)

	// Each block reads W and its gradient anew, so many inputs want many rows.
	perRow, least := p.ldx+p.lda, min(max(2*d, 16), 128, 1+(1<<26)/(d*h))
	if p.few {
		perRow, least = d+h, 32
	}
	p.block = min(max(l1Budget/(perRow*size), least), maxBlock)
	blocks := (partRows + p.block - 1) / p.block
	p.block = min(roundUp((partRows+blocks-1)/blocks, 8), partRows)

	if p.few {
		p.ldx, p.lda = stride(p.block), stride(p.block)
	} else if p.slice < h || partRows >= 96 && p.lda != h {
		p.packed, p.ldw = true, p.lda
	}
	return p
}
