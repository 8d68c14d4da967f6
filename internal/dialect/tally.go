package dialect

import (
	"math"
	"slices"
	"strings"
)

// rowSet counts rows and keeps the first.
type rowSet struct{ n, first int }

func (s *rowSet) add(i int) {
	if s.n++; s.n == 1 {
		s.first = i
	}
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
	s, t := c.sheet, tally{units: map[string]*rowSet{}}
	var n number
	for i, r := range s.rows {
		cell := s.cell(r, c.index)
		n.parse(cell)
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
		if t.units[n.unit] == nil {
			t.units[n.unit] = new(rowSet)
		}
		t.units[n.unit].add(i)
	case n.point != 0 || n.comma != 0:
		t.bare.add(i)
	}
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
