package sigmoidnet_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/x/sigmoidnet"
)

func readTable(t testing.TB, text string, s *sigmoidnet.CSVSettings) *sigmoidnet.Table {
	t.Helper()
	table, err := sigmoidnet.ReadCSV(strings.NewReader(text), s)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return table
}

// readColumn returns column y of text, as printed.
func readColumn(text string, s *sigmoidnet.CSVSettings) (string, error) {
	table, err := sigmoidnet.ReadCSV(strings.NewReader(text), s)
	if err != nil {
		return "", err
	}
	y, err := table.Column("y")
	return fmt.Sprint(y), err
}

func wantCSVError(t *testing.T, err error, line int, setting, words string) {
	t.Helper()
	var e *sigmoidnet.CSVError
	if !errors.As(err, &e) || e.Line != line || e.Setting != setting ||
		!strings.HasPrefix(err.Error(), "sigmoidnet: ") || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %v; want line %d, setting %q and the words %q", err, line, setting, words)
	}
}

// csvLayouts all hold a column y of 1.5, 20 and 3.
var csvLayouts = []struct{ name, text, skipped string }{
	{"plain", "x,y\n1,1.5\n2,20\n4,3\n", "[]"},
	{"semicolons", "x;y\r\n1;1,5\r\n2;20\r\n4;3", "[]"},
	{"tabs", "x\t Y \n\t1.5\n2\t20\n4\t3\n", "[]"},
	{"bars", "x|y\r1|1.5\r2|20\r4|3\r", "[]"},
	{"quotes", "\ufeff\"x, km\", \"y\"\n\"a, \"\"b\"\"\nc\", \"1,5\"\n5\" pipe, 20\nd, 3\n", "[]"},
	{"blank rows", "\n\nx,y,,\n\n1,1.5,,\n,,,\n  \n2,20,,\n4,3,,\n,,,\n", "[]"},
	{"doubled line ends", "x,y\r\r\n1,1.5\r\r\n2,20\r\r\n4,3\r\r\n", "[]"},
	{"short rows", "x,y,note\n1,1.5\n2,20,late\n4,3\n", "[]"},
	{"trailing separators", "x,y\n1,1.5,\n2,20,\n4,3,\n", "[]"},
	{"index column", ",y,b,c\n0,1.5,2,3\n1,20,2,3\n2,3,1,1\n", "[]"},
	{"years as names", "y,2019,2020\n1.5,7,7\n20,8,9\n3,1,1\n", "[]"},
	{"unquoted note", "y,note\n1.5,cold, wet\n20,dry\n3,dry\n", "[]"},
	{"one column", "y\n1.5\n\n20\n3\n", "[]"},
	{"one column of commas", "y\n1,5\n20\n3,0\n", "[]"},
	{"one column and a title", "Sales\n\ny,\n1.5,\n20,\n3,\n", "[1]"},
	{"title", "Sales, by day; 2024\nx,y\n1,1.5\n2,20\n4,3\n", "[1]"},
	{"title with commas", "Rain, wind, sun\nx;y\n1;1,5\n2;20,0\n4;3,0\n\nRain, wind, sun\n", "[1 7]"},
	{"details", "Station,12\nExported,2024-01-01\nSource,Roof\ndate,y\n2024-01-01,1.5\n2024-01-02,20\n2024-01-03,3\n", "[1 2 3]"},
	{"details above words", "Year:,2024\ncity,y\nRome,1.5\nOslo,20\nBern,3\n", "[1]"},
	{"a table above", "lat,lon,height\n52.5,13.4,38\n\ntime,y\n2024-01-01,1.5\n2024-01-02,20\n2024-01-03,3\n", "[1 2]"},
	{"groups", "In,,Out\nw,x,y\n1,1,1.5\n2,2,20\n4,4,3\n", "[1]"},
	{"units", "x,y\ns,m/s\n1,1.5\n2,20\n4,3\n", "[2]"},
	{"descriptions", "w,x,y\nwidth,length,load\n1,1,1.5\n2,2,20\n4,4,3\n", "[2]"},
	{"rule", "x,y\n--,--\n1,1.5\n2,20\n4,3\n", "[2]"},
	{"fence", "```csv\nx,y\n1,1.5\n2,20\n4,3\n```\n", "[1 6]"},
	{"total and mean", "x,y\n1,1.5\n2,20\n4,3\nGrand Total:,24.5\nAverage,8.17\n", "[5 6]"},
	{"total first", "city,y\nTotal,24.5\nRome,1.5\nOslo,20\nBern,3\n", "[2]"},
	{"total of words", "city,y\nRome,1.5\nOslo,20\nBern,3\n合计,24.5\n", "[5]"},
	{"unlabelled total", "date,y\n2024-01-01,1.5\n2024-01-02,20\n2024-01-03,3\n,24.5\n", "[5]"},
	{"subtotal", "x,y\n1,1.5\n2,20\nJan total,21.5\n4,3\n", "[4]"},
	{"Total as a category", "sex,y\nTotal,1.5\nMale,20\nTotal,3\n", "[]"},
	{"joined files", "x,y\n1,1.5\n# part two\nx,y\n2,20\n4,3\n", "[3 4]"},
	{"footers", "city,y\nRome,1.5\nOslo,20\nBern,3\n\nNotes,\nSource: the census, 2020 edition\n", "[6 7]"},
	{"a title that starts with a year", "2024 sales\nx,y\n1,1.5\n2,20\n4,3\n(3 rows)\n", "[1 6]"},
	{"details that pass for data", "Year,2024\n\ncity,y\nRome,1.5\nOslo,20\nBern,3\n", "[1]"},
	{"extremes", "x,y\n1,1.5\n2,20\n4,3\nMin,1.5\nMax,20\n", "[5 6]"},
	{"row count", "x,y\n1,1.5\n2,20\n4,3\nRows:,3\n", "[5]"},
}

