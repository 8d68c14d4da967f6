package sigmoidnet_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/x/sigmoidnet"
)

func BenchmarkFitPiecewise(b *testing.B) {
	for _, size := range []struct{ n, segments int }{{100, 4}, {5000, 8}, {100_000, 10}, {1_000_000, 10}} {
		xs, ys := noisyCurvePoints(1, zigzagCurve(b, size.segments).Predict, 10, size.n, 0.3)
		for i, c := range []sigmoidnet.Criterion{sigmoidnet.MSE{}, sigmoidnet.MAE{}} {
			for _, k := range []int{size.segments, 0} {
				b.Run(fmt.Sprintf("%s/n=%d/segments=%d", []string{"MSE", "MAE"}[i], size.n, k), func(b *testing.B) {
					for b.Loop() {
						fitCurve(b, xs, ys, k, c)
					}
				})
			}
		}
	}
}

var curveFile = flag.String("points", "", "a CSV `file` whose first columns are x and y, for BenchmarkFitPiecewiseFile")

func BenchmarkFitPiecewiseFile(b *testing.B) {
	if *curveFile == "" {
		b.Skip("needs -points")
	}
	file, err := os.ReadFile(*curveFile)
	if err != nil {
		b.Fatal(err)
	}
	table, err := sigmoidnet.ReadCSV(bytes.NewReader(file), nil)
	if err != nil {
		b.Fatal(err)
	}
	var columns [2][]float64
	for i := range columns {
		if columns[i], err = table.Column(table.Columns()[i].Name); err != nil {
			b.Fatal(err)
		}
	}
	for _, k := range []int{4, 6, 8} {
		b.Run(fmt.Sprint("segments=", k), func(b *testing.B) {
			var p *sigmoidnet.PiecewiseLinear
			for b.Loop() {
				p = fitCurve(b, columns[0], columns[1], k, sigmoidnet.MSE{})
			}
			b.Logf("sum of squares %.3f", curveCost(p.Predict, columns[0], columns[1], sigmoidnet.MSE{}))
		})
	}
}
