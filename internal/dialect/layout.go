package dialect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// sampleRows is the number of rows from which the separator and the usual
// class of each column are judged.
const sampleRows = 128

// findTable parts the header and the data from whatever surrounds them.
func (s *Sheet) findTable() *Fault {
	if len(s.rows) == 0 {
		return &Fault{Problem: "the file is empty"}
	}
	s.sample()
	h, start := -1, 0
	switch line := s.opt.HeaderLine; {
	case line > 0:
		h = slices.IndexFunc(s.rows, func(r record) bool { return int(r.line) == line })
		if h < 0 {
			return &Fault{Line: line, Problem: "there is no header on this line", Setting: "HeaderLine"}
		}
	case line == 0:
		if h = s.findHeader(); h < 0 {
			h = s.headerBelowDetails()
		}
	}
	var header record
	if h >= 0 {
		header, start, s.Headed = s.rows[h], h+1, true
	}
	for start < len(s.rows) && s.precedesData(s.rows[start]) {
		start++
	}
	for i, r := range s.rows[:start] {
		if i != h {
			s.skip(r)
		}
	}
	s.rows = s.rows[start:]
	s.dropInterruptions(header)
	s.dropFooter()
	slices.SortFunc(s.Skipped, func(a, b Skipped) int { return a.Line - b.Line })
	if len(s.rows) == 0 {
		return &Fault{Problem: "the file has no rows of data"}
	}
	return s.nameColumns(header)
}

func (s *Sheet) skip(r record) {
	if text := strings.Join(s.fields(r), string(s.opt.Separator)); text != "" {
		s.Skipped = append(s.Skipped, Skipped{int(r.line), Printable(text)})
	}
}

// sample sets s.usual from rows spread over the file.
func (s *Sheet) sample() {
	var counts [][classes]int
	var found []class
	weight, width := map[int]int{}, 0 // the values in rows of each length, and the length with most
	for i := len(s.rows) - 1; i >= 0; i -= 1 + len(s.rows)/sampleRows {
		found = found[:0]
		for j := range int(s.rows[i].size) {
			found = append(found, classify(s.cell(s.rows[i], j)))
		}
		if !slices.ContainsFunc(found, class.isValue) {
			continue
		}
		counts = append(counts, make([][classes]int, max(0, len(found)-len(counts)))...)
		for j, c := range found {
			if counts[j][c]++; c.isValue() {
				weight[len(found)]++
			}
		}
		if weight[len(found)] > weight[width] {
			width = len(found)
		}
	}
	if width == 0 { // words alone
		width = int(s.rows[len(s.rows)/2].size)
		counts = make([][classes]int, width)
	}
	// Trailing separators make no columns.
	s.width = width
	for len(weight) > 0 && width > 1 && counts[width-1] == [classes]int{blank: counts[width-1][blank]} {
		width--
	}
	s.usual = make([]class, width)
	for j := range s.usual {
		s.usual[j] = word
		for c := numeric; c < classes; c++ {
			if n := counts[j][c]; n > 0 && n >= counts[j][s.usual[j]] {
				s.usual[j] = c
			}
		}
		if s.usual[j].isValue() {
			s.typed++
		}
	}
}

// looks is how a record compares with the usual row. Values and words are
// counted in the typed columns, those that usually hold values.
type looks struct {
	values, words int
	others        int // values of another class
	filled        int
	first         string // the first cell that is not empty
	labelled      bool   // first is a word in a typed column
	leadsValue    bool   // first is a value in a typed column
}

func (s *Sheet) look(r record) (l looks) {
	for j, usual := range s.usual[:min(len(s.usual), int(r.size))] {
		cell := s.cell(r, j)
		if cell == "" {
			continue
		}
		if c := classify(cell); usual.isValue() && c == usual {
			l.values++
		} else if usual.isValue() && c == word && !s.isMarked(cell) {
			l.words++
		} else if usual.isValue() && c.isValue() {
			l.others++
		}
		if l.filled++; l.filled == 1 {
			l.first, l.labelled, l.leadsValue = cell, l.words > 0, l.values > 0
		}
	}
	return l
}

// foreign reports whether the record has too many words to be a row of data with a slip in it.
func (l looks) foreign(width int) bool {
	return l.values == 0 && (l.words > 1 || l.labelled && width > 1)
}

// isRemark reports whether a line that starts with the given cell reads as a title or a note.
func isRemark(cell string) bool {
	return strings.HasPrefix(cell, "# ") || strings.HasPrefix(cell, "```") || strings.HasPrefix(cell, "sep=") ||
		strings.HasSuffix(cell, ":") || strings.Contains(cell, ": ") || strings.Contains(cell, "：") || strings.Count(cell, " ") > 2
}

// findHeader returns the index of the row above the data that names the most
// columns, or -1.
func (s *Sheet) findHeader() int {
	width := len(s.usual)
	best, most, weak := -1, 0, false
	for i, r := range s.rows[:min(len(s.rows), 8*sampleRows)] {
		if most <= width && s.counts(r) && i+1 < len(s.rows) && !s.counts(s.rows[i+1]) {
			return i
		}
		l := s.look(r)
		if l.values > 0 && l.words+l.others == 0 && !isRemark(l.first) && (most >= 2*width || 2*l.values > s.typed && 2*l.filled > width) {
			break
		}
		if l.filled == 0 || s.typed > 0 && (l.leadsValue || l.words == 0 || !l.labelled && l.words < l.values) {
			continue
		}
		score := s.naming(r)
		if score <= 2 && width > 1 {
			continue // a title
		}
		if best >= 0 && best == i-1 && !weak && (s.isUnits(r) || score == most && width > 2) {
			continue // units or descriptions below the names
		}
		if score > most || score == most && (weak || l.foreign(width)) {
			best, most = i, score
			weak = isRemark(l.first) || i+2 < len(s.rows) && (s.gap(i+1) > s.gap(i+2) || len(s.fields(s.rows[i+1])) == 0)
		}
	}
	return best
}

