package main

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

// sales is the truth: a trend, and 50 more on a day with an offer.
func sales(day int) (offer string, sold int) {
	if day*day%11 < 3 {
		return "yes", 150 + 2*day
	}
	return "no", 100 + 2*day
}

// writeSales writes a file, newest first, of the days from the first of March,
// and then of three more whose sales are yet to come.
func writeSales(t *testing.T, name string, days int) {
	text := "Shop report\n\nid;Date;销量;offer\n"
	for day := days + 2; day >= 0; day-- {
		offer, sold := sales(day)
		cell := strconv.Itoa(sold)
		if day >= days {
			cell = ""
		}
		text += fmt.Sprintf("%d;%s;%s;%s\n", days+2-day, time.Date(2024, 3, 1+day, 0, 0, 0, 0, time.UTC).Format("02/01/2006"), cell, offer)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func forecast(ctx context.Context, args string) (output string, err error) {
	var out strings.Builder
	err = run(ctx, strings.Fields(args), &out, &out)
	return out.String(), err
}

func wantOutput(t *testing.T, args string, phrases ...string) {
	t.Helper()
	out, err := forecast(t.Context(), args)
	if err != nil {
		t.Fatal(err)
	}
	for _, words := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(out), " "), words) {
			t.Errorf("no %q in:\n%s", words, out)
		}
	}
}

func TestFitSaveAndGoOn(t *testing.T) {
	t.Chdir(t.TempDir())
	writeSales(t, "april.csv", 61)
	writeSales(t, "may.csv", 76)
	wantOutput(t, "april.csv -inputs offer -save model.json -plot=", `Forecasting "销量"`, "the last season (7)", "2024-05-01 222", "2024-05-03 226")
	wantOutput(t, "april.csv -inputs offer -test 25 -lags 1-2,7", "Fitted 45 values", "Lags: 1–2, 7.", "the last 16 steps")

	wantOutput(t, "may.csv -load model.json -out next.csv -plot=", "Wrote the forecast")
	text, err := os.ReadFile("next.csv")
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(rows) != 4 || rows[1][0] != "2024-05-16" {
		t.Fatalf("next.csv has %q, %v", rows, err)
	}
	for h, row := range rows[1:] {
		_, want := sales(76 + h)
		if got, _ := strconv.ParseFloat(row[1], 64); math.Abs(got-float64(want)) > 0.01 {
			t.Errorf("%q, want %d", row, want)
		}
	}
}

func TestASavedModelKeepsItsDates(t *testing.T) {
	t.Chdir(t.TempDir())
	text := "shipped,ordered,units\n"
	for day := 20; day > 0; day-- {
		text += fmt.Sprintf("2024-07-%02d,2024-05-%02[1]d,%d\n", day, 100+5*day)
	}
	if err := os.WriteFile("a.csv", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for date, next := range map[string]string{"ordered": "2024-05-21 205", "none": "step 21 100"} {
		wantOutput(t, "a.csv -plot= -save model.json -date "+date, next)
		wantOutput(t, "a.csv -plot= -load model.json", next)
		wantOutput(t, "a.csv -plot= -load model.json -date shipped", "2024-07-21")
	}
}

func TestTheTargetIsAColumnOfMeasurements(t *testing.T) {
	t.Chdir(t.TempDir())
	text := "id,price,total,rate\n"
	for i := range 20 {
		text += fmt.Sprintf("%d,%d.5,%d,0.%d\n", 100+i, i*i%7, 50+i*i, i%9)
	}
	if err := os.WriteFile("a.csv", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	wantOutput(t, "a.csv -test 20", `Forecasting "price"`)
	wantOutput(t, "a.csv -test 20 -inputs Price", `Forecasting "total"`)
}

func TestWithNoFile(t *testing.T) {
	if testing.Short() {
		t.Skip("fits and draws")
	}
	t.Chdir(t.TempDir())
	wantOutput(t, "-lags 1,7 -sigmoids no", "Social Security", "2015-01-01", "2015-01-14")
	if _, err := os.Stat("out/forecast.png"); err != nil {
		t.Error(err)
	}
}

// On this test, gradient boosting has an error of 314 and a plain linear model 355.
func TestBirthsAreForecastWell(t *testing.T) {
	if testing.Short() {
		t.Skip("trains networks")
	}
	out, err := forecast(t.Context(), "-test 20 -season 0 -horizon 1 -effort 0.1")
	if err != nil {
		t.Fatal(err)
	}
	var mae float64
	_, row, _ := strings.Cut(out, "this forecaster")
	if _, err := fmt.Sscan(row, &mae); err != nil || mae > 280 {
		t.Errorf("want an error of at most 280:\n%s", out)
	}
}

func TestErrorsSayWhatToDo(t *testing.T) {
	t.Chdir(t.TempDir())
	writeSales(t, "a.csv", 30)
	if err := os.WriteFile("monthly.csv", []byte("date,销量\n2024-01,1\n2024-02,2\n2024-03,3\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantOutput(t, "a.csv -save model.json -plot=")
	for args, want := range map[string]string{
		"a.csv -target sold":             "销量",
		"a.csv -inputs offer -horizon 4": "not given for 2024-04-03",
		"a.csv -lags 0":                  "1,7,14",
		"a.csv -test 95":                 "-test has hidden",
		"a.csv -log maybe":               "yes or no",
		"a.csv -horizon 0":               "-horizon",
		"a.csv -out a.csv":               "overwrite",
		"a.csv -load model.json -lags 1": "-lags is for fitting",
		"monthly.csv":                    "too short",
		"monthly.csv -load a.csv":        "forecast -save",
		"monthly.csv -load model.json":   "every month",
		"-load model.json":               "name the CSV file",
	} {
		if _, err := forecast(t.Context(), args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v, want one with %q", args, err, want)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := forecast(ctx, "a.csv -save late.json")
	if _, saved := os.Stat("late.json"); !errors.Is(err, context.Canceled) || saved == nil {
		t.Errorf("an interrupted run gave %v, and its model %v", err, saved)
	}
}
