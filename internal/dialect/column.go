package dialect

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Sheet is the table found in a file. It is safe for concurrent use.
type Sheet struct {
	Columns []*Column
	Skipped []Skipped
	Headed  bool

	grid
	rows   []record
	opt    Options
	width  int          // the usual number of cells in a record
	usual  []class      // the commonest class at each place in a row
	typed  int          // how many of those are values
	cut    *Fault       // the first row in which a separator has cut words in two
	marked []number     // those of opt.Missing that are numbers
	shown  func() marks // the decimal marks that some column proves

	mayShowComma func() bool // a quick test that spares most files the cost of shown
}

// Skipped mirrors sigmoidnet.SkippedLine.
type Skipped struct {
	Line int
	Text string
}

func newSheet(o Options) *Sheet {
	s := &Sheet{opt: o}
	s.opt.Missing = nil
	for _, m := range o.Missing {
		s.opt.Missing = append(s.opt.Missing, trim(m))
		if n := parseNumber(trim(m)); n.marks != 0 && n.unit == "" {
			s.marked = append(s.marked, n)
		}
	}
	s.shown = sync.OnceValue(func() (shown marks) {
		for _, c := range s.Columns {
			if c.usual() == numeric {
				if t := c.tally(nil, point); 2*t.words.n <= t.numbers {
					shown |= t.proves()
				}
			}
		}
		return shown
	})
	s.mayShowComma = sync.OnceValue(func() bool { return strings.Contains(s.text, ",") || hasPointGroups(s.text) })
	return s
}

// hasPointGroups reports whether text holds something like the middle of 1.234.567.
func hasPointGroups(text string) bool {
	for i := 4; i < len(text); i++ {
		if (text[i]^'.')|(text[i-4]^'.') == 0 && isDigit(text[i-1]) && isDigit(text[i-2]) && isDigit(text[i-3]) {
			return true
		}
	}
	return false
}

// Len returns the number of rows.
func (s *Sheet) Len() int { return len(s.rows) }

// Line returns the file's line of row i.
func (s *Sheet) Line(i int) int { return int(s.rows[i].line) }

// isMarked reports whether the caller has named cell as a mark for a missing value.
func (s *Sheet) isMarked(cell string) bool {
	for _, m := range s.opt.Missing {
		if prefix, ok := strings.CutSuffix(m, "*"); ok && prefix != "" && strings.HasPrefix(cell, prefix) || strings.EqualFold(cell, m) {
			return true
		}
	}
	return false
}

// Column is a column of a Sheet.
type Column struct {
	Name    string
	Unnamed bool // the header leaves it blank

	sheet *Sheet
	index int
}

// Cell returns the text in row i.
func (c *Column) Cell(i int) string { return c.sheet.cell(c.sheet.rows[i], c.index) }

func (c *Column) usual() class {
	if c.index >= len(c.sheet.usual) {
		return word
	}
	return c.sheet.usual[c.index]
}

// Dated reports whether a sample of the column holds dates.
func (c *Column) Dated() bool { return c.usual() == dated }

// Timed reports whether a sample of the column holds times of day.
func (c *Column) Timed() bool { return c.usual() == timed }

// Fault describes the cell in row i, which is the subject of problem.
func (c *Column) Fault(i int, setting, problem string) *Fault {
	cell := Printable(c.Cell(i))
	return &Fault{Line: c.sheet.Line(i), Column: c.Name, Cell: cell, Setting: setting, Problem: fmt.Sprintf("%.60q %s", cell, problem)}
}

// Numbers returns the column's values, with NaN for a missing cell.
func (c *Column) Numbers() ([]float64, *Fault) {
	s := c.sheet
	values := make([]float64, s.Len())
	t := c.tally(values, point)
	if t.words.n > 1 && t.numbers == 0 {
		return nil, c.Fault(t.words.first, "", "is not a number, nor is any other cell of the column")
	}
	if t.words.n > 0 {
		problem := "is not a number"
		if t.words.n > 1 {
			problem += fmt.Sprintf(" (the first of %d such cells)", t.words.n)
		}
		return nil, c.Fault(t.words.first, "Missing", problem)
	}
	if row, _ := t.oddUnit(); row >= 0 {
		return nil, c.Fault(row, "Missing", "is not a number in the same unit as the rest of the column")
	}
	mark, fault := c.decimal(&t)
	if fault != nil {
		return nil, fault
	}
	if mark == comma && t.only[either].n > 0 {
		c.tally(values, comma)
	}
	return values, nil
}

