package sigmoidnet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/x/sigmoidnet"
)

// datedFile has a row for each of the dates, which | parts, and y = 1, 2, 3, ….
func datedFile(dates string) string {
	text := "date;y\n"
	for i, d := range strings.Split(dates, "|") {
		text += fmt.Sprintf("%s;%d\n", d, i+1)
	}
	return text
}

// summariseSeries gives the step, the values and the next date.
func summariseSeries(s *sigmoidnet.Series) string {
	next := s.Dates(len(s.Values), len(s.Values)+1)[0].Format(time.RFC3339)
	return fmt.Sprint(s.Step, " ", s.Values, " ", strings.TrimSuffix(next, "T00:00:00Z"))
}

// The time package writes dates in shuffled order with gaps, and Series must undo it.
func TestSeriesDateSpellings(t *testing.T) {
	rnd := rand.New(rand.NewPCG(3, 4))
	for step, layouts := range map[time.Duration][]string{
		24 * time.Hour: {
			"2006-01-02", "2006/1/2", "2006.01.02", "20060102", "02/01/2006", "1/2/2006", "02.01.2006", "2-1-2006", "1/2/06", "02.01.06",
			"2 Jan 2006", "02-Jan-06", "Jan 2, 2006", "Monday, January 2, 2006", "02Jan2006", "2006年1月2日", "2006年01月02日 星期一",
			"2006년 1월 2일", "2006. 1. 2.", time.DateTime,
		},
		90 * time.Minute: {
			time.DateTime, time.RFC3339, time.RFC1123, time.RFC1123Z, "2006-01-02T15:04:05.000", "1/2/2006 3:04 PM", "02.01.2006 15.04",
			"2006年1月2日 15时04分", "2006年1月2日15:04",
		},
	} {
		for _, layout := range layouts {
			start := time.Date(1975+rnd.IntN(60), time.Month(1+rnd.IntN(12)), 27, 0, 0, 0, 0, time.UTC)
			text := "date;y\n"
			for _, i := range rnd.Perm(40) {
				if i%9 != 4 {
					text += fmt.Sprintf("%s;%d\n", start.Add(time.Duration(i)*step).Format(layout), i)
				}
			}
			s, err := readTable(t, text, nil).Series("y")
			if err != nil || len(s.Values) != 40 {
				t.Errorf("%s: got %v, %v", layout, s, err)
				continue
			}
			for i, date := range s.Dates(0, 40) {
				if v := s.Values[i]; !date.Equal(start.Add(time.Duration(i)*step)) || math.IsNaN(v) != (i%9 == 4) || i%9 != 4 && v != float64(i) {
					t.Errorf("%s: step %d is %v on %v", layout, i, v, date)
					break
				}
			}
		}
	}
}

