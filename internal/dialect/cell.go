package dialect

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// class is what a cell holds, judged by itself.
type class uint8

const (
	blank class = iota // empty, or a mark for a missing value
	word
	numeric
	dated
	timed // a time of day
	classes
)

func (c class) isValue() bool { return c >= numeric }

func classify(s string) class {
	if n := parseNumber(s); n.marks != 0 && !n.lettered() {
		return numeric
	} else if isMissing(s) {
		return blank
	} else if d, ok := parseDate(s); ok && d.orders() != 0 {
		return dated
	} else if _, ok := parseClock(s); ok {
		return timed
	} else if n.marks != 0 {
		return numeric
	}
	return word
}

func trim(s string) string {
	if n := len(s); n == 0 || s[0]-'!' <= '~'-'!' && s[n-1]-'!' <= '~'-'!' {
		return s
	}
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf) })
}

// narrow turns full-width letters and digits, and no-break spaces, into ASCII.
func narrow(s string) string {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return norm.NFKC.String(s)
		}
	}
	return s
}

// Printable returns s as one line of UTF-8. It spells out the bytes of another
// encoding, so that different words stay different.
func Printable(s string) string {
	if !utf8.ValidString(s) {
		q := strconv.QuoteToASCII(s)
		return q[1 : len(q)-1]
	}
	return strings.Join(strings.FieldsFunc(norm.NFC.String(s), func(r rune) bool { return r == ' ' || unicode.IsControl(r) }), " ")
}

// Key returns the same string for spellings of a name or category that differ
// only in case, spacing, Unicode form or a final full stop.
func Key(s string) string {
	return strings.TrimSuffix(strings.ToLower(Printable(narrow(trim(s)))), ".")
}

// Among reports whether w is one of the words of list, which starts and ends
// with a space.
func Among(w, list string) bool {
	return w != "" && !strings.Contains(w, " ") && strings.Contains(list, " "+w+" ")
}

const missingMarks = ` na n/a n.a n.a. nan -nan nat null (null) nil none missing <na> \n n/d n.d. k.a. (blank) ` +
	`#n/a #na #div/0! #value! #ref! #num! #name? #null! #nv 无 空 缺失 暂无 `

func isMissing(s string) bool {
	if len(s) <= len("#value!") && Among(strings.ToLower(s), missingMarks) {
		return true
	}
	return strings.TrimLeftFunc(s, func(r rune) bool { return unicode.IsPunct(r) || r == ' ' || r == '−' }) == ""
}

// marks is a set of decimal marks.
type marks uint8

const (
	point marks = 1 << iota
	comma
	either = point | comma
)

// number is a cell read as a number.
type number struct {
	point, comma float64 // its value under each decimal mark
	marks        marks   // the marks under which it is a number
	unit         string  // the currency or unit beside it
}

func (n number) value(m marks) float64 {
	if n.marks&m&point != 0 {
		return n.point
	}
	return n.comma
}

