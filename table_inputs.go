package sigmoidnet

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet/internal/dialect"
)

// maxCategories is the most indicator columns that one column of words may become.
const maxCategories = 1000

// Input is a column of a table that a model reads.
type Input struct {
	Name string `json:"name"`

	// Categories is empty for a column of numbers, which is one column of x.
	// Otherwise x has a column for each, with 1 in its rows and 0 elsewhere.
	// Categories match whatever their case and padding.
	Categories []string `json:"categories,omitempty"`
}

// Inputs describes how the columns of a table become the columns of x.
type Inputs []Input

// Names returns a name for each column of x, such as "price" or "city=Paris".
func (in Inputs) Names() []string {
	var names []string
	for _, input := range in {
		if len(input.Categories) == 0 {
			names = append(names, input.Name)
		}
		for _, c := range input.Categories {
			names = append(names, input.Name+"="+c)
		}
	}
	return names
}

// Dataset is the complete rows of a table, ready for fitting.
type Dataset struct {
	X       *mat.Dense
	Y       []float64
	Target  string // the name of Y's column, as the file spells it
	Inputs  Inputs // the columns of X
	Rows    []int  // the table's row for each row of X
	LeftOut int    // the number of rows left out for a missing cell
}

// Dataset returns x and y for predicting the target column from the named
// inputs, leaving out the rows in which any of them is missing.
//
// With no inputs named it takes every other column of numbers or categories,
// except row numbers and columns that are missing in most of the target's rows.
func (t *Table) Dataset(target string, inputs ...string) (*Dataset, error) {
	yj, err := t.find(target)
	if err != nil {
		return nil, err
	}
	y, err := t.numbers(yj)
	if err != nil {
		return nil, err
	}
	d := &Dataset{Target: t.sheet.Columns[yj].Name}
	for i, v := range y {
		if !math.IsNaN(v) {
			d.Rows = append(d.Rows, i)
		}
	}
	if len(d.Rows) == 0 {
		return nil, &CSVError{Column: d.Target, Problem: "every cell is missing"}
	}
	if len(inputs) == 0 {
		if inputs = t.defaultInputs(yj, len(d.Rows)); len(inputs) == 0 {
			return nil, csvErrorf("no other column holds numbers or categories from which to predict %q", d.Target)
		}
	}
	sources, err := t.sources(inputs, yj)
	if err != nil {
		return nil, err
	}
	for _, s := range sources {
		if d.Rows = slices.DeleteFunc(d.Rows, s.lacks); len(d.Rows) == 0 {
			return nil, &CSVError{Column: s.column.Name, Problem: "no row is left once those that lack this column are left out"}
		}
	}
	for k, i := range d.Rows {
		y[k] = y[i]
	}
	d.Y, d.LeftOut = y[:len(d.Rows)], t.Len()-len(d.Rows)
	d.Inputs = describeSources(sources, d.Rows)
	if d.X, err = encodeSources(sources, d.Inputs, d.Rows); err != nil {
		return nil, err
	}
	return d, nil
}

// X returns the columns that in describes, for every row of the table, which
// is usually a second file. A row with a missing cell or an unknown category
// holds NaN there, so that its prediction is NaN, and has an entry in unusable
// that says why.
func (t *Table) X(in Inputs) (x *mat.Dense, unusable []*CSVError, err error) {
	if t == nil {
		return nil, nil, csvErrorf("the table is nil")
	}
	return t.encode(in, t.allRows())
}

// encode is X for the given rows, in which -1 stands for none.
func (t *Table) encode(in Inputs, rows []int) (x *mat.Dense, unusable []*CSVError, err error) {
	if len(in) == 0 {
		return nil, nil, csvErrorf("there are no inputs")
	}
	sources := make([]tableSource, len(in))
	for k, input := range in {
		j, err := t.find(input.Name)
		if err != nil {
			return nil, nil, err
		}
		if sources[k], err = t.source(j, len(input.Categories) > 0, t.Len()); err != nil {
			return nil, nil, err
		}
	}
	if x, err = encodeSources(sources, in, rows); err != nil {
		return nil, nil, err
	}
	for at, i := range rows {
		if i < 0 {
			continue
		}
		row := x.RawRowView(at)
		for k, s := range sources {
			if math.IsNaN(row[0]) {
				fault := s.column.Fault(i, "", "is not one of the known categories")
				if s.lacks(i) {
					fault.Problem = "the cell is missing"
				}
				unusable = append(unusable, (*CSVError)(fault))
				break
			}
			row = row[max(len(in[k].Categories), 1):]
		}
	}
	return x, unusable, nil
}