func TestSeriesSteps(t *testing.T) {
	for dates, want := range map[string]string{
		"2024-03-01|2024-02-29|2024-02-27":            "day [3 NaN 2 1] 2024-03-02",
		"2024-01-01|2024-01-08|2024-01-16|2024-01-22": "week [1 2 3 4] 2024-01-29",
		"2024-01-20|2024-02-17|2024-03-16":            "4 weeks [1 2 3] 2024-04-13",
		"2023-11|2023-12|2024-02":                     "month [1 2 NaN 3] 2024-03-01",
		"2023-11-30|2023-12-31|2024-01-31":            "month [1 2 3] 2024-02-29",
		"Nov-49|Dec-49":                               "month [1 2] 1950-01-01",
		"2023年11月|2023年12月":                           "month [1 2] 2024-01-01",
		"202311|202312":                               "month [1 2] 2024-01-01",
		"2023 Q3|Q4 2023|2024年第1季度":                   "quarter [1 2 3] 2024-04-01",
		"2023-06-30|2023-09-30":                       "quarter [1 2] 2023-12-31",
		"1900|1901|1903":                              "year [1 2 NaN 3] 1904-01-01",
		"01/01/1990|01/01/2000":                       "10 years [1 2] 2010-01-01",
		"2020-W52|2020-W53":                           "week [1 2] 2021-01-04",
		"45292|45293":                                 "day [1 2] 2024-01-03",
		"1704067200|1704070800":                       "hour [1 2] 2024-01-01T02:00:00Z",
		"2024-01-01 07:12|2024-01-02 21:40":           "day [1 2] 2024-01-03",
		"2024/1/1 上午11:00|2024/1/1 下午12:00":           "hour [1 2] 2024-01-01T13:00:00Z",

		// The clocks change.
		"2024-03-10 00:00-05:00|2024-03-11 00:00-04:00":                        "day [1 2] 2024-03-12",
		"2024-10-27T01:00+02:00|2024-10-27T02:00+02:00|2024-10-27T02:00+01:00": "hour [1 2 3] 2024-10-27T03:00:00+01:00",

		"1/1/2024|1/2/2024|1/3/2024|1/4/2024|1/5/2024|1/8/2024|1/9/2024|1/10/2024|1/11/2024|1/12/2024|1/16/2024|1/19/2024": "" +
			"working day [1 2 3 4 5 6 7 8 9 10 NaN 11 NaN NaN 12] 2024-01-22",
	} {
		if s, err := readTable(t, datedFile(dates), nil).Series("y"); err != nil {
			t.Errorf("%s: %v", dates, err)
		} else if got := summariseSeries(s); got != want {
			t.Errorf("%s: got %s, want %s", dates, got, want)
		}
	}
}

func TestSeriesDateColumns(t *testing.T) {
	for _, test := range []struct {
		text    string
		columns []string
		want    string
	}{
		{"Date;Time;y\n30/03/2004;23.00.00;1\n31/03/2004;00.00.00;2\n31/03/2004;01.00.00;3\n", nil, "[Date Time] hour [1 2 3] 2004-03-31T02:00:00Z"},
		{"d,y,Hour\n2024-01-01,1,23\n2024-01-01,2,24\n", []string{"", ""}, "[d Hour] hour [1 2] 2024-01-02T01:00:00Z"},
		{"d,y,slot\n2024-01-01,1,6\n2024-01-01,2,12\n", []string{"d", "slot"}, "[d slot] 6 hours [1 2] 2024-01-01T18:00:00Z"},
		{"year,month,day,y\n2024,2,29,1\n2024,3,1,2\n", nil, "[year month day] day [1 2] 2024-03-02"},
		{"Year,Month,y\n2024,Jan,1\n2023,Dec,2\n", nil, "[Year Month] month [2 1] 2024-02-01"},
		{"a,b,y\n2024-01-01,2020-01-02,1\n2024-01-02,2020-01-01,2\n", []string{"B"}, "[b] day [2 1] 2020-01-03"},
		{"Day,y\n45293,1\n45292,2\n", nil, "[Day] day [2 1] 2024-01-03"},
		{"open time,y\n1704153600000,1\n1704067200000,2\n", nil, "[open time] day [2 1] 2024-01-03"},
	} {
		if s, err := readTable(t, test.text, nil).Series("y", test.columns...); err != nil {
			t.Errorf("%q: %v", test.text, err)
		} else if got := fmt.Sprint(s.DateColumns, " ", summariseSeries(s)); got != test.want {
			t.Errorf("%q: got %s, want %s", test.text, got, test.want)
		}
	}
	for text, column := range map[string]string{"x,y\n9,\n8,1\n7,2\n": "", datedFile("2024-01-01|2024-01-01"): sigmoidnet.FileOrder} {
		s, err := readTable(t, text, nil).Series("y", column)
		if err != nil || !slices.Equal(s.Values, []float64{1, 2}) || s.Dates(0, 1) != nil || s.Step.String() != "row" {
			t.Errorf("%q: got %v, %v", text, s, err)
		}
	}
}

