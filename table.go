package sigmoidnet

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"golang.org/x/text/encoding"

	"github.com/x/sigmoidnet/internal/dialect"
)

// CSVSettings settles what a file leaves open. Most files need none of it.
type CSVSettings struct {
	// Separator parts the cells. Zero finds a comma, semicolon, tab or bar.
	Separator rune

	// Decimal is the decimal mark, '.' or ','. Zero decides for each column.
	Decimal rune

	// DateOrder is the order in dates such as 01/02/2024. Zero decides for
	// each column.
	DateOrder DateOrder

	// HeaderLine is the line that names the columns, counted from 1, or
	// negative if there is none. Zero finds it.
	HeaderLine int

	// Missing adds to the usual marks for a missing cell. A number matches
	// however it is written, so "-200" matches -200,0. A final * matches any
	// ending, so "?*" matches ?0.2.
	Missing []string

	// Encoding decodes a file that has no byte-order mark. Nil is UTF-8.
	// [golang.org/x/text/encoding/htmlindex.Get] finds an encoding by name.
	Encoding encoding.Encoding
}

// DateOrder is the order of the numbers in a date.
type DateOrder int

// The three readings of 01/02/03.
const (
	DayFirst   DateOrder = iota + 1 // 1 February 2003
	MonthFirst                      // 2 January 2003
	YearFirst                       // 3 February 2001
)

// CSVError is the type of every error from [ReadCSV], a [Table] or a [Series].
type CSVError struct {
	Line    int    // the line of the file, from 1, or 0
	Column  string // the column's name, or empty
	Cell    string // the text of the cell at fault, or empty
	Problem string // what is wrong, in words that name no Go identifier
	Setting string // the field of CSVSettings that settles it, or empty
	Err     error  // the underlying error, or nil
}

// Error gives the place, the problem and the setting that settles it.
func (e *CSVError) Error() string {
	s := "sigmoidnet: "
	if e.Line > 0 {
		s += fmt.Sprintf("line %d: ", e.Line)
	}
	if e.Column != "" {
		s += fmt.Sprintf("column %q: ", e.Column)
	}
	s += e.Problem
	if e.Setting != "" {
		s += "; CSVSettings." + e.Setting + " can settle this"
	}
	return s
}

// Unwrap returns e.Err.
func (e *CSVError) Unwrap() error { return e.Err }

func csvErrorf(format string, args ...any) error {
	return &CSVError{Problem: fmt.Sprintf(format, args...)}
}

// Table holds the cells of a CSV file. A column is interpreted when it is
// asked for, so a fault in a column that is not used does no harm. Names match
// whatever their case and padding. A Table is safe for concurrent use, and the
// slices that its methods return belong to the caller.
type Table struct {
	sheet dialect.Sheet
	info  []func() ColumnInfo // each computed once
	named map[string][]int    // the columns, by the dialect.Key of their names
}

// ReadCSV reads a table as people save it: with any usual separator, number
// format and date spelling, with or without a header, and among titles, blank
// rows, totals and footers. It refuses a file of more than 1 GiB or 2²⁷ cells.
// A nil s selects the defaults.
func ReadCSV(r io.Reader, s *CSVSettings) (*Table, error) {
	if s == nil {
		s = new(CSVSettings)
	}
	switch {
	case isNil(r):
		return nil, csvErrorf("the reader is nil")
	case s.Decimal != 0 && s.Decimal != '.' && s.Decimal != ',':
		return nil, &CSVError{Problem: fmt.Sprintf("the decimal mark is %q, not a point or a comma", s.Decimal), Setting: "Decimal"}
	case s.DateOrder < 0 || s.DateOrder > YearFirst:
		return nil, &CSVError{Problem: fmt.Sprintf("%d is not an order of day, month and year", s.DateOrder), Setting: "DateOrder"}
	}
	sheet, fault := dialect.Read(r, dialect.Options{
		Separator: s.Separator, Decimal: s.Decimal, Order: dialect.Order(s.DateOrder),
		HeaderLine: s.HeaderLine, Missing: s.Missing, Encoding: s.Encoding,
	})
	if fault != nil {
		return nil, (*CSVError)(fault)
	}
	t := &Table{sheet: *sheet, named: map[string][]int{}}
	for j, c := range sheet.Columns {
		key := dialect.Key(c.Name)
		t.named[key] = append(t.named[key], j)
		t.info = append(t.info, sync.OnceValue(func() ColumnInfo {
			kind, filled := c.Survey()
			return ColumnInfo{c.Name, ColumnKind(kind), sheet.Len() - filled}
		}))
	}
	return t, nil
}

