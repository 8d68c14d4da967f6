package sigmoidnet_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/x/sigmoidnet"
)

// BenchmarkReadCSV reads every number of a file, beside a bare loop that parses them and keeps nothing.
func BenchmarkReadCSV(b *testing.B) {
	for _, shape := range []struct {
		rows, columns int
		format        string
	}{{1e5, 8, "%.2f"}, {1e6, 8, "%.2f"}, {1e6, 8, "%.3f"}, {1e6, 8, "%g"}, {1e6, 8, `"%.2f"`}, {1e6, 2, "%.0f"}, {1e4, 200, "%.6e"}} {
		b.Run(fmt.Sprintf("%dx%d/%s", shape.rows, shape.columns, strings.NewReplacer("%", "", `"`, "'").Replace(shape.format)), func(b *testing.B) {
			rnd := rand.New(rand.NewPCG(1, 2))
			names := make([]string, shape.columns)
			for j := range names {
				names[j] = fmt.Sprint("x", j)
			}
			file := []byte(strings.Join(names, ",") + "\n")
			for range shape.rows {
				for range names {
					file = fmt.Appendf(file, shape.format+",", 1+998*rnd.Float64())
				}
				file[len(file)-1] = '\n'
			}
			b.Run("table", func(b *testing.B) {
				for b.Loop() {
					table, err := sigmoidnet.ReadCSV(bytes.NewReader(file), nil)
					for j := 0; j < len(names) && err == nil; j++ {
						_, err = table.Column(names[j])
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			})
			b.Run("bare", func(b *testing.B) {
				for b.Loop() {
					r := csv.NewReader(bytes.NewReader(file))
					r.ReuseRecord = true
					for cells, err := r.Read(); err == nil; cells, err = r.Read() {
						for _, cell := range cells {
							_, _ = strconv.ParseFloat(cell, 64)
						}
					}
				}
			})
		})
	}
}
