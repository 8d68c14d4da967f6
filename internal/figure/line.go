package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Line joins points in order of increasing X, and breaks at missing ones.
type Line struct {
	XY
	Style draw.LineStyle
	Shade color.Color // of the band that the legend shows behind the line, if any
}

// Plot implements plot.Plotter.
func (l Line) Plot(c draw.Canvas, p *plot.Plot) {
	for _, run := range thin(l.XY, locate(c, p)) {
		if isSpeck(run) && c.Contains(run[0]) {
			c.SetColor(l.Style.Color)
			c.Fill(disc(nil, run[0], max(1.5, l.Style.Width)))
			continue
		}
		for _, part := range c.ClipLinesXY(run) {
			stroke(c, l.Style, simplify(part))
		}
	}
}

// isSpeck reports whether run is too short to show as a line.
func isSpeck(run []vg.Point) bool {
	return !slices.ContainsFunc(run, func(pt vg.Point) bool { return length(pt.Sub(run[0])) > 2*column })
}

func length(v vg.Point) vg.Length { return vg.Length(math.Hypot(float64(v.X), float64(v.Y))) }

// Thumbnail implements plot.Thumbnailer.
func (l Line) Thumbnail(c *draw.Canvas) {
	y := c.Center().Y
	if l.Shade != nil {
		c.SetColor(l.Shade)
		c.Fill(vg.Rectangle{Min: vg.Point{X: c.Min.X, Y: y - 4}, Max: vg.Point{X: c.Max.X, Y: y + 4}}.Path())
	}
	l.Style.Width = max(l.Style.Width, 1)
	c.StrokeLine2(l.Style, c.Min.X, y, c.Max.X, y)
}

// column is the width, in points, within which the eye sees only a line's extremes.
const column = 0.25

func columnOf(pt vg.Point) float64 { return math.Floor(float64(pt.X) / column) }

// thin returns the unbroken runs of a line. Of each column it keeps the first,
// lowest, highest and last point, which look the same as all of them.
func thin(d XY, at func(x, y float64) (vg.Point, bool)) (runs [][]vg.Point) {
	var (
		run, same []vg.Point // same is in one column
		gap       bool
	)
	flush := func() {
		if len(same) == 0 {
			return
		}
		low, high := 0, 0
		for i, pt := range same {
			if pt.Y < same[low].Y {
				low = i
			}
			if pt.Y > same[high].Y {
				high = i
			}
		}
		for _, i := range slices.Compact([]int{0, min(low, high), max(low, high), len(same) - 1}) {
			run = append(run, same[i])
		}
		same = same[:0]
	}
	for i, x := range d.X {
		pt, ok := at(x, d.Y[i])
		if ok && len(same) > 0 && columnOf(pt) != columnOf(same[0]) {
			flush()
			if gap {
				runs, run = append(runs, run), nil
			}
		}
		if gap = !ok; ok {
			same = append(same, pt)
		}
	}
	if flush(); len(run) > 0 {
		runs = append(runs, run)
	}
	return runs
}

// simplify drops the points that move a line by too little to see (Douglas and Peucker).
func simplify(pts []vg.Point) []vg.Point {
	const tolerance = 0.04 // points
	if len(pts) < 3 {
		return pts
	}
	a, b := pts[0], pts[len(pts)-1]
	ab := b.Sub(a)
	length2 := max(ab.Dot(ab), 1e-12)
	far, worst := 0, vg.Length(tolerance*tolerance)
	for i, pt := range pts {
		ap := pt.Sub(a)
		off := ap.Sub(ab.Scale(min(max(ap.Dot(ab)/length2, 0), 1)))
		if d := off.Dot(off); d > worst {
			far, worst = i, d
		}
	}
	if far == 0 {
		return []vg.Point{a, b}
	}
	if len(pts) > 4096 {
		far = len(pts) / 2 // or a zigzag would take quadratic time
	}
	return slices.Concat(simplify(pts[:far+1]), simplify(pts[far:])[1:])
}

// stroke draws a line in short pieces, because the rasteriser's time grows with
// the square of a path's length. Pieces share a segment, which hides the joints.
func stroke(c draw.Canvas, style draw.LineStyle, pts []vg.Point) {
	const piece = 32
	for ; len(pts) > piece+2; pts = pts[piece:] {
		c.StrokeLines(style, pts[:piece+2])
		for i := range piece {
			style.DashOffs += length(pts[i+1].Sub(pts[i]))
		}
	}
	c.StrokeLines(style, pts)
}

// Band shades the area between Low and High over increasing X, and breaks
// where either is missing.
type Band struct {
	X, Low, High []float64
	Color        color.Color
}

// DataRange implements plot.DataRanger.
func (b Band) DataRange() (xmin, xmax, ymin, ymax float64) {
	xmin, xmax, ymin, _ = XY{b.X, b.Low}.DataRange()
	_, _, _, ymax = XY{b.X, b.High}.DataRange()
	return xmin, xmax, ymin, ymax
}

// Plot implements plot.Plotter.
func (b Band) Plot(c draw.Canvas, p *plot.Plot) {
	at := locate(c, p)
	var (
		lows, highs []vg.Point
		gap         bool
	)
	flush := func() {
		if len(lows) == 1 { // a lone interval is a bar
			half := vg.Point{X: 2.5}
			lows, highs = []vg.Point{lows[0].Sub(half), lows[0].Add(half)}, []vg.Point{highs[0].Sub(half), highs[0].Add(half)}
		}
		slices.Reverse(highs)
		c.FillPolygon(b.Color, c.ClipPolygonXY(append(lows, highs...)))
		lows, highs = nil, nil
	}
	for i, x := range b.X {
		low, ok := at(x, b.Low[i])
		if isLog(&p.Y) && b.Low[i] <= 0 {
			low, ok = at(x, p.Y.Min)
		}
		high, okHigh := at(x, b.High[i])
		switch last := len(lows) - 1; {
		case !ok || !okHigh:
		case last >= 0 && columnOf(low) == columnOf(lows[last]):
			lows[last].Y, highs[last].Y = min(lows[last].Y, low.Y), max(highs[last].Y, high.Y)
		default:
			if gap {
				flush()
			}
			lows, highs = append(lows, low), append(highs, high)
		}
		gap = !ok || !okHigh
	}
	flush()
}
