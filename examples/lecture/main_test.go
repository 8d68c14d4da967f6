package main

import (
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestSigmoidsBeatTheBestLine(t *testing.T) {
	if testing.Short() {
		t.Skip("trains for about 120,000 updates")
	}
	var stdout strings.Builder
	out := t.TempDir()
	if err := run(t.Context(), &stdout, io.Discard, out); err != nil {
		t.Fatal(err)
	}
	var test []int
	for _, m := range regexp.MustCompile(`(?m)days? +\d+ +(\d+)$`).FindAllStringSubmatch(stdout.String(), -1) {
		mae, _ := strconv.Atoi(m[1])
		test = append(test, mae)
	}
	// The linear figures are those of an independent least-absolute-deviations fit.
	if len(test) != 5 || [4]int(test) != [4]int{1646, 439, 375, 355} || test[4] > 290 {
		t.Errorf("test errors %v, from:\n%s", test, &stdout)
	}
	if figures, _ := filepath.Glob(filepath.Join(out, "*.png")); len(figures) != 2 {
		t.Errorf("figures: %v", figures)
	}
}