func TestReadCSVLayouts(t *testing.T) {
	for _, test := range csvLayouts {
		t.Run(test.name, func(t *testing.T) {
			if got, err := readColumn(test.text, nil); got != "[1.5 20 3]" {
				t.Errorf("got %s, %v", got, err)
			}
			var lines []int
			for _, s := range readTable(t, test.text, nil).Skipped() {
				lines = append(lines, s.Line)
			}
			if fmt.Sprint(lines) != test.skipped {
				t.Errorf("skipped lines %v, want %s", lines, test.skipped)
			}
		})
	}
}

func TestReadCSVNames(t *testing.T) {
	for _, test := range []struct {
		text   string
		header int
		want   string
	}{
		{"1,5\n2,7\n", 0, "2 [{column 1 number 0} {column 2 number 0}]"},
		{"1,5;2,5\n2,7;3,1\n", 0, "2 [{column 1 number 0} {column 2 number 0}]"},
		{"1,5\n2\n3,25\n", 0, "3 [{column 1 number 0}]"},
		{"My data\n2024-01-01,?\n2024-01-02,7\n", 0, "2 [{column 1 date 0} {column 2 number 1}]"},
		{"Rome,5\nOslo,7\nRome,1\n", 0, "3 [{column 1 category 0} {column 2 number 0}]"},
		{"a,a,,b,\n1,2,3,,\n", 0, "1 [{a (column 1) number 0} {a (column 2) number 0} {column 3 number 0} {b empty 1}]"},
		{"name,town\nAl,Rome\nBo,Rome\n", 0, "2 [{name text 0} {town category 0}]"},
		{"at,seat,date,y\n18.00.00,1A,20240105,x\n19.00.00,2B,20240106,2\n7:30 PM,3C,20240107,3\n", 0,
			"3 [{at time 0} {seat text 0} {date date 0} {y number 0}]"},
		{"note\n5,10\n1,2\n", 2, "1 [{5 number 0} {10 number 0}]"},
		{"a,1\nb,2\n", -1, "2 [{column 1 text 0} {column 2 number 0}]"},
	} {
		s := &sigmoidnet.CSVSettings{HeaderLine: test.header}
		if test.header > 0 {
			s.Separator = ','
		}
		table := readTable(t, test.text, s)
		if got := fmt.Sprint(table.Len(), table.Columns()); got != test.want {
			t.Errorf("%q: got %s, want %s", test.text, got, test.want)
		}
	}
	table := readTable(t, "Temp,temp,Caf\u00e9  noir\n\n1,2,3\n", nil)
	for name, want := range map[string]float64{"Temp": 1, "temp": 2, " CAFE\u0301 NOIR ": 3} {
		if got, err := table.Column(name); err != nil || got[0] != want || table.Line(0) != 3 {
			t.Errorf("%q: got %v, %v", name, got, err)
		}
	}
	_, err := table.Column("TEMP")
	wantCSVError(t, err, 0, "", `"Temp", "temp", "Café noir"`)
}

