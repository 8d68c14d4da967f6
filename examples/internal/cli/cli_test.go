package cli

import (
	"errors"
	"flag"
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/x/sigmoidnet"
)

// column reads one column of a file with the given flags.
func column(t *testing.T, text, name string, flags ...string) ([]float64, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	p := New("test", "", io.Discard, io.Discard)
	file, err := p.Parse(append([]string{"data.csv"}, flags...))
	if err := errors.Join(err, os.WriteFile(file, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	table, err := p.ReadTable(file)
	if err != nil {
		return nil, err
	}
	series, err := table.Series(name)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(series.Values, math.IsNaN), nil
}

func TestErrorsNameTheFlagThatSettlesThem(t *testing.T) {
	for _, c := range []struct {
		text, name, flag, value string
		want                    []float64
	}{
		{"a;y\nx;1,234\nx;2,345\n", "y", "-decimal", "comma", []float64{1.234, 2.345}},
		{"day,y\n01/02/2024,1\n02/02/2024,2\n03/02/2024,3\n", "y", "-date-order", "dmy", []float64{1, 2, 3}},
		{"y\n1\n?0.2\n3\n?0.8\n5\n", "y", "-missing", "?*", []float64{1, 3, 5}},
		{"a,\xcf\xfa\xc1\xbf\nx,1\nx,2\n", "销量", "-encoding", "gbk", []float64{1, 2}},
		{"10,20\n1,5\n2,7\n", "20", "-header", "1", []float64{5, 7}},
	} {
		_, err := column(t, c.text, c.name)
		if err == nil {
			t.Errorf("%q needs no %s", c.text, c.flag)
		} else if s := Explain(err); !strings.Contains(s, c.flag) || strings.Contains(s, "CSVSettings") || strings.Contains(s, "sigmoidnet") {
			t.Errorf("%q is explained as: %s", c.text, s)
		}
		if got, err := column(t, c.text, c.name, c.flag, c.value); !slices.Equal(got, c.want) {
			t.Errorf("%s %s gave %v, %v", c.flag, c.value, got, err)
		}
	}
	if got, err := column(t, "a y\n1 5\n2 7\n", "y", "-separator", "space"); !slices.Equal(got, []float64{5, 7}) {
		t.Errorf("-separator space gave %v, %v", got, err)
	}

	seen := map[string]bool{}
	for _, f := range reflect.VisibleFields(reflect.TypeFor[sigmoidnet.CSVSettings]()) {
		s := advice(&sigmoidnet.CSVError{Setting: f.Name})
		if seen[s] {
			t.Errorf("the setting %s has no advice of its own", f.Name)
		}
		seen[s] = true
	}
}

func TestParseProtectsFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("data.csv", nil, 0o600), os.WriteFile("m.json", nil, 0o600), os.Link("data.csv", "link.csv")); err != nil {
		t.Skip(err)
	}
	for args, words := range map[string]string{
		"-out a.csv data.csv -load m.json": "",
		"data.csv -out ./data.csv":         "overwrite",
		"data.csv -out link.csv":           "overwrite",
		"-load m.json -out m.json":         "overwrite",
		"-out a.png -plot ./a.png":         "overwrite",
		"-out .":                           "folder",
		"-out nowhere/a.csv":               "no folder",
		"-plot a.jpg":                      ".svg",
		"a.csv b.csv":                      "one file",
		"data.csv -nonsense":               "-h",
		"-level 90%":                       "plain number",
		"-level 0.9":                       "percentage",
		"-effort 0":                        "-effort",
		"-decimal dot":                     "point or comma",
	} {
		p := New("test", "", io.Discard, io.Discard)
		p.InputFile("load", "")
		p.OutputFile("out", "")
		p.FigureFile()
		if _, err := p.Parse(strings.Fields(args)); (err == nil) != (words == "") || err != nil && !strings.Contains(err.Error(), words) {
			t.Errorf("%s gave %v, want %q", args, err, words)
		}
	}
}

func TestHelpAndNoProgressInAPipe(t *testing.T) {
	var stdout, stderr strings.Builder
	p := New("test", "Does a thing.", &stdout, &stderr)
	if _, err := p.Parse([]string{"a.csv", "-h"}); !errors.Is(err, flag.ErrHelp) || !strings.Contains(stdout.String(), "-date-order") {
		t.Errorf("-h gave %v and %s", err, &stdout)
	}
	show, erase := p.Progress("Working")
	show(0.5)
	if erase(); stderr.Len() > 0 {
		t.Errorf("progress wrote %q", &stderr)
	}
}

func TestTextStaysText(t *testing.T) {
	var out strings.Builder
	rows := [][]string{{"=1+1", "@a", "-2+3", " +cmd", "\t1"}, {"-5", "-1.5e-07", "-", "a,\"b\"", Number(math.NaN()), Number(-12345678.5)}}
	err := New("test", "", &out, io.Discard).WriteCSV("", slices.Values(rows))
	if want := "'=1+1,'@a,'-2+3,' +cmd,'\t1\n-5,-1.5e-07,-,\"a,\"\"b\"\"\",,-12345678.5\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v", &out, err)
	}
}

func TestNamesMayHoldCommas(t *testing.T) {
	table, err := sigmoidnet.ReadCSV(strings.NewReader("a;\"Paris, France\";b\n1;2;3\n4;5;6\n"), nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := Names(table, "a, paris, france,b"); !slices.Equal(got, []string{"a", "paris, france", "b"}) {
		t.Errorf("got %q", got)
	}
}