// headerBelowDetails finds a header that a blank line parts from details which
// pass for data, such as "Year,2024". It returns -1 if there is none.
func (s *Sheet) headerBelowDetails() int {
	for i := 1; i < min(len(s.rows)/2+1, len(s.rows)-1, sampleRows); i++ {
		if s.gap(i) > s.gap(i+1) && s.naming(s.rows[i]) == 2*len(s.usual) && s.look(s.rows[i]).words > 0 {
			return i
		}
	}
	return -1
}

// gap returns the number of lines from row i-1 to row i.
func (s *Sheet) gap(i int) int32 { return s.rows[i].line - s.rows[i-1].line }

// naming scores r as a header: 2 for each different word and 1 for each value.
func (s *Sheet) naming(r record) (score int) {
	seen := map[string]bool{}
	for j := range min(len(s.usual), int(r.size)) {
		switch cell := s.cell(r, j); {
		case cell == "" && j > 0:
		case cell == "" || seen[cell] || classify(cell).isValue(): // an index column has no name
			score++
		default:
			seen[cell], score = true, score+2
		}
	}
	return score
}

// counts reports whether r names columns by consecutive years, or as 0, 1, 2, 3.
func (s *Sheet) counts(r record) bool {
	var from, n int
	for j := range int(r.size) {
		v, err := strconv.Atoi(s.cell(r, j))
		if err != nil && n == 0 && !classify(s.cell(r, j)).isValue() {
			continue
		}
		if n == 0 {
			from = v
		}
		if err != nil || v != from+n {
			return false
		}
		n++
	}
	return from == 0 && n > 3 || 1900 <= from && from <= 2100 && n > 1
}

const units = " s ms sec min h d m mm cm km g mg kg t l ml w kw mw kwh mwh v a k c pa hpa kpa mpa bar ppm pcs units usd eur gbp 元 " +
	"seconds minutes hours meters metres degrees celsius percent dollars euros "

// isUnits reports whether r gives the units of the numeric columns.
func (s *Sheet) isUnits(r record) bool {
	found := false
	for j, cell := range s.fields(r) {
		switch c := classify(cell); {
		case c.isValue():
			return false
		case cell == "" || j >= len(s.usual) || s.usual[j] != numeric:
		case c == blank:
			// A dash stands for no unit, or rules a line.
			found = found || strings.Trim(cell, "-%") == "" && (r.size == 1 || s.usual[0] != word || isMissing(s.cell(r, 0)))
		case Among(strings.ToLower(cell), units) || strings.ContainsAny(cell[:1], "([") || isCurrency(cell) ||
			len(cell) <= 7 && strings.ContainsAny(cell, "/°%") && !strings.ContainsAny(cell, "( "):
			found = true
		default:
			return false
		}
	}
	return found
}

// precedesData reports whether r, the first row left, is a title, units or more of the header.
func (s *Sheet) precedesData(r record) bool {
	l := s.look(r)
	return l.filled == 0 && len(s.fields(r)) == 0 || l.foreign(len(s.usual)) || s.Headed && s.isUnits(r) ||
		!s.Headed && (isRemark(l.first) && l.filled < len(s.usual) || l.filled == 1 && l.values == 0 && len(s.usual) > 1) ||
		s.isTotal(r)
}

// nameColumns makes a column of every place that has a name or a value.
func (s *Sheet) nameColumns(header record) *Fault {
	width := int(header.size)
	if width == 0 {
		width = s.width
	}
	if len(s.rows) > MaxCells/width {
		return tooManyCells()
	}
	for _, r := range s.rows {
		if int(r.size) <= width || len(s.fields(r)) <= width {
			continue
		}
		fault := &Fault{Line: int(r.line), Setting: "Separator", Problem: fmt.Sprintf(
			"the row has %d cells and the table %d columns; a cell that holds %q needs quotation marks", len(s.fields(r)), width, s.opt.Separator)}
		// If every value is in its place, only words have been cut in two.
		for j, cell := range s.fields(r) {
			if c := classify(cell); c != blank && c.isValue() != (j < min(width, len(s.usual)) && s.usual[j].isValue()) {
				return fault
			}
		}
		if s.cut == nil {
			s.cut = fault
		}
	}
	uses := map[string]int{}
	for _, name := range s.fields(header) {
		uses[Printable(name)]++
	}
	for j := range width {
		name := Printable(s.cell(header, j))
		switch {
		case name == "" && !slices.ContainsFunc(s.rows, func(r record) bool { return s.cell(r, j) != "" }):
			continue
		case name == "":
			name = fmt.Sprintf("column %d", j+1)
		case uses[name] > 1:
			name = fmt.Sprintf("%s (column %d)", name, j+1)
		}
		s.Columns = append(s.Columns, &Column{Name: name, Unnamed: header.size > 0 && s.cell(header, j) == "", sheet: s, index: j})
	}
	return nil
}
