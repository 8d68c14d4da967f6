package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// The training rows lie on a line and the test rows 3 above it, so the RMSE is 3
// only if the test rows are scored and not learned from.
func TestMeasureSplits(t *testing.T) {
	path, table := filepath.Join(t.TempDir(), "line"), "x,y\n4.5,12\n9.5,22\n"
	for x := range 20 {
		table += fmt.Sprintf("%d,%d\n", x, 2*x)
	}
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(path+".csv", table)
	write(path+".splits", "0 1\n1 0\n")
	row, err := measureSplits(path, options{effort: 0.001})
	if err != nil {
		t.Fatal(err)
	}
	if rmse, _ := strconv.ParseFloat(strings.Fields(row)[0], 64); rmse != 3 {
		t.Errorf("got the row %q, want an RMSE of 3", row)
	}

	write(path+".splits", "0 22\n")
	if _, err := measureSplits(path, options{}); err == nil || !strings.Contains(err.Error(), `"22"`) {
		t.Errorf("got the error %v, want one that names row 22", err)
	}
}
