package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Points draws a dot for each point or, where there are too many to tell
// apart, shades small squares by how many they hold.
type Points struct {
	XY
	Color color.Color
}

// maxDots is the most points that are drawn one by one.
const maxDots = 4000

// Plot implements plot.Plotter.
func (s Points) Plot(c draw.Canvas, p *plot.Plot) {
	at := locate(c, p)
	if len(s.X) > maxDots {
		s.shade(c, at)
		return
	}
	radius := vg.Length(min(2.2, 6.5/math.Pow(float64(len(s.X)), 0.25)))
	c.SetColor(Tint(s.Color, 0.75))
	for i, x := range s.X {
		if pt, ok := at(x, s.Y[i]); ok && c.Contains(pt) {
			c.Fill(disc(nil, pt, radius))
		}
	}
}

// shade draws the density of the points in a few tints on a logarithmic scale.
// The palest is dark enough for a lone outlier to show.
func (s Points) shade(c draw.Canvas, at func(x, y float64) (vg.Point, bool)) {
	const tints = 7
	size := c.Size()
	if !(size.X > 0 && size.Y > 0) {
		return
	}
	cell := max(1.5, size.X/1000, size.Y/1000)
	cols, rows := int(size.X/cell)+1, int(size.Y/cell)+1
	counts := make([]int, cols*rows)
	for i, x := range s.X {
		if pt, ok := at(x, s.Y[i]); ok && c.Contains(pt) {
			pt = pt.Sub(c.Min)
			counts[min(int(pt.Y/cell), rows-1)*cols+min(int(pt.X/cell), cols-1)]++
		}
	}
	most := float64(slices.Max(counts))
	corner := func(col, row int) vg.Point {
		return c.Min.Add(vg.Point{X: vg.Length(col), Y: vg.Length(row)}.Scale(cell))
	}
	for level := range tints {
		least := max(1, int(math.Ceil(math.Pow(most, float64(level)/tints))))
		var path vg.Path
		for row := range rows {
			line := counts[row*cols:][:cols]
			for col := 0; col < cols; col++ {
				start := col
				for col < cols && line[col] >= least {
					col++
				}
				if col > start {
					path = append(path, vg.Rectangle{Min: corner(start, row), Max: corner(col, row+1)}.Path()...)
				}
			}
		}
		if len(path) > 0 {
			c.SetColor(Tint(s.Color, 0.4+0.6*float64(level)/(tints-1)))
			c.Fill(path)
		}
	}
}

// Thumbnail implements plot.Thumbnailer.
func (s Points) Thumbnail(c *draw.Canvas) {
	c.SetColor(Tint(s.Color, 0.75))
	c.Fill(disc(nil, c.Center(), 2.2))
}

// Badge is a short label in a ring, on the middle of a segment, or beside a
// segment that it would hide.
type Badge struct {
	X0, Y0, X1, Y1 float64
	Text           string
	Color          color.Color
}

// Plot implements plot.Plotter.
func (b Badge) Plot(c draw.Canvas, p *plot.Plot) {
	const radius = 5.5
	at := locate(c, p)
	from, okFrom := at(b.X0, b.Y0)
	to, okTo := at(b.X1, b.Y1)
	pt, along := from.Add(to).Scale(0.5), to.Sub(from)
	if n := length(along); 0 < n && n < 4*radius {
		pt = pt.Add(vg.Point{X: along.Y, Y: -along.X}.Scale((radius + 2.5) / n))
	}
	if okFrom && okTo && c.Contains(pt) {
		node(c, disc(nil, pt, radius), color.White, b.Color)
		c.FillText(centred(p, 7.5, b.Color), pt, b.Text)
	}
}

// node fills and outlines a shape.
func node(c draw.Canvas, shape vg.Path, fill, edge color.Color) {
	c.SetColor(fill)
	c.Fill(shape)
	c.SetLineStyle(Solid(edge, 0.7))
	c.Stroke(shape)
}

// disc appends a circle to path. It uses curves, because gonum's PDF ends a path at an arc.
func disc(path vg.Path, centre vg.Point, r vg.Length) vg.Path {
	const k = 4 * (math.Sqrt2 - 1) / 3
	from := vg.Point{X: r}
	path.Move(centre.Add(from))
	for range 4 {
		to := vg.Point{X: -from.Y, Y: from.X}
		path.CubeTo(centre.Add(from).Add(to.Scale(k)), centre.Add(to).Add(from.Scale(k)), centre.Add(to))
		from = to
	}
	path.Close()
	return path
}
