package dialect

import (
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Order is the order of a date's numbers. It mirrors sigmoidnet.DateOrder.
type Order int

// The orders. Zero leaves the choice to the column.
const (
	DayFirst Order = iota + 1
	MonthFirst
	YearFirst
)

// date is a cell read as a date.
type date struct {
	n      [3]int
	open   int // the set of orders, as bits, that its spelling allows
	dotted bool
	clock
}

// clock is a time of day and its zone's offset from UTC.
type clock struct{ time, offset time.Duration }

func fixed(y, m, d int) date { return date{n: [3]int{y, m, d}, open: -1} }

// day returns the midnight that starts d, read in the given order.
func (d date) day(o Order) (time.Time, bool) {
	y, m, day := d.n[0], d.n[1], d.n[2]
	switch {
	case d.open < 0:
	case d.open&(1<<o) == 0:
		return time.Time{}, false
	case o == DayFirst:
		y, day = day, y
	case o == MonthFirst:
		y, m, day = day, y, m
	}
	if y < 40 {
		y += 2000
	} else if y < 100 {
		y += 1900
	}
	t := time.Date(y, time.Month(m), day, 0, 0, 0, 0, time.UTC)
	return t, 1 <= m && m <= 12 && 1 <= day && day <= 31 && (day <= 28 || t.Day() == day)
}

// orders returns the set of orders in which d is a day of the calendar.
func (d date) orders() (set int) {
	for o := DayFirst; o <= YearFirst; o++ {
		if _, ok := d.day(o); ok {
			set |= 1 << o
		}
	}
	return set
}

// cutNumber returns the value and count of the digits that start s, and the rest.
func cutNumber(s string) (v, digits int, rest string) {
	for ; digits < min(len(s), 9) && isDigit(s[digits]); digits++ {
		v = v*10 + int(s[digits]-'0')
	}
	return v, digits, s[digits:]
}

var monthNames = [12]string{
	" jan january januar janv janvier ene enero ", " feb february februar févr février febrero ",
	" mar march mär mrz märz mars marzo ", " apr april avr avril abr abril ", " may mai mayo ",
	" jun june juni juin junio ", " jul july juli juil juillet julio ", " aug august août ago agosto ",
	" sep sept september septembre septiembre ", " oct october okt oktober octobre octubre ",
	" nov november novembre noviembre ", " dec december dez dezember déc décembre dic diciembre ",
}

// fillers are the words of a date that add nothing to it.
const fillers = " t st nd rd th of at de m 年 年第 月 日 号 년 월 일 mon monday tue tues tuesday wed wednesday " +
	"thu thur thurs thursday fri friday sat saturday sun sunday "

// monthNamed returns the month that s names, or 0.
func monthNamed(s string) int {
	s = strings.ToLower(s)
	for m, names := range monthNames {
		if Among(s, names) {
			return m + 1
		}
	}
	return 0
}

// parseDate reads a date, perhaps with a time of day. It takes the cell apart
// into a shape, with Y for four digits, n for one or two, M for a month's name
// and Q and W for the marks of a quarter and a week.
func parseDate(s string) (d date, ok bool) {
	if len(s) < 5 || len(s) > 64 {
		return d, false
	}
	s = narrow(s)
	var (
		buf   [3]byte
		shape = buf[:0]
		n     [3]int
		c     clock
	)
	for rest := s; rest != ""; {
		v, digits, after := cutNumber(rest)
		if len(shape) == 3 && digits > 0 || digits > 0 && strings.HasPrefix(after, ":") || startsHalfDay(rest) {
			if c, ok = parseClock(rest); !ok {
				return d, false
			}
			break
		}
		var part byte
		switch digits {
		case 0:
			if part, v, after, ok = cutWord(rest); !ok {
				return d, false
			}
		case 1, 2:
			part = 'n'
		case 4:
			part = 'Y'
		default:
			return d, false
		}
		if rest = after; part == 0 {
			continue
		}
		if len(shape) == 3 || part == 'Y' && v < 1000 {
			return d, false
		}
		n[len(shape)], shape = v, append(shape, part)
	}
	d, ok = arrange(string(shape), n, s)
	d.clock = c
	return d, ok
}

// cutWord reads the separator or word that starts s as a part of a date's
// shape, which is 0 if it adds nothing.
func cutWord(s string) (part byte, v int, rest string, ok bool) {
	if strings.IndexByte("-/., '()T", s[0]) >= 0 && (s[0] != 'T' || len(s) > 1 && isDigit(s[1])) {
		return 0, 0, s[1:], true
	}
	rest = strings.TrimLeftFunc(s, func(r rune) bool { return unicode.IsLetter(r) && r != '上' && r != '下' })
	w := strings.ToLower(s[:len(s)-len(rest)])
	switch m := monthNamed(w); {
	case m > 0:
		return 'M', m, rest, true
	case w == "q" || w == "季度":
		return 'Q', 0, rest, true
	case w == "w":
		return 'W', 0, rest, true
	}
	weekday := strings.Contains(w, "星期") || strings.Contains(w, "周") && utf8.RuneCountInString(w) > 1
	return 0, 0, rest, weekday || Among(w, fillers)
}

// arrange makes a date of the numbers n, found in the cell s in the given shape.
func arrange(shape string, n [3]int, s string) (date, bool) {
	a, b, c := n[0], n[1], n[2]
	switch shape {
	case "Ynn", "YMn":
		return fixed(a, b, c), true
	case "nnY":
		return date{n: n, open: 1<<DayFirst | 1<<MonthFirst, dotted: strings.Contains(s[:3], ".")}, true
	case "nnn":
		if strings.Contains(s, "年") {
			return fixed(a, b, c), true
		}
		return date{n: n, open: 1<<DayFirst | 1<<MonthFirst | 1<<YearFirst, dotted: strings.Contains(s[:3], ".")},
			len(s) >= 6 && !strings.Contains(s, ",")
	case "nMY", "nMn":
		return fixed(c, b, a), true
	case "MnY", "Mnn":
		return fixed(c, a, b), true
	case "Yn", "YM":
		return fixed(a, b, 1), !strings.Contains(s, ",")
	case "nY", "MY":
		return fixed(b, a, 1), !strings.Contains(s, ",")
	case "Mn": // Jan-21, but not Jan 21, which lacks a year
		return fixed(b, a, 1), strings.ContainsAny(s[len(s)-3:len(s)-2], "-'")
	case "Y":
		return fixed(a, 1, 1), strings.HasSuffix(s, "年")
	case "YQn":
		return fixed(a, 3*c-2, 1), true
	case "YnQ":
		return fixed(a, 3*b-2, 1), true
	case "QnY":
		return fixed(c, 3*b-2, 1), true
	case "YWn": // the Monday of an ISO week; the first holds 4 January
		t := time.Date(a, 1, 4, 0, 0, 0, 0, time.UTC)
		return dateOf(t.AddDate(0, 0, 7*(c-1)-int(t.Weekday()+6)%7)), 1 <= c && c <= 53
	}
	return date{}, false
}

func dateOf(t time.Time) date {
	d := fixed(t.Year(), int(t.Month()), t.Day())
	d.time = t.Sub(t.Truncate(24 * time.Hour))
	return d
}

// numericDate reads a number as a date: 2021, 202101, 20210105, a
// spreadsheet's count of days, or a Unix time in seconds or milliseconds.
func numericDate(v float64) (date, bool) {
	switch whole := v == math.Floor(v); {
	case whole && 1000 <= v && v < 3000:
		return fixed(int(v), 1, 1), true
	case 10000 <= v && v < 80000:
		const unixEpoch = 25569
		return dateOf(time.Unix(int64(math.Round((v-unixEpoch)*86400)), 0).UTC()), true
	case whole && 1000_00 <= v && v < 3000_00:
		return fixed(int(v)/100, int(v)%100, 1), true
	case whole && 1000_00_00 <= v && v < 3000_00_00:
		return fixed(int(v)/10000, int(v)/100%100, int(v)%100), true
	case 1e8 <= v && v < 5e9:
		return dateOf(time.UnixMilli(int64(math.Round(v * 1000))).UTC()), true
	case 5e11 <= v && v < 5e12:
		return dateOf(time.UnixMilli(int64(v)).UTC()), true
	}
	return date{}, false
}

func startsHalfDay(s string) bool {
	return strings.HasPrefix(s, "上午") || strings.HasPrefix(s, "下午")
}

// parseClock reads a time of day: 18:00, 18.00.00, 6 PM, 18:00:00.5+01:00, 下午6:00 or 18时30分.
func parseClock(s string) (c clock, ok bool) {
	half := ""
	if startsHalfDay(s) {
		half, s = s[:len("上午")], strings.TrimSpace(s[len("上午"):])
	}
	hour, digits, s := cutNumber(s)
	if digits == 0 || digits > 2 || hour > 24 {
		return c, false
	}
	for _, unit := range []time.Duration{time.Minute, time.Second} {
		v, digits, rest := cutNumber(strings.TrimLeft(s, ":.时点分"))
		if digits != 2 || v > 59 {
			break
		}
		c.time, s, ok = c.time+time.Duration(v)*unit, rest, true
	}
	if ok && s != "" && (s[0] == '.' || s[0] == ',') {
		v, digits, rest := cutNumber(s[1:])
		c.time, s = c.time+time.Duration(float64(v)*math.Pow10(9-digits)), rest
	}
	if s != "" {
		rest := strings.TrimLeft(s, "时点分秒")
		ok = ok || rest != s
		s = strings.ToLower(strings.TrimSpace(rest))
	}
	if strings.HasPrefix(s, "am") || strings.HasPrefix(s, "pm") {
		half, s = s[:2], strings.TrimSpace(s[2:])
	}
	if half != "" {
		if hour, ok = hour%12, true; half == "pm" || half == "下午" {
			hour += 12
		}
	}
	c.time += time.Duration(hour) * time.Hour
	if s = strings.Trim(s, " zutcgm"); s == "" { // Z, UTC or GMT
		return c, ok
	}
	v, digits, rest := cutNumber(strings.Replace(s[1:], ":", "", 1))
	if digits <= 2 {
		v *= 100
	}
	if c.offset = time.Duration(v/100*60+v%100) * time.Minute; s[0] == '-' {
		c.offset = -c.offset
	}
	return c, ok && (s[0] == '+' || s[0] == '-') && digits > 0 && v <= 1400 && rest == ""
}
