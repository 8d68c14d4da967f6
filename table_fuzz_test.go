package sigmoidnet_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/x/sigmoidnet"
)

func FuzzReadCSV(f *testing.F) {
	for _, test := range csvLayouts {
		f.Add(test.text, int8(0))
	}
	f.Add("d;Time;y\n31/01/24;18.00.00;(1.234,5 €)\n31/01/24;7 PM;NA\n", int8(1))
	f.Add("d,y\n2021年1月5日 下午3:00,1\nJan-21,2\n2021-W05,3\n2021-01-05T01:00+01:00,4\n", int8(-1))
	f.Add("year,month,day,y\n2020,1,31,1\n2020,Feb,29,2\n", int8(0))
	f.Fuzz(func(t *testing.T, text string, header int8) {
		table, err := sigmoidnet.ReadCSV(strings.NewReader(text), &sigmoidnet.CSVSettings{HeaderLine: int(header % 3)})
		if err != nil {
			return
		}
		columns := table.Columns()
		for _, c := range columns[:min(len(columns), 8)] {
			y, err := table.Column(c.Name)
			if err != nil {
				continue
			}
			if len(y) != table.Len() || slices.ContainsFunc(y, func(v float64) bool { return math.IsInf(v, 0) }) {
				t.Fatalf("column %q of %d rows is %v", c.Name, table.Len(), y)
			}
			if d, err := table.Dataset(c.Name); err == nil {
				x, _, err := table.X(d.Inputs)
				if err != nil {
					t.Fatal(err)
				}
				for k, row := range d.Rows {
					if !slices.Equal(d.X.RawRowView(k), x.RawRowView(row)) {
						t.Fatalf("row %d is %v, and then %v", row, d.X.RawRowView(k), x.RawRowView(row))
					}
				}
			}
			if s, err := table.Series(c.Name); err == nil {
				dates := s.Dates(0, 2)
				if len(s.Rows) > 20*table.Len()+1001 || dates != nil && !dates[1].After(dates[0]) {
					t.Fatalf("%d rows give %d steps from %v", table.Len(), len(s.Rows), dates)
				}
			}
		}
	})
}
