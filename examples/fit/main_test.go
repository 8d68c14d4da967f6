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

	"github.com/x/sigmoidnet/examples/internal/cli"
)

// setUp enters a folder with two files, in which 价格 = 3·area + 200 in Paris.
func setUp(t *testing.T) {
	t.Chdir(t.TempDir())
	text := "Sales in 2024\n\narea;city;价格\n"
	for i := range 30 {
		text += fmt.Sprintf("%d,5;%s;%d,5\n", 30+i, []string{"Lyon", "Paris"}[i%2], 91+3*i+200*(i%2))
	}
	err := errors.Join(os.WriteFile("sold.csv", []byte(text), 0o600),
		os.WriteFile("new.csv", []byte("note,City,Area\n=1+1,paris,40\nsmall,Rome,35\n"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
}

func fit(ctx context.Context, args string) (stdout, stderr string, err error) {
	var out, notes strings.Builder
	err = run(ctx, strings.Fields(args), &out, &notes)
	return out.String(), notes.String(), err
}

func TestFitSaveAndPredict(t *testing.T) {
	if testing.Short() {
		t.Skip("fits and draws")
	}
	setUp(t)
	direct, notes, err := fit(t.Context(), "sold.csv -effort 0.05 -predict new.csv -save model.json -onnx model.onnx")
	if err != nil {
		t.Fatal(err)
	}
	for _, words := range []string{`line 1: "Sales in 2024"`, "a linear model", `"Rome" is not`, "-font"} {
		if !strings.Contains(notes, words) {
			t.Errorf("no %q in:\n%s", words, notes)
		}
	}
	rows, err := csv.NewReader(strings.NewReader(direct)).ReadAll()
	if err != nil || len(rows) != 3 {
		t.Fatalf("%v in:\n%s", err, direct)
	}
	if price, _ := strconv.ParseFloat(rows[1][3], 64); math.Abs(price-320) > 1 || rows[1][0] != "'=1+1" || rows[2][3] != "" {
		t.Errorf("got %q", rows)
	}

	if _, _, err := fit(t.Context(), "-load model.json new.csv -out priced.csv"); err != nil {
		t.Fatal(err)
	}
	if later, _ := os.ReadFile("priced.csv"); string(later) != direct {
		t.Errorf("the saved model gave\n%s, want\n%s", later, direct)
	}
	for _, file := range []string{"out/fit.png", "model.onnx"} {
		if _, err := os.Stat(file); err != nil {
			t.Error(err)
		}
	}
}

func TestARangeClaimsNoMoreThanItsErrorsShow(t *testing.T) {
	setUp(t)
	if _, _, err := fit(t.Context(), "sold.csv -effort 0.01 -plot= -save model.json"); err != nil {
		t.Fatal(err)
	}
	for level, want := range map[string]string{"90": "low 90%", "99": "low 93.5%"} { // Of 30 errors, 29/31.
		if out, _, err := fit(t.Context(), "-load model.json new.csv -level "+level); err != nil || !strings.Contains(out, want) {
			t.Errorf("no %q, or %v, in:\n%s", want, err, out)
		}
	}
}

func TestAnInterruptedFitKeepsTheEarlierModel(t *testing.T) {
	setUp(t)
	if err := os.WriteFile("model.json", []byte("earlier"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, err := fit(ctx, "sold.csv -save model.json")
	if kept, _ := os.ReadFile("model.json"); !errors.Is(err, context.Canceled) || string(kept) != "earlier" {
		t.Errorf("got %v, and the file holds %q", err, kept)
	}
}

func TestACodeForMissingValuesIsPointedOut(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a.csv", []byte("x,y\n1,0\n-200,0\n3,0\n-200,51\n5,52\n-200,53\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel() // The notes come before the fit.
	for args, want := range map[string]bool{"a.csv": true, "a.csv -missing -200": false} {
		if _, notes, _ := fit(ctx, args); strings.Contains(notes, "add -missing -200") != want || !strings.Contains(notes, "Predicting") {
			t.Errorf("fit %s noted:\n%s", args, notes)
		}
	}
}

func TestMistakes(t *testing.T) {
	setUp(t)
	for args, words := range map[string]string{
		"":                                       "name a CSV file",
		"absent.csv":                             "cannot read absent.csv",
		".":                                      "folder",
		"sold.csv -target cost":                  `the columns are "area", "city"`,
		"sold.csv -target city":                  "not a number",
		"sold.csv -loss best":                    "mae or mse",
		"sold.csv -level 0.9":                    "percentage",
		"sold.csv -out a.csv":                    "-predict",
		"sold.csv -save sold.csv":                "overwrite",
		"sold.csv -target area -predict new.csv": `new.csv: no column is named "价格"`,
		"-load sold.csv new.csv":                 "fit -save",
		"-load sold.csv new.csv -target area":    "already fitted",
	} {
		if _, _, err := fit(t.Context(), args); err == nil || !strings.Contains(cli.Explain(err), words) {
			t.Errorf("fit %s gave %v, want %q", args, err, words)
		}
	}
}
