package dialect

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

const (
	totals    = " total totals totale totaal totaux subtotal sum summe gesamt gesamtergebnis somme suma итого всего 合计 总计 小计 合計 總計 总和 합계 "
	summaries = totals + "average avg mean median mittelwert moyenne 平均 平均值 "
)

func hasSummaryWord(cell string) bool { return hasWord(cell, summaries) }

// hasWord reports whether some word of cell is among those of list.
func hasWord(cell, list string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return !unicode.IsLetter(r) }),
		func(w string) bool { return Among(w, list) })
}

// isTotal reports whether r is labelled as a summary of the other rows.
func (s *Sheet) isTotal(r record) bool {
	fields := s.fields(r)
	for j, cell := range fields[:min(len(fields), len(s.usual))] {
		if s.usual[j].isValue() && classify(cell) == word && hasWord(cell, summaries+"min max minimum maximum count std stdev sd ") {
			return true
		}
		// Among words, Total or Average may be a category like any other.
		label := strings.TrimPrefix(strings.TrimRight(Key(cell), " :"), "grand ")
		if Among(label, summaries) && (j == 0 || slices.Contains(fields, "")) &&
			!slices.ContainsFunc(s.rows, func(o record) bool { return o != r && s.cell(o, j) == cell }) {
			return true
		}
	}
	return false
}

// dropInterruptions skips comments, subtotals and repeats of the header.
func (s *Sheet) dropInterruptions(header record) {
	names := s.fields(header)
	s.rows = slices.DeleteFunc(s.rows, func(r record) (drop bool) {
		switch first := s.cell(r, 0); {
		case first == "" && r.size == 1:
			return len(s.usual) > 1
		case first == "":
			second := s.cell(r, 1)
			drop = len(s.usual) > 1 && s.usual[1].isValue() && classify(second) == word && hasSummaryWord(second)
		case isDigit(first[0]) && isDigit(first[len(first)-1]):
		case len(names) > 0 && s.typed > 0 && first == names[0]:
			drop = slices.Equal(s.fields(r), names)
		case strings.HasPrefix(first, "# "):
			drop = s.look(r).values == 0
		case s.usual[0].isValue():
			drop = classify(first) == word && hasSummaryWord(first)
		default:
			drop = strings.EqualFold(first, "subtotal") || first == "小计"
		}
		if drop {
			s.skip(r)
		}
		return drop
	})
}

// dropFooter skips the notes and totals below the data.
func (s *Sheet) dropFooter() {
	const longest = 100
	width, stop := len(s.usual), max(len(s.rows)-longest, 1)
	apart := len(s.rows) // the first row of the tail that follows a blank line and starts with no value
	for i := len(s.rows) - 1; i >= max(stop, 2) && !s.look(s.rows[i]).leadsValue; i-- {
		if l := s.look(s.rows[i]); s.gap(i) > s.gap(1) && (l.values < max(s.typed, 1) || strings.Contains(l.first, ": ")) {
			apart = i
		}
	}
	for i := len(s.rows) - 1; i >= stop; i-- {
		r := s.rows[i]
		l := s.look(r)
		short := int(r.size) < s.width
		count := short && l.filled == 1 && strings.Contains(l.first, " row") // as in (3 rows)
		note := count || len(s.fields(r)) == 0 || l.foreign(width) && (s.usual[0].isValue() || i >= apart) ||
			l.labelled && (i >= apart || isRemark(l.first)) || i >= apart && strings.Contains(l.first, ": ") ||
			l.values == 0 && s.typed > 0 && (isRemark(l.first) && l.filled <= 2 || l.filled == 1 && !isMissing(l.first) && (i >= apart || short))
		if !note && !s.isTotal(r) && !s.addsUp(l) {
			return
		}
		s.skip(r)
		s.rows = s.rows[:i]
	}
}

// addsUp reports whether the last row, which looks like l, is a total with an unknown label or none.
func (s *Sheet) addsUp(l looks) bool {
	last, above := s.rows[len(s.rows)-1], s.rows[:len(s.rows)-1]
	unlike := l.labelled || s.cell(last, 0) == "" || hasSummaryWord(l.first)
	sums := 0
	for j, usual := range s.usual {
		total := parseNumber(s.cell(last, j))
		if usual != numeric || total.marks == 0 {
			continue
		}
		var sum [2]float64
		terms := 0
		for _, r := range above {
			if n := parseNumber(s.cell(r, j)); n.marks != 0 && n.value(point) != 0 {
				sum[0], sum[1], terms = sum[0]+n.value(point), sum[1]+n.value(comma), terms+1
			}
			if !unlike && math.Abs(sum[0]) > 2*math.Abs(total.value(point)) {
				return false
			}
		}
		near := func(a, b float64) bool { return b != 0 && math.Abs(a-b) <= 1e-6*math.Abs(b) }
		if terms > 2 && (near(sum[0], total.value(point)) || near(sum[1], total.value(comma))) {
			sums++
		}
	}
	return unlike && sums > 0 && 2*sums >= l.values || sums > 1 && sums == l.values && len(above) > 4
}
