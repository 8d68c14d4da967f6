package sigmoidnet

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet/internal/calendar"
	"github.com/x/sigmoidnet/internal/dialect"
)

// FileOrder, in place of a date column, makes [Table.Series] take the rows as they come.
const FileOrder = "(file order)"

// Step is the distance between the dates of a [Series]. At most one of Months
// and Duration is set, and neither if the series has no dates.
type Step struct {
	Months   int           // 1 for monthly dates, 3 for quarterly, 12 for yearly
	Duration time.Duration // 24 hours for daily dates
	Weekdays bool          // daily, from Monday to Friday
}

// String returns the step in words, such as "day", "quarter" or "15 minutes".
func (s Step) String() string {
	const day = 24 * time.Hour
	n, unit := int64(s.Months), "month"
	switch d := s.Duration; {
	case s == Step{}:
		return "row"
	case s.Weekdays:
		return "working day"
	case n == 3:
		return "quarter"
	case n > 0 && n%12 == 0:
		n, unit = n/12, "year"
	case n > 0:
	case d%(7*day) == 0:
		n, unit = int64(d/(7*day)), "week"
	case d%day == 0:
		n, unit = int64(d/day), "day"
	case d%time.Hour == 0:
		n, unit = int64(d/time.Hour), "hour"
	case d%time.Minute == 0:
		n, unit = int64(d/time.Minute), "minute"
	default:
		return d.String()
	}
	if n == 1 {
		return unit
	}
	return fmt.Sprintf("%d %ss", n, unit)
}

// Series is a column of a [Table] at evenly spaced dates, oldest first.
type Series struct {
	Name        string   // the column's name, as the file spells it
	DateColumns []string // the columns that gave the dates; empty if there are none
	Step        Step

	// Values runs from the first known value to the last. NaN marks a missing
	// cell or a date that the file lacks.
	Values []float64

	// Rows holds the table's row at each step, or -1 if there is none. It is
	// longer than Values if the file ends with rows that have no value yet.
	Rows []int

	table  *Table
	column int
	grid   calendar.Grid
	start  int   // the place of Values[0] on the grid
	offset int64 // of the dates' zone, in microseconds
}

// Series returns the named column in date order, with its gaps marked.
//
// The dates come from dateColumns: a column of dates, perhaps followed by one
// of times or hours; or columns of the year, month, day and hour, as far as
// they go. Empty names are ignored. With none, Series takes the first column
// of dates or else columns named year, month and day, and adds a column of times
// or hours if the dates repeat. A table without dates keeps its order.
//
// A repeated date is an error, as is one that is off the step or far from the rest.
func (t *Table) Series(name string, dateColumns ...string) (*Series, error) {
	j, err := t.find(name)
	if err != nil {
		return nil, err
	}
	values, err := t.numbers(j)
	if err != nil {
		return nil, err
	}
	s := &Series{Name: t.sheet.Columns[j].Name, table: t, column: j}
	when, err := t.dateColumns(dateColumns, j)
	if err != nil {
		return nil, err
	}
	if len(when) == 0 {
		s.Rows = t.allRows()
	} else if fault := s.arrange(when, values); fault != nil {
		return nil, (*CSVError)(fault)
	}

	known := func(row int) bool { return row >= 0 && !math.IsNaN(values[row]) }
	if s.start = slices.IndexFunc(s.Rows, known); s.start < 0 {
		return nil, &CSVError{Column: s.Name, Problem: "every cell is missing"}
	}
	s.Rows = s.Rows[s.start:]
	n := len(s.Rows)
	for !known(s.Rows[n-1]) {
		n--
	}
	s.Values = make([]float64, n)
	for i, row := range s.Rows[:n] {
		if s.Values[i] = math.NaN(); row >= 0 {
			s.Values[i] = values[row]
		}
	}
	return s, nil
}

// Dates returns the dates of steps from up to but not including to, where
// Values[0] is step 0. They may lie past the end: a forecast of h steps has
// Dates(len(s.Values), len(s.Values)+h). It returns nil if the series has no
// dates, and panics if to is less than from.
func (s *Series) Dates(from, to int) []time.Time {
	if s.Step == (Step{}) {
		return nil
	}
	zone := time.UTC
	if s.offset != 0 {
		zone = time.FixedZone("", int(s.offset/1e6))
	}
	dates := make([]time.Time, to-from)
	for i := range dates {
		dates[i] = time.UnixMicro(s.grid.At(s.start + from + i)).In(zone)
	}
	return dates
}

// Inputs describes the named columns as inputs for forecasting the series, with
// the categories that occur up to its last value.
func (s *Series) Inputs(names ...string) (Inputs, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	sources, err := s.table.sources(names, s.column)
	if err != nil {
		return nil, err
	}
	return describeSources(sources, s.Rows[:min(len(s.Values), len(s.Rows))]), nil
}

// X is like [Table.X], but has a row for each of s.Rows, so that those past
// len(s.Values) are inputs known in advance. A date that the file lacks is a row
// of NaN, with no entry in unusable.
func (s *Series) X(in Inputs) (x *mat.Dense, unusable []*CSVError, err error) {
	if err := s.check(); err != nil {
		return nil, nil, err
	}
	return s.table.encode(in, s.Rows)
}

func (s *Series) check() error {
	if s == nil || s.table == nil || len(s.Rows) == 0 || slices.Max(s.Rows) >= s.table.Len() {
		return csvErrorf("the series does not come from a table")
	}
	return nil
}