func TestReadCSVNumbers(t *testing.T) {
	for cells, want := range map[string]string{
		"1.234|2.500":                            "[1.234 2.5]",
		"1.234|2,5":                              "[1234 2.5]",
		"1,234|2.5":                              "[1234 2.5]",
		"1,234|0,125":                            "[1.234 0.125]",
		"1.234|1.000.000":                        "[1234 1e+06]",
		"1\u00a0061,091|415,223":                 "[1061.091 415.223]",
		"1'234.5|1,23,456":                       "[1234.5 123456]",
		"1e3|-2.5E-1|+.5|7.":                     "[1000 -0.25 0.5 7]",
		"−5|(6)|7-|１２":                           "[-5 -6 -7 12]",
		"$1,200.50|-$3|($4)|5":                   "[1200.5 -3 -4 5]",
		"12,5 %|0|3 %":                           "[12.5 0 3]",
		"12 kg|3kg":                              "[12 3]",
		"1|NA|null|#N/A|?|--|…|.|nan||2":         "[1 NaN NaN NaN NaN NaN NaN NaN NaN NaN 2]",
		"9007199254740993.0|9007199254740993.01": "[9.007199254740992e+15 9.007199254740994e+15]", // a tie, and just above it
		"0.1234567890123456789|1,234.567":        "[0.12345678901234568 1234.567]",
	} {
		if got, err := readColumn("x;y\n1;"+strings.ReplaceAll(cells, "|", "\n1;"), nil); got != want {
			t.Errorf("%s: got %s, %v; want %s", cells, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"x;y\n0,5;1.234\n":         "[1234]",
		"x;y\n0,5;1,234\n":         "[1.234]",
		"x\ty\n1.000.000\t1.234\n": "[1234]",
		"x;y\n0.5;1,234\n":         "[1234]",
		"x,y\n1,\"1,234\"\n":       "[1234]",
		"y\n1\n\"\"\n2\n":          "[1 NaN 2]",
		"x,y\n1,2\n3,4\n,6":        "[2 4 6]",
	} {
		if got, err := readColumn(text, nil); got != want {
			t.Errorf("%q: got %s, %v; want %s", text, got, err, want)
		}
	}
}

// Whatever strconv writes, it and ReadCSV read as the same bits.
func TestReadCSVMatchesParseFloat(t *testing.T) {
	rnd := rand.New(rand.NewPCG(1, 2))
	var want []float64
	var b strings.Builder
	for range 3000 {
		s := strconv.FormatFloat(rnd.NormFloat64()*math.Pow10(rnd.IntN(44)-16), "feg"[rnd.IntN(3)], rnd.IntN(21)-1, 64)
		v, _ := strconv.ParseFloat(s, 64)
		want = append(want, v)
		b.WriteString("1;" + s + "\n")
	}
	for _, mark := range []string{".", ","} {
		got, err := readTable(t, "x;y\n"+strings.ReplaceAll(b.String(), ".", mark), nil).Column("y")
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("with the mark %q the values differ: %v", mark, err)
		}
	}
}

// Whatever encoding/csv writes comes back, on the right lines.
func TestReadCSVMatchesWriter(t *testing.T) {
	rnd := rand.New(rand.NewPCG(5, 6))
	for _, sep := range ",;\t" {
		var b strings.Builder
		w := csv.NewWriter(&b)
		w.Comma, w.UseCRLF = sep, sep == ';'
		records := [][]string{{"n", "note", "y"}}
		for i := range 100 {
			pieces := []string{"", "", "b", ",", ";", "\t", `"`, "\n", " ", "é"}
			records = append(records, []string{strconv.Itoa(i), "a" + pieces[rnd.IntN(10)] + pieces[rnd.IntN(10)] + "z", "1"})
		}
		if err := w.WriteAll(records); err != nil {
			t.Fatal(err)
		}
		table := readTable(t, b.String(), nil)
		notes, err := table.Text("note")
		if err != nil || len(notes) != 100 {
			t.Fatalf("got %d notes, %v", len(notes), err)
		}
		line := 2
		for i, note := range notes {
			if note != records[i+1][1] || table.Line(i) != line {
				t.Fatalf("got %q on line %d, want %q on line %d", note, table.Line(i), records[i+1][1], line)
			}
			line += 1 + strings.Count(note, "\n")
		}
	}
}

func TestReadCSVErrors(t *testing.T) {
	type settings = sigmoidnet.CSVSettings
	for _, test := range []struct {
		text           string
		line           int
		setting, words string
		settle         settings
		want           string
	}{
		{"x,y\n1,?0.2\n2,3\n3,?1\n4,5\n", 2, "Missing", `"?0.2"`, settings{Missing: []string{"?*"}}, "[NaN 3 NaN 5]"},
		{"x,y\nRome,lots\nOslo,3\nBern,4\n", 2, "Missing", `"lots"`, settings{Missing: []string{"Lots"}}, "[NaN 3 4]"},
		{"y\n1\n2\nabc\n", 4, "Missing", `"abc"`, settings{Missing: []string{"abc"}}, "[1 2 NaN]"},
		{"y,x\n1,5\n2,5\nabc,7\n", 4, "Missing", `"abc"`, settings{}, ""},
		{"x;y\n1;-200,0\n2;inf\n3;1\n", 3, "Missing", `"inf"`, settings{Missing: []string{"-200", "inf"}}, "[NaN NaN 1]"},
		{"x;y\n1;1,234\n2;987\n", 2, "Decimal", "thousands comma", settings{Decimal: '.'}, "[1234 987]"},
		{"x;y\n1;987\n2;1.250\n", 3, "Decimal", "thousands point", settings{Decimal: ','}, "[987 1250]"},
		{"y;x\n5;1\n6;1\n7;1\n8;1\n9;1\n1.234;1\n", 7, "Decimal", "thousands point", settings{Decimal: ','}, "[5 6 7 8 9 1234]"},
		{"y;x\n5;1\n6;1\n7;1\n8;1\n9;1\n1,230;0,5\n", 7, "Decimal", "thousands comma", settings{Decimal: '.'}, "[5 6 7 8 9 1230]"},
		{"x;y\n31.01.2024;9.083\n", 2, "Decimal", "thousands point", settings{Decimal: '.'}, "[9.083]"},
		{"x;y\n1;1.5\n2;2,5\n3;3.5\n", 3, "Missing", "decimal point", settings{}, ""},
		{"x,y\n1,1\n2,12k\n3,3\n", 3, "Missing", `"12k"`, settings{}, ""},
		{"x,y\n1,1\n2,0x10\n3,1e999\n4,1_0\n5,1.0000000000000_1\n", 3, "Missing", "4 such cells", settings{}, ""},
		{"x,y\n1,1\n2,1,234\n3,3\n", 3, "Separator", "3 cells", settings{}, ""},
		{"y,x\n1,a\n2,\"b\n3,c\n4,d\n", 3, "", "quotation mark", settings{}, ""},
		{"x y\n1  2\n3 4\n", 0, "", `"x y"`, settings{Separator: ' '}, "[2 4]"},
		{"y,1\nb,2\nc,3\n", 0, "HeaderLine", "no header", settings{HeaderLine: 1, Missing: []string{"b", "c"}}, "[NaN NaN]"},
		{"\n \n", 0, "", "empty", settings{}, ""},
		{"x,y\n", 0, "", "no rows", settings{}, ""},
		{"PK\x03\x04....", 0, "", "workbook", settings{}, ""},
		{"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x03", 0, "Encoding", "not text", settings{}, ""},
		{"y\x00\n\x001\x00", 0, "Encoding", "UTF-16", settings{Encoding: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}, "[1]"},
	} {
		_, err := readColumn(test.text, nil)
		wantCSVError(t, err, test.line, test.setting, test.words)
		if got, err := readColumn(test.text, &test.settle); test.want != "" && got != test.want {
			t.Errorf("%q with %+v: got %s, %v; want %s", test.text, test.settle, got, err, test.want)
		}
	}
	for setting, s := range map[string]settings{"Separator": {Separator: '"'}, "Decimal": {Decimal: ';'}, "DateOrder": {DateOrder: 9}} {
		_, err := readColumn("y\n1\n", &s)
		wantCSVError(t, err, 0, setting, "")
	}
	_, err := readColumn("y\n1\n", &settings{HeaderLine: 7})
	wantCSVError(t, err, 7, "HeaderLine", "no header")
	if got, err := readColumn("x,when,y\noops,01/02/2024,1\n2,02/02/2024,2\n3,never,3\n", nil); got != "[1 2 3]" {
		t.Errorf("unused columns: got %s, %v", got, err)
	}
}

// The last cell of a long column still decides for the first.
func TestReadCSVLongColumn(t *testing.T) {
	text := "x;y\n" + strings.Repeat("1;1.234\n", 5000)
	y, err := readTable(t, text+"1;2,5\n", nil).Column("y")
	if err != nil || !slices.Equal(y, append(slices.Repeat([]float64{1234}, 5000), 2.5)) {
		t.Errorf("the decimal comma went unseen: %v", err)
	}
	for _, cell := range []string{"lots", "5 kg"} {
		_, err := readColumn(text+"1;"+cell+"\n1;7\n", nil)
		wantCSVError(t, err, 5002, "Missing", cell)
	}
}

type hugeReader struct{ io.Reader }

func (hugeReader) Len() int { return 1<<30 + 1 }

func TestReadCSVReaders(t *testing.T) {
	for words, r := range map[string]io.Reader{"is nil": nil, "nil": (*bytes.Buffer)(nil), "1 GiB": hugeReader{}} {
		_, err := sigmoidnet.ReadCSV(r, nil)
		wantCSVError(t, err, 0, "", words)
	}
	if _, err := sigmoidnet.ReadCSV(iotest.ErrReader(io.ErrClosedPipe), nil); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want the reader's error", err)
	}
	stream := iotest.HalfReader(strings.NewReader("y\n" + strings.Repeat("123456789\n", 1000)))
	if table, err := sigmoidnet.ReadCSV(stream, nil); err != nil || table.Len() != 1000 {
		t.Errorf("a stream of unknown size: %v", err)
	}
	for _, table := range []*sigmoidnet.Table{nil, {}} {
		if _, err := table.Dataset("y"); err == nil {
			t.Error("a table that was never read has a column")
		}
	}
}

