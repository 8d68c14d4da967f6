package figure

import (
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// ErrNoGlyph is the cause of an error for text that no font can draw.
var ErrNoGlyph = errors.New("no glyph")

// page is a canvas that records text that could not be drawn.
type page struct {
	vg.Canvas
	text outlines // of the plot being drawn
	err  error
}

// FillString gives outlines to text from gonum's own handlers too, such as a label that the caller added.
func (pg *page) FillString(face font.Face, pt vg.Point, line string) {
	pg.text.fill(pg, face, pt, line)
}

// Layout arranges plots in a grid, row by row.
type Layout struct {
	Width, Height vg.Length // of the whole page
	Columns       int
	DPI           int
}

// Limits on a page, far above any that a screen or a printer needs.
const (
	maxSide   = 200 * vg.Inch
	maxPixels = 100e6
)

// Write draws plots as one page of the given format: "png", "svg" or "pdf".
func (l Layout) Write(w io.Writer, format string, plots []*plot.Plot) error {
	if err := l.check(); err != nil {
		return err
	}
	var c vg.CanvasWriterTo
	switch format {
	case "svg":
		c = vgsvg.New(l.Width, l.Height)
	case "pdf":
		c = vgpdf.New(l.Width, l.Height)
	case "png":
		img, err := l.raster(plots)
		if err != nil {
			return err
		}
		return png.Encode(w, img)
	default:
		return errors.New("the name must end in .png, .svg or .pdf")
	}
	if err := l.draw(c, plots); err != nil {
		return err
	}
	_, err := c.WriteTo(w)
	return err
}

func (l Layout) check() error {
	if !(l.Width > 0 && l.Width <= maxSide && l.Height > 0 && l.Height <= maxSide) {
		return fmt.Errorf("a page of %g by %g inches: each side must be above 0 and at most %g",
			l.Width/vg.Inch, l.Height/vg.Inch, maxSide/vg.Inch)
	}
	return nil
}

func (l Layout) raster(plots []*plot.Plot) (*image.RGBA, error) {
	w, h := l.Width.Dots(float64(l.DPI)), l.Height.Dots(float64(l.DPI))
	if w < 1 || h < 1 || w*h > maxPixels {
		return nil, fmt.Errorf("an image of %.0f by %.0f pixels: it must have from 1 to %.0f", w, h, maxPixels)
	}
	c := vgimg.NewWith(vgimg.UseWH(l.Width, l.Height), vgimg.UseDPI(l.DPI))
	return c.Image().(*image.RGBA), l.draw(c, plots)
}

func (l Layout) draw(c vg.Canvas, plots []*plot.Plot) (err error) {
	// The caller may have restyled a plot in a way that gonum answers with a panic.
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("cannot draw: %v", r)
		}
	}()
	const margin = 6
	tiles := draw.Tiles{
		Cols: l.Columns, Rows: (len(plots) + l.Columns - 1) / l.Columns,
		PadTop: margin, PadBottom: margin, PadLeft: margin, PadRight: margin, PadX: 2 * margin, PadY: 2 * margin,
	}
	grid := make([][]*plot.Plot, tiles.Rows)
	for row := range grid {
		grid[row] = make([]*plot.Plot, tiles.Cols)
	}
	for i, p := range plots {
		for _, a := range []*plot.Axis{&p.X, &p.Y} {
			// An axis with no data runs from +Inf to -Inf, which gonum mends.
			if span := a.Max - a.Min; !finite(span) && (finite(a.Min) && finite(a.Max) || !(span < 0)) {
				return fmt.Errorf("plot %d: cannot draw an axis from %g to %g", i, a.Min, a.Max)
			}
		}
		own := *p // drawing writes to a plot
		if label := &own.Y.Label.TextStyle; isLog(&own.Y) {
			label.Handler = lengthless{label.Handler}
		}
		grid[i/tiles.Cols][i%tiles.Cols] = &own
	}

	pg := &page{Canvas: c}
	whole := draw.NewCanvas(pg, l.Width, l.Height)
	if background := plots[0].BackgroundColor; background != nil {
		whole.SetColor(background)
		whole.Fill(whole.Path())
	}
	cells := plot.Align(grid, tiles, whole)
	for i := range plots {
		p, cell := grid[i/tiles.Cols][i%tiles.Cols], cells[i/tiles.Cols][i%tiles.Cols]
		data := p.DataCanvas(cell)
		if room := data.Size(); !(room.X > 0 && room.Y > 0) || p.Legend.Rectangle(cell).Size().Y > cell.Size().Y {
			return fmt.Errorf("plot %d is too small for its labels and legend: raise Width or Height", i)
		}
		centreTitle(p, cell, data)
		spaceLabels(&p.X, data)
		pg.text, _ = p.TextHandler.(outlines)
		p.Draw(cell)
	}
	return pg.err
}

// lengthless is for the label of a logarithmic y axis. gonum draws it halfway up,
// but makes room for it at the mean of the ends, near the top, which leaves a gap.
type lengthless struct{ text.Handler }

func (l lengthless) Box(s string, f font.Font) (width, height, depth vg.Length) {
	_, height, depth = l.Handler.Box(s, f)
	return 0, height, depth
}

// centreTitle moves a centred title from the middle of the cell, where gonum
// puts it, to above the data, as far as it can go without leaving the cell.
func centreTitle(p *plot.Plot, cell, data draw.Canvas) {
	style := &p.Title.TextStyle
	if width := style.Width(p.Title.Text); width > 0 && style.XAlign == draw.XCenter {
		spare := max(0, cell.Size().X-width) / 2
		style.XAlign += draw.XAlignment(min(max(data.Center().X-cell.Center().X, -spare), spare) / width)
	}
}
