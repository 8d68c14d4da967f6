package dialect

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// rowSet counts rows and keeps the first.
type rowSet struct{ n, first int }

func (s *rowSet) add(i int) { s.join(rowSet{1, i}) }

// join adds rows that come later.
func (s *rowSet) join(later rowSet) {
	if s.n == 0 {
		s.first = later.first
	}
	s.n += later.n
}

// tally is what one pass finds in a column that is read as numbers.
type tally struct {
	numbers   int
	words     rowSet
	only      [either + 1]rowSet // cells that need each mark; under either, those whose value depends on it
	padded    bool               // one of the last ends in 0
	openComma bool               // one of them has a comma
	bare      rowSet             // numbers other than 0 with no unit
	units     map[string]*rowSet
}

func (t *tally) proves() (m marks) {
	for _, mark := range []marks{point, comma} {
		if t.only[mark].n > 0 {
			m |= mark
		}
	}
	return m
}

// tally surveys the column. If dst is not nil it receives the values, with
// the given decimal mark where a cell allows both.
func (c *Column) tally(dst []float64, mark marks) tally {
	n := c.sheet.Len()
	parts := make([]tally, min(runtime.GOMAXPROCS(0), 1+n/4096))
	size := n/len(parts) + 1
	var wg sync.WaitGroup
	for k := 1; k < len(parts); k++ {
		wg.Add(1)
		go func() {
			defer wg.Done()
			parts[k] = c.tallyRows(dst, mark, k*size, min((k+1)*size, n))
		}()
	}
	t := c.tallyRows(dst, mark, 0, min(size, n))
	wg.Wait()
	for _, later := range parts[1:] {
		t.numbers += later.numbers
		t.padded, t.openComma = t.padded || later.padded, t.openComma || later.openComma
		t.words.join(later.words)
		t.bare.join(later.bare)
		for m := range t.only {
			t.only[m].join(later.only[m])
		}
		for unit, set := range later.units {
			t.unit(unit).join(*set)
		}
	}
	return t
}

func (c *Column) tallyRows(dst []float64, mark marks, from, to int) (t tally) {
	s := c.sheet
	var block [64]string
	for i := from; i < to; i++ {
		k := (i - from) % len(block)
		if k == 0 {
			s.gather(block[:], s.rows[i:min(i+len(block), to)], c.index)
		}
		cell := block[k]
		n := parseNumber(cell)
		v := n.value(mark)
		switch {
		case s.opt.Missing != nil && (s.isMarked(cell) ||
			n.marks != 0 && slices.ContainsFunc(s.marked, func(m number) bool { return m.value(mark) == v })):
			v = math.NaN()
		case n.marks == 0:
			if v = math.NaN(); !isMissing(cell) {
				t.words.add(i)
			}
		default:
			t.add(i, &n, cell)
		}
		if dst != nil {
			dst[i] = v
		}
	}
	return t
}

func (t *tally) add(i int, n *number, cell string) {
	t.numbers++
	if n.marks != either {
		t.only[n.marks].add(i)
	} else if n.point != n.comma {
		t.only[either].add(i)
		t.padded = t.padded || cell[len(cell)-1] == '0'
		t.openComma = t.openComma || strings.Contains(cell, ",")
	}
	switch {
	case n.unit != "":
		t.unit(n.unit).add(i)
	case n.point != 0 || n.comma != 0:
		t.bare.add(i)
	}
}

// unit returns the rows that have the given unit.
func (t *tally) unit(name string) *rowSet {
	if t.units == nil {
		t.units = map[string]*rowSet{}
	}
	if t.units[name] == nil {
		t.units[name] = new(rowSet)
	}
	return t.units[name]
}

// oddUnit returns the first row whose unit is not the column's commonest, or
// -1. A currency sign may be left out.
func (t *tally) oddUnit() (row, others int) {
	sets := []rowSet{t.bare}
	for unit, set := range t.units {
		if sets = append(sets, *set); len(t.units) == 1 && isCurrency(unit) {
			return -1, 0
		}
	}
	slices.SortFunc(sets, func(a, b rowSet) int {
		if a.n != b.n {
			return b.n - a.n
		}
		return a.first - b.first
	})
	row = -1
	for _, set := range sets[1:] {
		if others += set.n; set.n > 0 && (row < 0 || set.first < row) {
			row = set.first
		}
	}
	return row, others
}
