package search

import (
	"math/rand/v2"

	"github.com/x/sigmoidnet/internal/kernel"
)

// dealer deals the rows that a fold does not hold out into random batches. It
// shuffles every so-manyth row at a time, so its memory does not grow with them.
type dealer struct {
	fold
	rows, packs, pack int
	rnd               *rand.Rand
	order, left       []int
}

func newDealer(rows int, f fold, rnd *rand.Rand) *dealer {
	const most = 1 << 13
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
