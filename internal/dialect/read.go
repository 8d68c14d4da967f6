// Package dialect finds the table in a CSV file as people save it, and reads
// the numbers, dates and words in its cells. encoding/csv cuts it into cells.
package dialect

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"unsafe"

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

// grid holds the cells of a file, without their padding. A [][]string would
// take four times the room for each, and keep the garbage collector busy.
type grid struct {
	text   string   // the cells, each followed by a newline
	starts []uint32 // the offset of each, and of one more
}

// record is a line of the file: size cells of the grid, from first on.
type record struct{ first, size, line int32 }

func (g *grid) cell(r record, j int) string {
	if j >= int(r.size) {
		return ""
	}
	k := int(r.first) + j
	return g.text[g.starts[k] : g.starts[k+1]-1]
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
		o.Separator = separator(string(text[:min(len(text), 1<<18)]))
	}
	s := newSheet(o)
	if fault := s.split(text); fault != nil {
		return nil, fault
	}
	return s, s.findTable()
}

// decode returns the text of r, with lines that end in \n or \r\n.
func decode(r io.Reader, enc encoding.Encoding) ([]byte, *Fault) {
	if enc == nil {
		enc = encoding.Nop // bytes that are not UTF-8 stay distinct
	}
	text, fault := readAll(transform.NewReader(bufio.NewReaderSize(r, 1<<16), unicode.BOMOverride(enc.NewDecoder())), sizeOf(r))
	switch head := string(text[:min(len(text), 64)]); {
	case fault != nil:
		return nil, fault
	case strings.HasPrefix(head, "PK\x03\x04"), strings.HasPrefix(head, "\xd0\xcf\x11\xe0"), strings.HasPrefix(head, "\x1f\x8b"):
		return nil, &Fault{Problem: "the file is a workbook or an archive; save the table as CSV"}
	case strings.Count(head, "\x00") > len(head)/8:
		return nil, &Fault{Problem: "the file is not text, or is UTF-16 with no byte-order mark", Setting: "Encoding"}
	}
	if n := bytes.Count(text, []byte("\r")); n > 0 && n > bytes.Count(text, []byte("\r\n")) {
		text = []byte(strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(string(text)))
	}
	return text, nil
}

// readAll reads r, which is expected to hold size bytes. What lies beyond comes
// in pieces, since one growing buffer would be copied many times.
func readAll(r io.Reader, size int64) ([]byte, *Fault) {
	var pieces [][]byte
	for n, total := size+1, int64(0); max(size, total) <= MaxBytes; n = min(2*n+4096, 1<<24) {
		piece := bytes.NewBuffer(make([]byte, 0, n+bytes.MinRead))
		read, err := piece.ReadFrom(io.LimitReader(r, n))
		switch pieces, total = append(pieces, piece.Bytes()), total+read; {
		case err != nil:
			return nil, &Fault{Problem: "reading the file: " + err.Error(), Err: err}
		case read == n || total > MaxBytes:
		case len(pieces) == 1:
			return pieces[0], nil
		default:
			return bytes.Join(pieces, nil), nil
		}
	}
	return nil, &Fault{Problem: "the file is larger than the limit of 1 GiB"}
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

func newReader(text []byte, sep rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.ReuseRecord = sep, -1, true, true
	// This is slow, and matters only if a space hides a quotation mark or parts the cells.
	r.TrimLeadingSpace = sep == ' ' || sep != '\t' && bytes.Contains(text, []byte(` "`))
	return r
}

// split turns text into the grid, and makes a row of each record that is not blank.
func (s *Sheet) split(text []byte) *Fault {
	sep := s.opt.Separator
	lines := bytes.Count(text, []byte("\n")) + 1
	cells := lines + bytes.Count(text, []byte(string(sep)))
	if cells > MaxCells {
		return tooManyCells()
	}
	// Cells take no more room than their record did, so they overwrite what has been read.
	all, starts, rows := text[:0], make([]uint32, 1, cells+1), make([]record, 0, lines)
	for reader := newReader(text, sep); ; {
		from := reader.InputOffset()
		fields, err := reader.Read()
		if err == io.EOF {
			s.grid, s.rows = grid{unsafe.String(unsafe.SliceData(all), len(all)), starts}, rows
			return nil
		} else if err != nil { // With lazy quotes there is no other cause.
			return &Fault{Problem: fmt.Sprintf("%q cannot separate cells", sep), Setting: "Separator", Err: err}
		}
		line, _ := reader.FieldPos(0)
		raw := bytes.TrimSpace(text[from:reader.InputOffset()])
		if bytes.IndexByte(raw, '\n') >= 0 && !wellQuoted(raw, sep) {
			return &Fault{Line: line, Problem: "a quotation mark opens a cell and does not close it; remove the mark or close the cell"}
		}
		// A lone "" is how a file of one column writes a missing cell.
		if !slices.ContainsFunc(fields, func(f string) bool { return trim(f) != "" }) && string(raw) != `""` {
			continue
		}
		rows = append(rows, record{int32(len(starts) - 1), int32(len(fields)), int32(line)})
		for _, f := range fields {
			all = append(append(all, trim(f)...), '\n')
			starts = append(starts, uint32(len(all)))
		}
	}
}

func tooManyCells() *Fault {
	return &Fault{Problem: fmt.Sprintf("the table is larger than the limit of %d cells", MaxCells)}
}

// wellQuoted tells a cell of several lines from rows that a stray quotation mark has swallowed.
func wellQuoted(record []byte, sep rune) bool {
	strict := newReader(record, sep)
	strict.LazyQuotes = false
	_, err := strict.Read()
	return err == nil
}
