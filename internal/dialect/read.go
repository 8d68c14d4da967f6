// Package dialect finds the table in a CSV file as people save it, and reads
// the numbers, dates and words in its cells. Quoting is left to encoding/csv.
package dialect

import (
	"encoding/csv"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a file.
const (
	MaxBytes = 1 << 30
	MaxCells = 1 << 27
)

// Options mirrors sigmoidnet.CSVSettings.
type Options struct {
	Separator, Decimal rune
	Order              Order
	HeaderLine         int
	Missing            []string
	Encoding           encoding.Encoding
}

// Fault mirrors sigmoidnet.CSVError.
type Fault struct {
	Line    int
	Column  string
	Cell    string
	Problem string
	Setting string
	Err     error
}

// grid locates the cells of a file. Fresh memory is most of the cost of reading,
// so it copies only records that have quotation marks, and holds no pointers.
type grid struct {
	text     string   // the file
	unquoted string   // the cells of those records; its offsets follow on from text's
	starts   []uint32 // for each record, the offset of each cell and of one more; a byte parts them
}

// record is a line of the file: size cells of the grid, from first on.
type record struct{ first, size, line int32 }

func (g *grid) cell(r record, j int) string { return trim(g.padded(r, j)) }

// gather sets dst to cell j of each row. The cells lie far apart, and short
// loops let their cache misses overlap.
func (g *grid) gather(dst []string, rows []record, j int) {
	for k, r := range rows {
		dst[k] = g.padded(r, j)
	}
	for k, s := range dst[:len(rows)] {
		if isPadded(s) {
			dst[k] = trim(s)
		}
	}
}

func (g *grid) padded(r record, j int) string {
	if j >= int(r.size) {
		return ""
	}
	k := int(r.first) + j
	from, to := g.starts[k], g.starts[k+1]-1
	if n := uint32(len(g.text)); from > n {
		return g.unquoted[from-n-1 : to-n-1]
	}
	return g.text[from:to]
}

func (g *grid) isBlank(r record) bool {
	for j := range int(r.size) {
		if g.cell(r, j) != "" {
			return false
		}
	}
	return true
}

// fields returns the cells of r up to the last that is not empty.
func (g *grid) fields(r record) []string {
	for r.size > 0 && g.cell(r, int(r.size)-1) == "" {
		r.size--
	}
	fields := make([]string, r.size)
	for j := range fields {
		fields[j] = g.cell(r, j)
	}
	return fields
}

// Read reads a whole file and finds its table.
func Read(r io.Reader, o Options) (*Sheet, *Fault) {
	text, fault := decode(r, o.Encoding)
	if fault != nil {
		return nil, fault
	}
	if o.Separator == 0 {
		o.Separator = separator(text)
	}
	s := newSheet(o)
	if fault := s.split(text); fault != nil {
		return nil, fault
	}
	return s, s.findTable()
}

// decode returns the text of r, with lines that end in \n or \r\n.
func decode(r io.Reader, enc encoding.Encoding) (string, *Fault) {
	tooLarge := &Fault{Problem: "the file is larger than the limit of 1 GiB"}
	size := sizeOf(r)
	if size > MaxBytes {
		return "", tooLarge
	}
	if enc == nil {
		enc = encoding.Nop // bytes that are not UTF-8 stay distinct
	}
	r = transform.NewReader(r, unicode.BOMOverride(enc.NewDecoder()))

	// A stream comes in pieces, since one growing buffer would copy it many times.
	var pieces []string
	for n, total := size+1, int64(0); ; n = min(2*n+4096, 1<<24) {
		var b strings.Builder
		b.Grow(int(n))
		read, err := io.Copy(&b, io.LimitReader(r, n))
		if err != nil {
			return "", &Fault{Problem: "reading the file: " + err.Error(), Err: err}
		}
		if total += read; total > MaxBytes {
			return "", tooLarge
		}
		if pieces = append(pieces, b.String()); read < n {
			break
		}
	}
	text := strings.Join(pieces, "")
	switch {
	case strings.HasPrefix(text, "PK\x03\x04"), strings.HasPrefix(text, "\xd0\xcf\x11\xe0"), strings.HasPrefix(text, "\x1f\x8b"):
		return "", &Fault{Problem: "the file is a workbook or an archive; save the table as CSV"}
	case strings.Count(text[:min(len(text), 64)], "\x00") > min(len(text), 64)/4:
		return "", &Fault{Problem: "the file is not text, or is UTF-16 with no byte-order mark", Setting: "Encoding"}
	}
	if n := strings.Count(text, "\r"); n > 0 && n > strings.Count(text, "\r\n") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	return text, nil
}

// sizeOf returns the size of r if it tells, and otherwise 0.
func sizeOf(r io.Reader) int64 {
	switch r := r.(type) {
	case interface{ Len() int }:
		return int64(max(r.Len(), 0))
	case fs.File:
		if info, err := r.Stat(); err == nil {
			return max(info.Size(), 0)
		}
	}
	return 0
}

// lineReader hands over no more than a line at a time, so that a csv.Reader
// stops at the end of its record.
type lineReader struct{ rest string }

func (r *lineReader) line() string {
	if i := strings.IndexByte(r.rest, '\n'); i >= 0 {
		return r.rest[:i+1]
	}
	return r.rest
}

func (r *lineReader) Read(p []byte) (int, error) {
	if r.rest == "" {
		return 0, io.EOF
	}
	n := copy(p, (&lineReader{r.rest[:min(len(p), len(r.rest))]}).line())
	r.rest = r.rest[n:]
	return n, nil
}

func newReader(src io.Reader, sep rune) *csv.Reader {
	r := csv.NewReader(src)
	r.Comma, r.FieldsPerRecord = sep, -1
	r.LazyQuotes, r.ReuseRecord, r.TrimLeadingSpace = true, true, sep != '\t'
	return r
}

// split fills the grid, and makes a row of each record that is not blank.
func (s *Sheet) split(text string) *Fault {
	sep := s.opt.Separator
	lines := strings.Count(text, "\n") + 1
	cells := lines + strings.Count(text, string(sep))
	if cells > MaxCells {
		return tooManyCells()
	}
	s.text, s.starts, s.rows = text, make([]uint32, 0, cells+lines), make([]record, 0, lines)
	var unquoted strings.Builder
	if strings.Count(text, `"`) > lines {
		unquoted.Grow(len(text))
	}
	src := &lineReader{text}
	reader, simple := newReader(src, sep), strings.ContainsRune(separators, sep)
	for line := 1; src.rest != ""; line++ {
		at, first, raw := len(text)-len(src.rest), len(s.starts), src.line()
		r := record{first: int32(first), line: int32(line)}
		if simple && strings.IndexByte(raw, '"') < 0 || trim(raw) == "" {
			// With no quotation mark, the cells are what lies between the separators.
			src.rest = src.rest[len(raw):]
			s.starts = appendStarts(s.starts, strings.TrimRight(raw, "\r\n"), byte(sep), at)
		} else {
			fields, err := reader.Read()
			if err != nil {
				return &Fault{Problem: fmt.Sprintf("%q cannot separate cells", sep), Setting: "Separator", Err: err}
			}
			if whole := text[at : len(text)-len(src.rest)]; len(whole) > len(raw) {
				if !wellQuoted(whole, sep) {
					return &Fault{Line: line, Problem: "a quotation mark opens a cell and does not close it; remove the mark or close the cell"}
				}
				line += strings.Count(whole, "\n") - 1
			}
			for _, f := range fields {
				s.starts = append(s.starts, uint32(len(text))+1+uint32(unquoted.Len()))
				unquoted.WriteString(f)
				unquoted.WriteByte(0)
			}
			s.starts, s.unquoted = append(s.starts, uint32(len(text))+1+uint32(unquoted.Len())), unquoted.String()
		}
		r.size = int32(len(s.starts) - first - 1)
		// A lone "" is how a file of one column writes a missing cell.
		if s.isBlank(r) && trim(raw) != `""` {
			s.starts = s.starts[:first]
		} else {
			s.rows = append(s.rows, r)
		}
	}
	return nil
}

// appendStarts appends the offsets of the cells of line, which lies at the given offset.
func appendStarts(starts []uint32, line string, sep byte, at int) []uint32 {
	for {
		starts = append(starts, uint32(at))
		i := strings.IndexByte(line, sep)
		if i < 0 {
			return append(starts, uint32(at+len(line)+1))
		}
		line, at = line[i+1:], at+i+1
	}
}

func tooManyCells() *Fault {
	return &Fault{Problem: fmt.Sprintf("the table is larger than the limit of %d cells", MaxCells)}
}

// wellQuoted tells a cell of several lines from rows that a stray quotation mark has swallowed.
func wellQuoted(record string, sep rune) bool {
	strict := newReader(strings.NewReader(record), sep)
	strict.LazyQuotes = false
	_, err := strict.Read()
	return err == nil
}
