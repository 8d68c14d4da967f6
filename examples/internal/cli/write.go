package cli

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"

	"github.com/x/sigmoidnet"
	"github.com/x/sigmoidnet/internal/atomicfile"
)

// InputFile defines a flag that names a file to read.
func (p *Program) InputFile(name, usage string) *string {
	p.inputs = append(p.inputs, name)
	return p.String(name, "", usage)
}

// OutputFile defines a flag that names a file to write.
func (p *Program) OutputFile(name, usage string) *string {
	p.outputs = append(p.outputs, name)
	return p.String(name, "", usage)
}

// FigureFile defines the flag -plot, which names the figure. It is
// out/NAME.png unless the user says otherwise.
func (p *Program) FigureFile() *string {
	p.outputs = append(p.outputs, "plot")
	return p.String("plot", p.defaultFigure(), "the `file` for the figure: .png, .svg or .pdf, or \"\" for none")
}

func (p *Program) defaultFigure() string { return filepath.Join("out", p.Name()+".png") }

// checkFiles finds what is wrong with the files' names before the work is done.
func (p *Program) checkFiles(data string) error {
	taken := []string{data}
	for _, name := range p.inputs {
		path := p.Lookup(name).Value.String()
		if _, err := os.Stat(path); path != "" && err != nil {
			return err
		}
		taken = append(taken, path)
	}
	for _, name := range p.outputs {
		path := p.Lookup(name).Value.String()
		if path == "" {
			continue
		}
		if slices.ContainsFunc(taken, func(other string) bool { return other != "" && sameFile(path, other) }) {
			return fmt.Errorf("-%s would overwrite %s, which this run also reads or writes; choose another name", name, path)
		}
		if name == "plot" && !slices.Contains([]string{".png", ".svg", ".pdf"}, strings.ToLower(filepath.Ext(path))) {
			return fmt.Errorf("-plot %s: the name must end in .png, .svg or .pdf", path)
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("-%s %s: that is a folder; name a file in it", name, path)
		}
		if _, err := os.Stat(filepath.Dir(path)); errors.Is(err, fs.ErrNotExist) && path != p.defaultFigure() {
			return fmt.Errorf("-%s %s: there is no folder %s", name, path, filepath.Dir(path))
		}
		taken = append(taken, path)
	}
	return nil
}

// sameFile sees through links, and works for files that are yet to be written.
func sameFile(a, b string) bool {
	same := func(a, b string) bool {
		infoA, errA := os.Stat(a)
		infoB, errB := os.Stat(b)
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	return same(a, b) || filepath.Base(a) == filepath.Base(b) && same(filepath.Dir(a), filepath.Dir(b))
}

// SavePlot saves the plots that draw returns, unless path is empty. If the fonts
// cannot show their labels, it says so and calls draw again with named false,
// for labels that hold none of the user's words.
func (p *Program) SavePlot(path string, draw func(named bool) ([]*plot.Plot, error)) error {
	if path == "" {
		return nil
	}
	if path == p.defaultFigure() {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return fmt.Errorf("the figure needs another place, which -plot gives: %w", &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)})
		}
	}
	save := func(named bool) error {
		plots, err := draw(named)
		if err != nil {
			return err
		}
		if *p.font != "" {
			font, err := os.ReadFile(*p.font)
			if err != nil {
				return err
			}
			if err := sigmoidnet.AddFont(font, plots...); err != nil {
				return InFile(*p.font, err)
			}
		}
		return sigmoidnet.SavePlot(path, nil, plots...)
	}
	err := save(true)
	if errors.Is(err, sigmoidnet.ErrNoGlyph) {
		p.Notef("The figure leaves out the columns' names, which its font cannot draw. To show them, give -font a file\n" +
			`that can, such as NotoSansCJK-Regular.ttc or C:\Windows\Fonts\msyh.ttc for Chinese.`)
		err = save(false)
	}
	return p.Wrote("the figure", path, err)
}

// Wrote tells the user where something went, unless saving it gave err, which it returns.
func (p *Program) Wrote(what, path string, err error) error {
	if err == nil {
		p.Notef("Wrote %s to %s", what, path)
	}
	return err
}

// Save saves a model, unless path is empty.
func (p *Program) Save(path string, model json.Marshaler) error {
	if path == "" {
		return nil
	}
	return p.Wrote("the model", path, sigmoidnet.Save(path, model))
}

// RangeNames returns the headings for the ends of a range.
func RangeNames(percent float64) (low, high string) {
	return fmt.Sprintf("low %g%%", percent), fmt.Sprintf("high %g%%", percent)
}

// WriteFile writes a file whole or not at all.
func WriteFile(path string, write func(io.Writer) error) error { return atomicfile.Write(path, write) }

// WriteCSV writes rows to a file, whole or not at all, or to Stdout if path is
// empty. A cell that a spreadsheet would run as a formula gets an apostrophe
// before it. Each row may reuse the slice of the last.
func (p *Program) WriteCSV(path string, rows iter.Seq[[]string]) error {
	write := func(w io.Writer) error {
		out := csv.NewWriter(w)
		var cells []string
		for row := range rows {
			cells = cells[:0]
			for _, cell := range row {
				cells = append(cells, inert(cell))
			}
			if err := out.Write(cells); err != nil {
				return err
			}
		}
		out.Flush()
		return out.Error()
	}
	if path == "" {
		return write(p.Stdout)
	}
	return WriteFile(path, write)
}

var signedNumber = regexp.MustCompile(`^[-+][0-9.,]*([0-9][eE][-+]?[0-9]+)?%?$`)

func inert(cell string) string {
	s := strings.TrimLeft(cell, " ")
	if s != "" && strings.IndexByte("=+-@\t\r\n", s[0]) >= 0 && !signedNumber.MatchString(s) {
		return "'" + cell
	}
	return cell
}

// Number writes v for a CSV cell, with all its digits. NaN is an empty cell.
func Number(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return ""
	case size < 1e-6 || size >= 1e21:
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}