func TestReadCSVEncodings(t *testing.T) {
	for text, enc := range map[string]encoding.Encoding{
		"性别;y\n男;1234,5\n女;2\n男;3\n":                simplifiedchinese.GBK,
		"Größe;y\né;1\u00a0234,5\nè;2 €\né;€3\n":    charmap.Windows1252,
		"Größe\ty\r\né\t1234.5\r\nè\t2\r\né\t3\r\n": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		saved, err := enc.NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range []*sigmoidnet.CSVSettings{nil, {Encoding: enc}} {
			d, err := readTable(t, saved, s).Dataset("y")
			if err != nil {
				t.Fatal(err)
			}
			if fmt.Sprint(d.Y) != "[1234.5 2 3]" || len(d.Inputs.Names()) != 2 || s != nil && !strings.HasPrefix(text, d.Inputs[0].Name) {
				t.Errorf("%q: got %v from %v", text, d.Y, d.Inputs)
			}
		}
	}
}

func TestTableConcurrentUse(t *testing.T) {
	table := readTable(t, "date;x;y\n2024-01-01;0,5;1.234\n2024-01-02;1;2.345\n", nil)
	var wg sync.WaitGroup
	for range 4 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			if d, err := table.Dataset("y"); err != nil || d.Y[0] != 1234 {
				t.Errorf("got %v, %v", d, err)
			} else {
				d.Y[0] = 0
			}
		}()
	}
	wg.Wait()
}
