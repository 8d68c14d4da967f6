package sigmoidnet_test

import (
	"image/color"
	"math"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/x/sigmoidnet/internal/figure"
)

// mustPlot returns a function that takes what a Plot function returns.
func mustPlot(t testing.TB) func(*plot.Plot, error) *plot.Plot {
	return func(p *plot.Plot, err error) *plot.Plot {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
}

// inked is what a plot draws in one colour, read back in the units of the data.
type inked struct {
	lines, fills []plotter.XYs // within the axes
	legend       int           // strokes to the right of them
}

func inkOf(t *testing.T, p *plot.Plot, ink color.Color) (got inked) {
	t.Helper()
	var rec recorder.Canvas
	page := draw.NewCanvas(&rec, 6*vg.Inch, 4*vg.Inch)
	p.Draw(page)
	area := p.DataCanvas(page)
	read := func(path vg.Path) (xys plotter.XYs, outside int) {
		for _, c := range path {
			if c.Type == vg.CloseComp {
				continue
			}
			if c.Pos.X > area.Max.X+3 {
				outside++
			}
			xys = append(xys, plotter.XY{
				X: p.X.Min + (p.X.Max-p.X.Min)*float64((c.Pos.X-area.Min.X)/area.Size().X),
				Y: p.Y.Min + (p.Y.Max-p.Y.Min)*float64((c.Pos.Y-area.Min.Y)/area.Size().Y),
			})
		}
		return xys, outside
	}
	var current color.Color
	for _, action := range rec.Actions {
		switch a := action.(type) {
		case *recorder.SetColor:
			current = a.Color
		case *recorder.Stroke:
			if current != ink {
				continue
			}
			if xys, outside := read(a.Path); outside == len(xys) && page.Contains(a.Path[0].Pos) {
				got.legend++
			} else {
				got.lines = append(got.lines, xys)
			}
		case *recorder.Fill:
			if current != ink {
				continue
			}
			if xys, outside := read(a.Path); outside == 0 {
				got.fills = append(got.fills, xys)
			}
		}
	}
	return got
}

// checkInk checks that p draws f from lo to hi, to a thousandth of its height, at and between its vertices.
func checkInk(t *testing.T, p *plot.Plot, ink color.Color, lo, hi float64, f func(float64) float64) {
	t.Helper()
	first, last := math.Inf(1), math.Inf(-1)
	for _, line := range inkOf(t, p, ink).lines {
		for i, b := range line {
			a := line[max(i-1, 0)]
			first, last = min(first, b.X), max(last, b.X)
			for _, pt := range []plotter.XY{b, {X: (a.X + b.X) / 2, Y: (a.Y + b.Y) / 2}} {
				if !(math.Abs(pt.Y-f(pt.X)) <= 1e-3*(p.Y.Max-p.Y.Min)) {
					t.Fatalf("drew %g at %g, want %g", pt.Y, pt.X, f(pt.X))
				}
			}
		}
	}
	if !(math.Abs(first-lo)+math.Abs(last-hi) < 1e-6*(hi-lo)) {
		t.Errorf("drew from %g to %g, want %g to %g", first, last, lo, hi)
	}
}

// dotsOf returns the centres of the dots in a colour.
func dotsOf(t *testing.T, p *plot.Plot, ink color.Color) (centres plotter.XYs) {
	for _, dot := range inkOf(t, p, figure.Tint(ink, 0.75)).fills {
		centres = append(centres, plotter.XY{X: dot[1].X, Y: dot[0].Y})
	}
	return centres
}

func sameXY(a, b plotter.XY) bool { return math.Hypot(a.X-b.X, a.Y-b.Y) < 1e-5 }
