package dialect

import (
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
	if s == "" || max(s[0]-'!', s[len(s)-1]-'!') <= '~'-'!' { // Both ends are visible ASCII.
		return s
	}
	return strings.TrimFunc(s, isPadding)
}

func isPadding(r rune) bool {
	return r <= ' ' || r > '~' && (unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf))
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
