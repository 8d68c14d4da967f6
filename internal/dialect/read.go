// Package dialect finds the table in a CSV file as people save it, and reads
// the numbers, dates and words in its cells. encoding/csv splits the fields.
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

// grid holds the non-blank records of a file in arrays free of pointers,
// which cost the garbage collector nothing.
type grid struct {
	text  string   // the trimmed cells, end to end
	cells []uint32 // cell k is text[cells[k]:cells[k+1]]
}

// record is a line of the file: size cells of the grid, from first on.
type record struct{ first, size, line int32 }

func (g *grid) cell(r record, j int) string {
	if j >= int(r.size) {
		return ""
	}
	k := int(r.first) + j
	return g.text[g.cells[k]:g.cells[k+1]]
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
	var b strings.Builder
	b.Grow(int(size))
	_, err := io.Copy(&b, io.LimitReader(transform.NewReader(r, unicode.BOMOverride(enc.NewDecoder())), MaxBytes+1))
	text := b.String()
	switch {
	case err != nil:
		return "", &Fault{Problem: "reading the file: " + err.Error(), Err: err}
	case len(text) > MaxBytes:
		return "", tooLarge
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

func newReader(text string, sep rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord = sep, -1
	r.LazyQuotes, r.ReuseRecord = true, true
	// Needed only to see a quote that follows a space, and slow.
	r.TrimLeadingSpace = sep == ' ' || sep != '\t' && strings.Contains(text, `"`) && strings.Contains(text, ` "`)
	return r
}

// split fills the grid, and makes a row of each record that is not blank.
func (s *Sheet) split(text string) *Fault {
	lines := strings.Count(text, "\n") + 1
	cells := lines + strings.Count(text, string(s.opt.Separator))
	if cells > MaxCells {
		return tooManyCells()
	}
	var b strings.Builder
	b.Grow(len(text))
	ends, rows := make([]uint32, 1, cells+1), make([]record, 0, lines)
	r := newReader(text, s.opt.Separator)
	for {
		from := r.InputOffset()
		fields, err := r.Read()
		if err == io.EOF {
			s.grid, s.rows = grid{b.String(), ends}, rows
			return nil
		}
		if err != nil {
			return &Fault{Problem: fmt.Sprintf("%q cannot separate cells", s.opt.Separator), Setting: "Separator", Err: err}
		}
		line, _ := r.FieldPos(0)
		raw := text[from:r.InputOffset()]
		if runsOn(raw, s.opt.Separator) {
			return &Fault{Line: line, Problem: "a quotation mark opens a cell and does not close it; remove the mark or close the cell"}
		}
		first, size := len(ends)-1, b.Len()
		for _, f := range fields {
			b.WriteString(trim(f))
			ends = append(ends, uint32(b.Len()))
		}
		// A lone "" is how a file of one column writes a missing cell.
		if b.Len() == size && strings.TrimSpace(raw) != `""` {
			ends = ends[:first+1]
			continue
		}
		rows = append(rows, record{int32(first), int32(len(fields)), int32(line)})
	}
}

func tooManyCells() *Fault {
	return &Fault{Problem: fmt.Sprintf("the table is larger than the limit of %d cells", MaxCells)}
}

// runsOn reports whether a stray quotation mark has joined several lines
// into the one record raw, which would lose rows.
func runsOn(raw string, sep rune) bool {
	if !strings.Contains(raw, `"`) || !strings.Contains(strings.TrimSpace(raw), "\n") {
		return false
	}
	strict := newReader(raw, sep)
	strict.LazyQuotes = false
	_, err := strict.Read()
	return err != nil
}

// separator returns the separator that leaves the most of the opening lines
// inside numbers and dates.
func separator(text string) rune {
	var lines []string
	for line := range strings.Lines(text[:min(len(text), 1<<18)]) {
		if lines = append(lines, line); len(lines) == sampleRows {
			break
		}
	}
	head := strings.Join(lines, "")
	best, most := ',', 0
	for _, sep := range "\t;,|" {
		if !strings.ContainsRune(head, sep) {
			continue
		}
		score, r := 0, newReader(head, sep)
		for fields, err := r.Read(); err == nil; fields, err = r.Read() {
			if len(fields) == 1 {
				continue
			}
			score++
			for _, f := range fields {
				if f = trim(f); classify(f).isValue() {
					score += len(f)
				}
			}
		}
		if score > most {
			best, most = sep, score
		}
	}
	if best == ',' && oneColumn(lines) {
		return ';'
	}
	return best
}

// oneColumn reports whether the commas in lines lie inside the numbers of a
// single column: its header has none or, with no header, some number has none.
func oneColumn(lines []string) bool {
	header, numbers, commas, others := "", 0, 0, 0
	for _, line := range lines {
		line = trim(line)
		switch c := classify(line); {
		case c == numeric:
			numbers++
			commas += min(strings.Count(line, ","), 1)
		case numbers == 0:
			header = line
		case c != blank:
			others++
		}
	}
	if commas == 0 || others > numbers/4 || strings.Contains(header, ",") {
		return false
	}
	return commas < numbers || header != "" && !isRemark(header)
}
