package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/x/sigmoidnet"
)

func (p *Program) csvFlags() {
	p.Func("separator", "the `character` between cells, or the word tab or space", func(s string) error {
		r := []rune(strings.NewReplacer("tab", "\t", `\t`, "\t", "space", " ").Replace(strings.ToLower(s)))
		if len(r) != 1 {
			return errors.New("give one character, or the word tab or space")
		}
		p.csv.Separator = r[0]
		return nil
	})
	p.Func("decimal", "the decimal `mark`: point or comma", choose(&p.csv.Decimal, "point or comma",
		map[string]rune{"point": '.', ".": '.', "comma": ',', ",": ','}))
	p.Func("date-order", "the `order` of day, month and year in dates: dmy, mdy or ymd", choose(&p.csv.DateOrder, "dmy, mdy or ymd",
		map[string]sigmoidnet.DateOrder{"dmy": sigmoidnet.DayFirst, "mdy": sigmoidnet.MonthFirst, "ymd": sigmoidnet.YearFirst}))
	p.IntVar(&p.csv.HeaderLine, "header", 0, "the number of the `line` that names the columns, or -1 if there is none")
	p.Func("missing", "a `mark` for a missing cell, such as -200; a final * matches any ending; may be repeated", func(s string) error {
		p.csv.Missing = append(p.csv.Missing, s)
		return nil
	})
	p.Func("encoding", "the `name` of the file's encoding if it is not UTF-8, such as gbk, big5 or windows-1252", func(s string) (err error) {
		if p.csv.Encoding, err = htmlindex.Get(s); err != nil {
			return errors.New("try a name such as gbk, big5, shift_jis, utf-16le or windows-1252")
		}
		return nil
	})
}

// choose returns the parser of a flag that takes one of a few words.
func choose[T any](dst *T, list string, choices map[string]T) func(string) error {
	return func(s string) error {
		v, ok := choices[strings.ToLower(s)]
		if !ok {
			return errors.New("give " + list)
		}
		*dst = v
		return nil
	}
}

// ReadTable reads a CSV file as the flags say, and lists the lines that it skipped.
func (p *Program) ReadTable(path string) (*sigmoidnet.Table, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a CSV file in it", path)
	}
	table, err := sigmoidnet.ReadCSV(f, &p.csv)
	if err != nil {
		return nil, InFile(path, err)
	}
	if skipped := table.Skipped(); len(skipped) > 0 {
		p.Notef("Skipped in %s, as neither header nor data:", path)
		p.NoteEach(len(skipped), func(i int) string { return fmt.Sprintf(`line %d: "%.70s"`, skipped[i].Line, skipped[i].Text) })
	}
	return table, nil
}

// Load reads a saved model. It refuses -effort and the named flags, which are for fitting.
func (p *Program) Load(path string, model json.Unmarshaler, fitting ...string) error {
	for _, name := range append(fitting, "effort") {
		if p.Given(name) {
			return fmt.Errorf("-%s is for fitting, but -load uses a model that is already fitted; drop one of them", name)
		}
	}
	err := sigmoidnet.Load(path, model)
	if errors.Is(err, sigmoidnet.ErrModelFile) {
		return fmt.Errorf("%w\n-load takes a file that %s -save wrote", err, p.Name())
	}
	return err
}

// ErrNoNumbers says that a table has no column that could be a target.
var ErrNoNumbers = errors.New("no column holds numbers; if its cells were not told apart, give -separator")

// OfKind returns the names of the table's columns of one kind.
func OfKind(table *sigmoidnet.Table, kind sigmoidnet.ColumnKind) (names []string) {
	for _, c := range table.Columns() {
		if c.Kind == kind {
			names = append(names, c.Name)
		}
	}
	return names
}

// Names splits a flag's list of column names at its commas, except those
// within the name of one of the table's columns.
func Names(table *sigmoidnet.Table, list string) (names []string) {
	if strings.TrimSpace(list) == "" {
		return nil
	}
	columns := table.Columns()
	for parts := strings.Split(list, ","); len(parts) > 0; {
		n := len(parts)
		name := func() string { return strings.TrimSpace(strings.Join(parts[:n], ",")) }
		for ; n > 1; n-- {
			whole := name()
			if slices.ContainsFunc(columns, func(c sigmoidnet.ColumnInfo) bool { return strings.EqualFold(c.Name, whole) }) {
				break
			}
		}
		names, parts = append(names, name()), parts[n:]
	}
	return names
}

// InFile says which file an error is about. It returns nil for nil.
func InFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}

// Explain words an error for someone who has flags to give, not Go to write.
func Explain(err error) string {
	text := strings.ReplaceAll(err.Error(), "sigmoidnet: ", "")
	var path *fs.PathError
	if errors.As(err, &path) {
		verb := "read"
		if path.Op == "write" {
			verb = "write"
		}
		text = strings.Replace(text, path.Error(), fmt.Sprintf("cannot %s %s: %v", verb, path.Path, path.Err), 1)
	}
	var csv *sigmoidnet.CSVError
	if errors.As(err, &csv) && csv.Setting != "" {
		text = strings.Replace(text, "; CSVSettings."+csv.Setting+" can settle this", "", 1) + "\n" + advice(csv)
	}
	return text
}

// advice names the flag that settles an error.
func advice(e *sigmoidnet.CSVError) string {
	switch e.Setting {
	case "Separator":
		return `Mend the file, or name the character between its cells, as in -separator ";" or -separator tab.`
	case "Decimal":
		return "Name the decimal mark with -decimal point or -decimal comma."
	case "DateOrder":
		return "Name the order of day, month and year with -date-order dmy, mdy or ymd."
	case "HeaderLine":
		return "Name the line that holds the columns' names, as in -header 3, or give -header -1 if there is none."
	case "Encoding":
		return "Save the file as CSV in UTF-8, or name its encoding, as in -encoding gbk or -encoding windows-1252."
	}
	// A mark before a number, as in ?0.2, is likely to stand before other numbers too.
	mark := e.Cell
	if i := strings.IndexAny(mark, "0123456789"); i > 0 && strings.Trim(mark[:i], "?<>~") == "" {
		mark = mark[:i] + "*"
	}
	return fmt.Sprintf("Mend the cell or, if it stands for a missing value, add -missing %.60q.", mark)
}