// dateColumns returns the named columns, or else those that date the rows of column target.
func (t *Table) dateColumns(names []string, target int) (when []*dialect.Column, err error) {
	for _, name := range names {
		if name == FileOrder {
			return nil, nil
		}
		if name != "" {
			j, err := t.find(name)
			if err != nil {
				return nil, err
			}
			when = append(when, t.sheet.Columns[j])
		}
	}
	if when != nil {
		return when, nil
	}
	for j, c := range t.sheet.Columns {
		if j != target && (c.Dated() || c.NamedDate()) {
			if kind := t.info[j]().Kind; kind != NumberColumn && kind != EmptyColumn && kind != TimeColumn {
				return append(when, c), nil
			}
		}
	}
	for _, headings := range []string{" year yr jahr année año 年 年份 ", " month mo monat mois mes 月 月份 ", " day dy date_of_month tag jour día 日 "} {
		c := t.headed(headings, target)
		if c == nil {
			break
		}
		if len(when) == 0 {
			if _, fault := c.Stamps(); fault != nil {
				break // years counted from some start
			}
		}
		when = append(when, c)
	}
	return when, nil
}

// headed returns the first column, other than the target, that has one of the given names.
func (t *Table) headed(names string, target int) *dialect.Column {
	for j, c := range t.sheet.Columns {
		if j != target && dialect.Among(dialect.Key(c.Name), names) {
			return c
		}
	}
	return nil
}

// clockColumn returns a column of times of day or of hours, or nil.
func (t *Table) clockColumn(target int) *dialect.Column {
	if j := slices.IndexFunc(t.sheet.Columns, (*dialect.Column).Timed); j >= 0 {
		return t.sheet.Columns[j]
	}
	return t.headed(" hour hours hr hh time stunde heure hora 时 小时 时间 ", target)
}

// datedRow is a row of a table and its date, in microseconds.
type datedRow struct {
	date int64
	row  int
}

// arrange sets the step and the rows of s from the dates in when.
func (s *Series) arrange(when []*dialect.Column, values []float64) *dialect.Fault {
	stamps, fault := dialect.Combine(when)
	if fault != nil {
		return fault
	}
	for i, stamp := range stamps {
		if stamp.Wall == dialect.Absent && !math.IsNaN(values[i]) {
			return &dialect.Fault{Line: s.table.Line(i), Column: when[0].Name, Problem: "the row has a value but no date"}
		}
	}
	rows, repeat := s.sortRows(stamps)
	if c := s.table.clockColumn(s.column); repeat > 0 && c != nil && !slices.Contains(when, c) && mostlyRepeats(rows) {
		if fault := c.AddClock(stamps); fault == nil {
			when = append(when, c)
			rows, repeat = s.sortRows(stamps)
		} else if c.Timed() {
			return fault
		}
	}
	blame := func(k int, problem string) *dialect.Fault {
		fault := when[0].Fault(rows[k].row, "", "")
		for _, c := range when[1:] {
			fault.Cell += " " + dialect.Printable(c.Cell(rows[k].row))
		}
		fault.Problem = "the date " + strconv.Quote(fault.Cell) + " " + problem
		return fault
	}
	if repeat > 0 {
		return blame(repeat, fmt.Sprintf("is also on line %d; a series needs one row for each date", s.table.Line(rows[repeat-1].row)))
	}
	if len(rows) == 0 {
		return nil
	}

	dates := make([]int64, len(rows))
	for k, r := range rows {
		dates[k] = r.date
	}
	grid, places, odd := calendar.Fit(dates)
	s.grid, s.Step = grid, Step{grid.Months, time.Duration(grid.Length) * time.Microsecond, grid.Weekdays}
	if odd >= 0 {
		return blame(odd, fmt.Sprintf("is off the usual step (%v); a series needs evenly spaced dates", s.Step))
	}
	if k, gap := calendar.Stray(places); k >= 0 {
		return blame(k, fmt.Sprintf("is %d steps (%v) away from the others; is it mistyped?", gap, s.Step))
	}
	s.Rows = slices.Repeat([]int{-1}, int(places[len(places)-1])+1)
	for k, r := range rows {
		s.Rows[places[k]] = r.row
	}
	for _, c := range when {
		s.DateColumns = append(s.DateColumns, c.Name)
	}
	return nil
}

// mostlyRepeats tells several rows a day from a row that was entered twice.
func mostlyRepeats(rows []datedRow) bool {
	distinct := slices.CompactFunc(slices.Clone(rows), func(a, b datedRow) bool { return a.date == b.date })
	return 3*len(distinct) <= 2*len(rows)
}

// sortRows returns the rows that have a date in order, and the index of the
// first whose date repeats, or 0. It sets s.offset.
func (s *Series) sortRows(stamps []dialect.Stamp) (rows []datedRow, repeat int) {
	rows = make([]datedRow, 0, len(stamps))
	for i, stamp := range stamps {
		if stamp.Wall != dialect.Absent {
			rows = append(rows, datedRow{stamp.Wall - stamp.Offset, i})
		}
	}
	slices.SortFunc(rows, func(a, b datedRow) int { return cmp.Or(cmp.Compare(a.date, b.date), a.row-b.row) })

	// One reading a day belongs to its day by the local clock, whatever its hour and zone.
	day := func(r datedRow) int64 { return calendar.Midnight(stamps[r.row].Wall) }
	daily := len(rows) < 2 || rows[len(rows)-1].date-rows[0].date > calendar.Day/2
	for k := 1; k < len(rows); k++ {
		if rows[k].date == rows[k-1].date {
			return rows, k
		}
		daily = daily && day(rows[k]) > day(rows[k-1])
	}
	if !daily {
		s.offset = stamps[rows[len(rows)-1].row].Offset
		return rows, 0
	}
	for k, r := range rows {
		rows[k].date = day(r)
	}
	return rows, 0
}
