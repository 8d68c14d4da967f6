package dialect

import (
	"math"
	"slices"
	"time"
)

// Stamp is a moment as a file writes it.
type Stamp struct {
	Wall   int64 // microseconds from 1970 by the local clock, or Absent
	Offset int64 // the microseconds by which that clock is ahead of UTC
}

// Absent is the Wall of a missing cell.
const Absent = math.MinInt64

// NamedDate reports whether the column's name says that it holds dates, even if
// they are written as numbers. A vaguer name needs numbers too large to be counts.
func (c *Column) NamedDate() bool {
	name, first := Key(c.Name), parseNumber(c.Cell(0)).point
	return Among(name, " date datetime timestamp ds datum fecha 日期 日付 ") ||
		first >= 20000 && Among(name, " day week month jour día ") ||
		first >= 1900_00 && hasWord(name, " date time timestamp day week month period 月份 时间 ")
}

// Stamps returns the column's dates.
func (c *Column) Stamps() ([]Stamp, *Fault) {
	order := c.sheet.opt.Order
	stamps := make([]Stamp, c.sheet.Len())
	first, fault := c.readStamps(stamps, order)
	if fault != nil || first < 0 {
		return stamps, fault
	}
	if order, fault = c.dateOrder(); fault != nil {
		return nil, fault
	}
	_, fault = c.readStamps(stamps, order)
	return stamps, fault
}

// readStamps fills dst. With no order it stops at the first row that needs one,
// which it returns; otherwise it returns -1.
func (c *Column) readStamps(dst []Stamp, order Order) (int, *Fault) {
	numbers := c.usual() == numeric
	for i := range dst {
		cell := c.Cell(i)
		d, ok := parseDate(cell)
		if numbers {
			if n := parseNumber(cell); n.marks != 0 && !n.lettered() {
				d, ok = numericDate(n.value(point))
			}
		}
		if !ok && isMissing(cell) || c.sheet.isMarked(cell) {
			dst[i].Wall = Absent
			continue
		}
		if ok && d.open > 0 && order == 0 {
			return i, nil
		}
		t, valid := d.day(order)
		if !ok || d.open > 0 && d.orders() == 0 || d.open < 0 && !valid {
			return -1, c.Fault(i, "Missing", "is not a date")
		}
		if !valid {
			return -1, c.Fault(i, "DateOrder", "is not a date with the "+[]string{"", "day", "month", "year"}[order]+" first")
		}
		dst[i] = Stamp{t.UnixMicro() + d.time.Microseconds(), d.offset.Microseconds()}
	}
	return -1, nil
}

// dateOrder returns the order that fits the most dates of the column.
func (c *Column) dateOrder() (Order, *Fault) {
	var (
		fits, differs [YearFirst + 1]rowSet // rows valid in each order; rows that it reads unlike DayFirst
		lo, hi        [YearFirst + 1]int64
		dotted        = true
	)
	for i := range c.sheet.rows {
		d, ok := parseDate(c.Cell(i))
		if !ok || d.open < 0 {
			continue
		}
		dotted = dotted && d.dotted
		usual, _ := d.day(DayFirst)
		for o := DayFirst; o <= YearFirst; o++ {
			t, ok := d.day(o)
			if !ok {
				continue
			}
			if fits[o].add(i); fits[o].n == 1 {
				lo[o], hi[o] = t.Unix(), t.Unix()
			}
			if lo[o], hi[o] = min(lo[o], t.Unix()), max(hi[o], t.Unix()); !t.Equal(usual) {
				differs[o].add(i)
			}
		}
	}
	best := DayFirst
	if fits[MonthFirst].n > fits[best].n {
		best = MonthFirst
	}
	switch year := fits[YearFirst]; {
	case year.n > fits[best].n:
		return YearFirst, nil
	case fits[DayFirst].n == fits[MonthFirst].n && differs[MonthFirst].n > 0 && !dotted:
		return 0, c.Fault(differs[MonthFirst].first, "DateOrder", "may have the day or the month first, and no date in the column shows which")
	case year.n == fits[best].n && 10*(hi[YearFirst]-lo[YearFirst]) < hi[best]-lo[best]:
		// A short year is last, unless the dates lie far closer together with it first.
		return 0, c.Fault(year.first, "DateOrder", "may have the year first or last, and no date in the column shows which")
	}
	return best, nil
}

// AddClock adds the column's times of day, or whole hours, to stamps.
func (c *Column) AddClock(stamps []Stamp) *Fault {
	for i := range stamps {
		if stamps[i].Wall == Absent {
			continue
		}
		t, ok := parseClock(narrow(c.Cell(i)))
		if hours, _, _, plain := parsePlain(c.Cell(i)); plain && hours == math.Floor(hours) && 0 <= hours && hours <= 24 {
			t, ok = clock{time: time.Duration(hours) * time.Hour}, true
		}
		if !ok {
			return c.Fault(i, "", "is not a time of day")
		}
		stamps[i].Wall += t.time.Microseconds()
	}
	return nil
}

// Combine returns the moments that columns give together. The first holds dates
// or years. Years may be followed by months and then days, and either by a time.
func Combine(columns []*Column) ([]Stamp, *Fault) {
	stamps, fault := columns[0].Stamps()
	years := columns[0].usual() == numeric && !slices.ContainsFunc(stamps, func(s Stamp) bool {
		return s.Wall != Absent && time.UnixMicro(s.Wall).UTC().YearDay() != 1
	})
	for k := 1; k < len(columns) && fault == nil; k++ {
		if years && k <= 2 {
			fault = columns[k].addPart(stamps, k == 1)
		} else {
			fault = columns[k].AddClock(stamps)
		}
	}
	return stamps, fault
}

// addPart moves stamps on to the month, or the day of the month, that the column gives.
func (c *Column) addPart(stamps []Stamp, month bool) *Fault {
	for i, s := range stamps {
		if s.Wall == Absent {
			continue
		}
		from := time.UnixMicro(s.Wall).UTC()
		n, _, rest := cutNumber(c.Cell(i))
		if !Among(rest, " .0 月 日 ") && rest != "" {
			n = 0
		}
		to := from.AddDate(0, 0, n-1)
		if month {
			n = max(n, monthNamed(c.Cell(i)))
			to = from.AddDate(0, n-1, 0)
		}
		if to.Year() != from.Year() || !month && to.Month() != from.Month() {
			return c.Fault(i, "", "is not a month, or a day of its month")
		}
		stamps[i].Wall = to.UnixMicro()
	}
	return nil
}