// Len returns the number of rows of data.
func (t *Table) Len() int { return t.sheet.Len() }

// Line returns the line of the file, counted from 1, on which a row starts.
// It panics unless 0 ≤ row < t.Len().
func (t *Table) Line(row int) int { return t.sheet.Line(row) }

// SkippedLine is a line of a file that is neither its header nor its data.
type SkippedLine struct {
	Line int
	Text string
}

// Skipped lists the titles, units, totals and notes that were passed over.
// Blank rows are not listed.
func (t *Table) Skipped() []SkippedLine {
	var lines []SkippedLine
	for _, s := range t.sheet.Skipped {
		lines = append(lines, SkippedLine(s))
	}
	return lines
}

// ColumnKind is what most of a column's cells hold.
type ColumnKind int

// The kinds of column.
const (
	EmptyColumn    ColumnKind = iota // missing cells alone
	NumberColumn                     // numbers
	CategoryColumn                   // up to 100 different words, which repeat
	TextColumn                       // other words, such as names, codes and notes
	DateColumn                       // dates, with or without a time of day
	TimeColumn                       // times of day
)

// String returns "empty", "number", "category", "text", "date" or "time".
func (k ColumnKind) String() string {
	if k < EmptyColumn || k > TimeColumn {
		return fmt.Sprintf("ColumnKind(%d)", int(k))
	}
	return [...]string{"empty", "number", "category", "text", "date", "time"}[k]
}

// ColumnInfo describes a column of a [Table].
type ColumnInfo struct {
	Name    string // "column 3" if the file gives none
	Kind    ColumnKind
	Missing int // the number of missing cells
}

// Columns describes the columns, in the file's order.
func (t *Table) Columns() []ColumnInfo {
	columns := make([]ColumnInfo, len(t.info))
	for j, info := range t.info {
		columns[j] = info()
	}
	return columns
}

// Column returns the numbers in the named column. NaN marks a missing cell.
// Any other cell that is not a number is an error that gives its line.
func (t *Table) Column(name string) ([]float64, error) {
	j, err := t.find(name)
	if err != nil {
		return nil, err
	}
	return t.numbers(j)
}

func (t *Table) numbers(j int) ([]float64, error) {
	values, fault := t.sheet.Columns[j].Numbers()
	if fault != nil {
		return nil, (*CSVError)(fault)
	}
	return values, nil
}

// Text returns the cells of the named column as the file spells them, without
// their padding.
func (t *Table) Text(name string) ([]string, error) {
	j, err := t.find(name)
	if err != nil {
		return nil, err
	}
	cells := make([]string, t.Len())
	for i := range cells {
		cells[i] = t.sheet.Columns[j].Cell(i)
	}
	return cells, nil
}

// find returns the index of the column that has exactly this name, or else of
// the only one that has it in another case or spacing.
func (t *Table) find(name string) (int, error) {
	if t == nil {
		return 0, csvErrorf("the table is nil")
	}
	found := t.named[dialect.Key(name)]
	for _, j := range found {
		if len(found) == 1 || t.sheet.Columns[j].Name == name {
			return j, nil
		}
	}
	var names []string
	for _, c := range t.sheet.Columns {
		names = append(names, `"`+c.Name+`"`)
	}
	if len(names) > 100 {
		names = append(names[:100], fmt.Sprintf("and %d more", len(names)-100))
	}
	err := &CSVError{Problem: fmt.Sprintf("no column is named %q; the columns are %s", name, strings.Join(names, ", "))}
	if strings.Contains(err.Problem, `\x`) {
		err.Problem, err.Setting = err.Problem+", and the file is not in UTF-8", "Encoding"
	} else if !t.sheet.Headed {
		err.Problem, err.Setting = err.Problem+", since no header was found", "HeaderLine"
	}
	return 0, err
}