func TestSeriesErrors(t *testing.T) {
	for _, test := range []struct {
		dates          string
		line           int
		setting, words string
	}{
		{"2024-01-01|2024-01-02|2024-01-01", 4, "", `"2024-01-01" is also on line 2`},
		{"2021-01-01|2201-01-02|2021-01-03|2021-01-04", 3, "", `"2201-01-02"`},
		{"2021-01-01|2021-01-02|1021-01-03|2021-01-04", 4, "", `"1021-01-03"`},
		{"2021-01-01 00:00:00|2021-01-01 00:00:01|9021-01-01 00:00:02", 4, "", "mistyped"},
		{"2021-01|2021-02|2201-03", 4, "", "mistyped"},
		{"2023-12-29|2024-01-08|2024-01-15|2024-01-22", 2, "", "off the usual step (week)"},
		{"2024-01-01||2024-01-03", 3, "", "no date"},
		{"2024-02-28|2024-02-30|2024-03-01", 3, "Missing", "not a date"},
		{"01/01/2024|01/02/2024|01/03/2024", 3, "DateOrder", "day or the month"},
		{"13/01/2024|14/01/2024|01/15/2024", 4, "DateOrder", "day first"},
		{"24/01/13|24/01/14|24/01/15", 2, "DateOrder", "year first or last"},
	} {
		_, err := readTable(t, datedFile(test.dates), nil).Series("y")
		wantCSVError(t, err, test.line, test.setting, test.words)
	}
	_, err := readTable(t, "date,hours,y\n2024-01-01,8,1\n2024-01-02,7,1\n2024-01-02,8,1\n2024-01-03,8,1\n", nil).Series("y")
	wantCSVError(t, err, 4, "", `"2024-01-02" is also`)

	for order, want := range map[sigmoidnet.DateOrder]string{
		sigmoidnet.DayFirst: "day [1 2] 2003-02-03", sigmoidnet.MonthFirst: "month [1 2] 2003-03-02", sigmoidnet.YearFirst: "year [1 2] 2003-02-03",
	} {
		s, err := readTable(t, datedFile("01/02/03|02/02/03"), &sigmoidnet.CSVSettings{DateOrder: order}).Series("y")
		if err != nil || summariseSeries(s) != want {
			t.Errorf("order %d: got %v, %v; want %s", order, s, err, want)
		}
	}
}

func TestSeriesX(t *testing.T) {
	s, err := readTable(t, `date,y,price,sale
2024-01-06,,6,no
2024-01-05,,5,huge
2024-01-04,40,4,yes
2024-01-02,20,2,no
2024-01-01,,1,no
`, nil).Series("y")
	if err != nil {
		t.Fatal(err)
	}
	in, err := s.Inputs("price", "sale")
	if err != nil {
		t.Fatal(err)
	}
	x, unusable, err := s.X(in)
	if err != nil || len(unusable) != 1 || unusable[0].Cell != "huge" {
		t.Fatal(unusable, err)
	}
	const want = "[20 NaN 40] [3 -1 2 1 0] [price sale=no sale=yes] [2 1 0 NaN NaN NaN 4 0 1 5 NaN NaN 6 1 0]"
	if got := fmt.Sprint(s.Values, s.Rows, in.Names(), x.RawMatrix().Data); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	_, err = s.Inputs("y")
	wantCSVError(t, err, 0, "", "twice")
	_, _, err = new(sigmoidnet.Series).X(in)
	wantCSVError(t, err, 0, "", "table")
}

// BenchmarkSeries reads a file of hourly values into a series.
func BenchmarkSeries(b *testing.B) {
	for _, rows := range []int{1e5, 1e6} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			file := []byte("date,y\n")
			for i := range rows {
				file = fmt.Appendf(time.Unix(int64(i)*3600, 0).UTC().AppendFormat(file, time.DateTime), ",%d\n", i%977)
			}
			for text := string(file); b.Loop(); {
				if _, err := readTable(b, text, nil).Series("y"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