// lettered reports whether the unit has letters, so that the cell may be a code such as 12B.
func (n number) lettered() bool {
	return n.unit != "" && strings.ContainsFunc(n.unit, unicode.IsLetter)
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// parsePlain reads the commonest cell quickly: a sign, digits and an exponent,
// with at most one mark, which it returns. If that might be a thousands mark, open is true.
func parsePlain(s string) (v float64, mark byte, open, ok bool) {
	digits := s
	if s != "" && s[0] == '-' {
		digits = s[1:]
	}
	whole, at, long := uint64(0), -1, len(digits) > 15
	for i := 0; i < len(digits) && (at < 0 || !long); i++ {
		switch c := digits[i]; {
		case isDigit(c):
			whole = whole*10 + uint64(c-'0')
		case at < 0 && (c == '.' || c == ','):
			mark, at = c, i
		case (c == 'e' || c == 'E') && i > 0:
			long, i = true, len(digits)
		default:
			return 0, 0, false, false
		}
	}
	places := 0
	if at >= 0 {
		places = len(digits) - 1 - at
	}
	if digits == "" || at >= 0 && places == 0 {
		return 0, 0, false, false
	}
	if long {
		if mark == ',' {
			s = strings.Replace(s, ",", ".", 1)
		}
		v, ok = parseFloat(s)
		return v, mark, false, ok
	}
	// Both are exact, so the quotient is correctly rounded.
	v = float64(int64(whole)) / math.Pow10(places)
	if len(digits) < len(s) {
		v = -v
	}
	return v, mark, places == 3 && 1 <= at && at <= 3 && digits[0] != '0', true
}

// parseNumber reads s under both decimal marks.
func parseNumber(s string) (n number) {
	if v, mark, open, ok := parsePlain(s); ok {
		switch {
		case mark == 0:
			return number{v, v, either, ""}
		case open && mark == '.':
			return number{v, math.Round(v * 1000), either, ""}
		case open:
			return number{math.Round(v * 1000), v, either, ""}
		case mark == '.':
			return number{v, 0, point, ""}
		}
		return number{0, v, comma, ""}
	}
	body, sign, unit := undress(narrow(s))
	if v, ok := ungroup(body, '.'); ok {
		n.point, n.marks = sign*v, point
	}
	if v, ok := ungroup(body, ','); ok {
		n.comma, n.marks = sign*v, n.marks|comma
	}
	n.unit = unit
	return n
}

// undress parts the digits of a number from its sign and its currency or
// unit. The body is empty if anything else surrounds them.
func undress(s string) (body string, sign float64, unit string) {
	from, to := strings.IndexAny(s, "0123456789"), strings.LastIndexAny(s, "0123456789")+1
	if from < 0 {
		return "", 0, ""
	}
	if from > 0 && (s[from-1] == '.' || s[from-1] == ',') {
		from--
	}
	if s[to:] == "." {
		to++
	}
	before, after := s[:from], s[to:]
	sign = 1
	if strings.Contains(before, "(") && strings.Contains(after, ")") {
		before, after, sign = strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1), -1
	} else if i := strings.IndexAny(before, "-−–"); i >= 0 {
		_, size := utf8.DecodeRuneInString(before[i:])
		before, sign = before[:i]+before[i+size:], -1
	} else if after == "-" {
		after, sign = "", -1
	}
	before, after = strings.Trim(before, " +'"), strings.TrimSpace(after)
	if before != "" && !isCurrency(before) || len(after) > 7 || strings.ContainsAny(after, `-+?*()!.,;:|"`) {
		return "", 0, ""
	}
	return s[from:to], sign, before + after
}

func isCurrency(s string) bool {
	r, size := utf8.DecodeLastRuneInString(s)
	return len(s)-size <= 2 && (unicode.Is(unicode.Sc, r) || r == utf8.RuneError) || Among(s, " USD EUR GBP CHF CNY RMB JPY INR ")
}

// ungroup reads unsigned digits whose decimal mark is given, and which one
// other mark parts into groups of three (or two, as in India's 1,23,456).
func ungroup(s string, decimal rune) (float64, bool) {
	var buf [32]byte
	out, run, group, tail := buf[:0], 0, rune(0), ""
	for i, r := range s {
		if r == decimal || r == 'e' || r == 'E' {
			tail = s[i:]
			break
		}
		switch {
		case '0' <= r && r <= '9':
			out, run = append(out, byte(r)), run+1
		case !strings.ContainsRune(".,'’ \uFFFD", r), run == 0, run > 3, out[0] == '0',
			group != 0 && (r != group || run != 3 && (run != 2 || r != ',')):
			return 0, false
		default:
			run, group = 0, r
		}
	}
	if s == "" || group != 0 && run != 3 {
		return 0, false
	}
	if tail != "" && rune(tail[0]) == decimal {
		out, tail = append(out, '.'), tail[1:]
	}
	return parseFloat(string(append(out, tail...)))
}

// parseFloat is strconv's, without Go's underscores.
func parseFloat(s string) (float64, bool) {
	v, err := strconv.ParseFloat(s, 64)
	return v, err == nil && strings.IndexByte(s, '_') < 0
}
