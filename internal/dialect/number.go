package dialect

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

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

func (n *number) value(m marks) float64 {
	if n.marks&m&point != 0 {
		return n.point
	}
	return n.comma
}

// lettered reports whether the unit has letters, so that the cell may be a code such as 12B.
func (n *number) lettered() bool {
	return n.unit != "" && strings.ContainsFunc(n.unit, unicode.IsLetter)
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// parsePlain reads the commonest cell quickly: a sign, digits and an exponent,
// with at most one mark, which it returns. If that might be a thousands mark, open is true.
func parsePlain(s string) (v float64, mark byte, open, ok bool) {
	digits := strings.TrimPrefix(s, "-")
	negative, long := len(digits) < len(s), len(digits) > 19
	whole, at, exponent := uint64(0), -1, ""
	for i := 0; i < len(digits) && (at < 0 || !long); i++ {
		switch c := digits[i]; {
		case isDigit(c):
			whole = whole*10 + uint64(c-'0')
		case at < 0 && (c == '.' || c == ','):
			mark, at = c, i
		case c == 'e' || c == 'E':
			digits, exponent = digits[:i], digits[i:]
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
	open = places == 3 && 1 <= at && at <= 3 && digits[0] != '0' && exponent == ""
	if exponent != "" {
		e, err := strconv.Atoi(exponent[1:])
		places -= e
		long = long || err != nil || places < -22 || places > 22 || whole >= 1<<53
	}
	// 2⁵³ and 1e22 are exact, so each result is correctly rounded.
	switch {
	case long:
		if mark == ',' {
			s = strings.Replace(s, ",", ".", 1)
		}
		v, ok = parseFloat(s)
		return v, mark, false, ok
	case places <= 0:
		v = float64(whole) * math.Pow10(-places)
	case whole < 1<<53:
		v = float64(whole) / math.Pow10(places)
	default:
		v = divide(whole, uint64(math.Pow10(places)))
	}
	if negative {
		v = -v
	}
	return v, mark, open, true
}

// divide returns a/b, correctly rounded, for 0 < a < 2⁶³. It takes a quotient of
// 63 bits or more, whose last bit says if anything remains.
func divide(a, b uint64) float64 {
	i, j := bits.LeadingZeros64(a)-1, bits.LeadingZeros64(b)
	q, rest := bits.Div64(a<<i, 0, b<<j)
	return math.Ldexp(float64(q|min(rest, 1)), j-i-64)
}

func parseNumber(s string) (n number) {
	n.parse(s)
	return n
}

// parse reads s under both decimal marks. It spares a long loop the copying of a result.
func (n *number) parse(s string) {
	*n = number{}
	switch v, mark, open, ok := parsePlain(s); {
	case !ok:
		body, sign, unit := undress(narrow(s))
		if v, ok := ungroup(body, '.'); ok {
			n.point, n.marks = sign*v, point
		}
		if v, ok := ungroup(body, ','); ok {
			n.comma, n.marks = sign*v, n.marks|comma
		}
		n.unit = unit
	case mark == 0:
		n.point, n.comma, n.marks = v, v, either
	case open && mark == '.':
		n.point, n.comma, n.marks = v, math.Round(v*1000), either
	case open:
		n.point, n.comma, n.marks = math.Round(v*1000), v, either
	case mark == '.':
		n.point, n.marks = v, point
	default:
		n.comma, n.marks = v, comma
	}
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