// decimal returns the column's decimal mark: the caller's, or else the one
// that the column proves, or else the one that the rest of the file does.
func (c *Column) decimal(t *tally) (marks, *Fault) {
	s, mark, open := c.sheet, point, t.only[either]
	unsettled := func(name string) (marks, *Fault) {
		return 0, c.Fault(open.first, "Decimal", "may have a decimal "+name+" or a thousands "+name+", and the file does not show which")
	}
	// Whoever writes 987 beside 1.250, or many such beside 1.234, may mean thousands.
	wholes := t.bare.n - open.n
	grouped, many := t.padded && wholes > 0, wholes >= 5
	switch {
	case s.opt.Decimal != 0:
		if s.opt.Decimal == ',' {
			mark = comma
		}
	case t.proves() != 0:
		if t.only[comma].n > t.only[point].n {
			mark = comma
		}
	case open.n == 0:
	case s.mayShowComma() && s.shown() == comma:
		if mark = comma; t.openComma && grouped && many {
			return unsettled("comma")
		}
	case !t.openComma && s.opt.Separator == ';' && (grouped || many || s.dottedDates()) && s.shown() != point:
		return unsettled("point")
	case t.openComma && s.opt.Separator != ',' && s.shown() != point:
		return unsettled("comma")
	}
	if odd := t.only[either&^mark]; odd.n > 0 {
		name := map[marks]string{point: "point", comma: "comma"}[mark]
		setting := "Missing"
		if s.opt.Decimal != 0 {
			setting = "Decimal"
		}
		return 0, c.Fault(odd.first, setting, "is not a number in a column with a decimal "+name)
	}
	return mark, nil
}

func (s *Sheet) dottedDates() bool {
	return slices.ContainsFunc(s.Columns, func(c *Column) bool {
		d, ok := parseDate(c.Cell(0))
		return ok && d.dotted && c.Dated()
	})
}

// Words returns a code for each row, which is -1 for a missing cell, and the
// commonest spelling of each code's word. It stops once there are more than limit words.
func (c *Column) Words(limit int) (codes []int32, words []string, fault *Fault) {
	codes = make([]int32, c.sheet.Len())
	type spelling struct{ code, uses int32 }
	byCell, byKey := map[string]*spelling{}, map[string]int32{}
	var most []int32 // the uses of each of words
	for i := 0; i < len(codes) && len(words) <= limit; i++ {
		cell := c.Cell(i)
		s := byCell[cell]
		if s == nil {
			key := Key(cell)
			code, ok := byKey[key]
			// Among words, None is more often an answer than the lack of one.
			if isMissing(cell) && key != "none" && key != "无" || c.sheet.isMarked(cell) {
				code = -1
			} else if !ok {
				code, words, most = int32(len(words)), append(words, ""), append(most, 0)
				byKey[key] = code
			}
			s = &spelling{code: code}
			byCell[cell] = s
		}
		codes[i] = s.code
		if s.uses++; s.code >= 0 && (s.uses > most[s.code] || s.uses == most[s.code] && len(cell) < len(words[s.code])) {
			words[s.code], most[s.code] = cell, s.uses
		}
	}
	for k, w := range words {
		words[k] = Printable(w)
	}
	return codes, words, c.sheet.cut
}

// Kind mirrors sigmoidnet.ColumnKind.
type Kind int

const (
	emptyColumn Kind = iota
	numberColumn
	categoryColumn
	textColumn
	dateColumn
	timeColumn
)

// Survey returns what most of the column's cells hold, and how many are not missing.
func (c *Column) Survey() (kind Kind, filled int) {
	if c.usual() <= numeric {
		t := c.tally(nil, point)
		// Numbers with an assortment of letters, such as 1A and 2B, are codes.
		if _, odd := t.oddUnit(); t.numbers >= max(t.words.n, 1) && (t.bare.n > 0 || 4*odd <= t.numbers) {
			if c.NamedDate() {
				if _, fault := c.Stamps(); fault == nil {
					return dateColumn, t.numbers + t.words.n
				}
			}
			return numberColumn, t.numbers + t.words.n
		}
	}
	var count [classes]int
	for i, stride := 0, 1+c.sheet.Len()/1024; i < c.sheet.Len(); i++ {
		if cell := c.Cell(i); !isMissing(cell) && !c.sheet.isMarked(cell) {
			if filled++; filled%stride == 0 || filled < sampleRows {
				count[classify(cell)]++
			}
		}
	}
	switch rest := count[word] + count[numeric]; {
	case filled == 0:
		return emptyColumn, 0
	case count[dated] >= rest+count[timed]:
		return dateColumn, filled
	case count[timed] >= rest:
		return timeColumn, filled
	}
	const most = 100
	codes, words, _ := c.Words(most)
	if len(words) > most {
		return textColumn, filled
	}
	filled = len(slices.DeleteFunc(codes, func(code int32) bool { return code < 0 }))
	// A short table has little room for repeats.
	if len(words) < filled && (len(words) <= 5 || 2*len(words) <= filled) {
		return categoryColumn, filled
	}
	return textColumn, filled
}