func (t *Table) allRows() []int {
	rows := make([]int, t.Len())
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// defaultInputs names the columns that are fit to predict column target, which has known values.
func (t *Table) defaultInputs(target, known int) (names []string) {
	var counters []string
	for j, c := range t.Columns() {
		column := t.sheet.Columns[j]
		switch {
		case j == target, c.Kind != NumberColumn && c.Kind != CategoryColumn, 2*(t.Len()-c.Missing) < known:
		case c.Kind == NumberColumn && (column.Unnamed && j == 0 || dialect.Key(c.Name) == "unnamed: 0" ||
			dialect.Among(dialect.Key(c.Name), " id # row rownames 序号 编号 ")):
			counters = append(counters, c.Name)
		default:
			names = append(names, c.Name)
		}
	}
	if len(names) == 0 {
		return counters
	}
	return names
}

// tableSource is a column read as an input: either numbers, or words by their codes.
type tableSource struct {
	column  *dialect.Column
	numbers []float64
	codes   []int32
	words   []string
}

func (s tableSource) lacks(row int) bool {
	if s.numbers != nil {
		return math.IsNaN(s.numbers[row])
	}
	return s.codes[row] < 0
}

// source reads column j as numbers, or as at most limit different words.
func (t *Table) source(j int, words bool, limit int) (s tableSource, err error) {
	s.column = t.sheet.Columns[j]
	if !words {
		s.numbers, err = t.numbers(j)
		return s, err
	}
	var fault *dialect.Fault
	if s.codes, s.words, fault = s.column.Words(limit); fault != nil {
		return s, (*CSVError)(fault)
	}
	if len(s.words) > limit {
		return s, &CSVError{Column: s.column.Name, Problem: fmt.Sprintf("there are more than %d different words, too many for categories", limit)}
	}
	return s, nil
}

// sources reads the named inputs for predicting column target.
func (t *Table) sources(names []string, target int) ([]tableSource, error) {
	sources := make([]tableSource, len(names))
	used := map[int]bool{target: true}
	for k, name := range names {
		j, err := t.find(name)
		if err != nil {
			return nil, err
		}
		if used[j] {
			return nil, &CSVError{Column: name, Problem: "it is named twice among the target and the inputs"}
		}
		used[j] = true
		// Most columns are numbers, and need no survey.
		if sources[k], err = t.source(j, false, 0); err == nil {
			continue
		}
		switch kind := t.info[j]().Kind; kind {
		case NumberColumn:
		case DateColumn:
			err = &CSVError{Column: name, Problem: "dates cannot be an input"}
		default:
			sources[k], err = t.source(j, true, maxCategories)
		}
		if err != nil {
			return nil, err
		}
	}
	return sources, nil
}

// describeSources lists the categories that occur in the given rows, in alphabetical order.
func describeSources(sources []tableSource, rows []int) Inputs {
	in := make(Inputs, len(sources))
	for k, s := range sources {
		in[k].Name = s.column.Name
		if s.numbers != nil {
			continue
		}
		seen := make([]bool, len(s.words))
		for _, i := range rows {
			if i >= 0 && !s.lacks(i) && !seen[s.codes[i]] {
				seen[s.codes[i]] = true
				in[k].Categories = append(in[k].Categories, s.words[s.codes[i]])
			}
		}
		slices.SortFunc(in[k].Categories, func(a, b string) int { return strings.Compare(dialect.Key(a), dialect.Key(b)) })
	}
	return in
}

// encodeSources returns x for the given rows. What is missing or unknown is NaN, as is all of a row -1.
func encodeSources(sources []tableSource, in Inputs, rows []int) (*mat.Dense, error) {
	width := len(in.Names())
	if width > dialect.MaxCells/len(rows) {
		return nil, csvErrorf("%d rows of %d inputs are more than the limit of %d cells", len(rows), width, dialect.MaxCells)
	}
	places := make([][]int, len(sources)) // for each word, 1 + its index among the categories, or 0
	for k, s := range sources {
		index := map[string]int{}
		for c, category := range in[k].Categories {
			index[dialect.Key(category)] = c + 1
		}
		for _, w := range s.words {
			places[k] = append(places[k], index[dialect.Key(w)])
		}
	}
	data := make([]float64, len(rows)*width)
	rest := data
	for _, i := range rows {
		for k := range sources {
			s, n := &sources[k], max(len(in[k].Categories), 1)
			switch {
			case i >= 0 && s.numbers != nil:
				rest[0] = s.numbers[i]
			case i >= 0 && s.codes[i] >= 0 && places[k][s.codes[i]] > 0:
				rest[places[k][s.codes[i]]-1] = 1
			default:
				for c := range n {
					rest[c] = math.NaN()
				}
			}
			rest = rest[n:]
		}
	}
	return mat.NewDense(len(rows), width, data), nil
}
