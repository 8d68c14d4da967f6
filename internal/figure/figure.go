// Package figure gives gonum plots one look, and draws and saves them without
// gonum/plot's traps: lost glyphs, ranges that panic or hang, a legend on top
// of the data, and lines too long to stroke.
//
// A figure is made by New, filled by Add and completed by Finish.
package figure

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The colours differ in lightness as well as hue, so that they stay apart for
// colour-blind readers. All are opaque: gonum's PDF darkens translucent ones.
var (
	Red    = color.RGBA{0xd1, 0x2f, 0x1f, 0xff}
	Blue   = color.RGBA{0x1b, 0x6c, 0xb8, 0xff}
	Orange = color.RGBA{0xe6, 0x9f, 0x00, 0xff}
	Sky    = color.RGBA{0x56, 0xb4, 0xe9, 0xff}
	Grey   = color.RGBA{0x60, 0x60, 0x60, 0xff}
	Ink    = color.RGBA{0x22, 0x22, 0x22, 0xff}
)

// Tint returns c at the given strength, from white at 0 to c itself at 1.
func Tint(c color.Color, strength float64) color.Color {
	r, g, b, _ := c.RGBA()
	mix := func(v uint32) uint8 { return uint8(math.Round(255 - strength*float64(255-v>>8))) }
	return color.RGBA{mix(r), mix(g), mix(b), 0xff}
}

// Solid returns the style of an unbroken line.
func Solid(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width}
}

// Dashed returns the style of a dashed line.
func Dashed(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width, Dashes: []vg.Length{5, 2.5}}
}

// Styles is the number of different styles that Style returns.
const Styles = 15

// Style returns the i-th of a sequence of line styles that are easy to tell apart.
func Style(i int, width vg.Length) draw.LineStyle {
	colors := [...]color.Color{Red, Blue, Orange, Ink, Sky}
	dashes := [...][]vg.Length{nil, {5, 2.5}, {1.5, 1.5}}
	return draw.LineStyle{Color: colors[i%len(colors)], Width: width, Dashes: dashes[i/len(colors)%len(dashes)]}
}

// sans returns the font of all figures.
func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// New returns an empty figure with the given axis labels.
func New(xLabel, yLabel string) *plot.Plot {
	p := blank()
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	faint := Solid(Tint(Grey, 0.14), 0.5)
	p.Add(&plotter.Grid{Vertical: faint, Horizontal: faint})
	return p
}

// blank returns a plot with the common look and nothing in it.
func blank() *plot.Plot {
	p := plot.New()
	setHandler(p, outlines{})
	set := func(s *text.Style, size vg.Length) { s.Font, s.Color = sans(size), Ink }

	set(&p.Title.TextStyle, 12)
	p.Title.TextStyle.YAlign = -1.15 // at -1 the page cuts off tall glyphs
	p.Title.Padding = 7

	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		set(&a.Label.TextStyle, 10.5)
		set(&a.Tick.Label, 9)
		a.Label.Padding, a.Padding, a.Tick.Length = 4, 4, 3.5
		a.LineStyle, a.Tick.LineStyle = Solid(Ink, 0.6), Solid(Ink, 0.6)
		a.Tick.Marker = numberTicks{axis: a}
	}
	p.Y.Label.TextStyle.YAlign = -0.15
	p.X.Tick.Label.YAlign = -1.1
	p.Y.Tick.Label.YAlign = -0.68 // centres digits on their tick

	set(&p.Legend.TextStyle, 9.5)
	p.Legend.Top, p.Legend.Left = true, true
	p.Legend.Padding, p.Legend.ThumbnailWidth = 5, 18
	p.Add(legendMargin{})
	return p
}

// A Layer is something to draw that can stand in a legend.
type Layer interface {
	plot.Plotter
	plot.Thumbnailer
}

// Add puts l on top of what p holds and, unless name is empty, in its legend.
func Add(p *plot.Plot, name string, l Layer) {
	p.Add(l)
	if name != "" {
		p.Legend.Add(wrap(name), l)
	}
}

// wrap breaks a long name, at spaces if it can, so that the legend leaves room for the data.
func wrap(name string) string {
	const columns = 24
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(name)) {
		for runes := []rune(strings.Join(strings.Fields(line), " ")); len(runes) > 0; {
			end, space := 0, 0
			for used := 0; end < len(runes) && used < columns; end++ {
				if used++; unicode.In(runes[end], unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
					used++ // twice as wide
				}
				if end+1 == len(runes) || runes[end+1] == ' ' {
					space = end + 1
				}
			}
			end = cmp.Or(space, end)
			lines, runes = append(lines, strings.TrimSpace(string(runes[:end]))), runes[end:]
		}
	}
	return strings.Join(lines, "\n")
}

// legendMargin keeps a strip on the right of the data free and moves the
// plot's own legend there. It measures at drawing time, so it follows entries
// and styles that the caller adds later.
type legendMargin struct{}

const legendGap = 10

func (legendMargin) GlyphBoxes(p *plot.Plot) []plot.GlyphBox {
	width := p.Legend.Rectangle(draw.Canvas{}).Size().X
	if width == 0 {
		return nil
	}
	return []plot.GlyphBox{{X: 1, Rectangle: vg.Rectangle{Max: vg.Point{X: legendGap + width + 2}}}}
}

func (legendMargin) Plot(c draw.Canvas, p *plot.Plot) {
	p.Legend.XOffs = 0
	if p.Legend.Left {
		p.Legend.XOffs = c.Size().X + legendGap
	}
}

// Beyond these magnitudes the arithmetic of an axis overflows or underflows.
const (
	largest  = 1e300
	smallest = 1e-300
)

// Finish widens the axes of p a little beyond its data and returns it, or says
// why it cannot be drawn.
func Finish(p *plot.Plot) (*plot.Plot, error) {
	if err := cmp.Or(widen(&p.X, 0.015), widen(&p.Y, 0.04)); err != nil {
		return nil, fmt.Errorf("sigmoidnet: %w", err)
	}
	return p, nil
}

// widen adds a margin, a share of the range, at each end of a. A positive
// range stays positive, so that the caller can still make it logarithmic.
func widen(a *plot.Axis, share float64) error {
	lo, hi := a.Min, a.Max
	if lo > hi {
		return errors.New("nothing to draw: no value is finite")
	}
	size := max(math.Abs(lo), math.Abs(hi))
	if size > largest {
		return fmt.Errorf("cannot draw %s from %g to %g: the limit is ±%g", a.Label.Text, lo, hi, largest)
	}
	if isLog(a) {
		factor := math.Exp(share * (math.Log(hi) - math.Log(lo)))
		a.Min, a.Max = max(lo/factor, min(lo, smallest)), min(hi*factor, largest)
		return nil
	}
	margin := share * (hi - lo)
	_, dates := a.Tick.Marker.(dateTicks)
	switch {
	case dates && lo == hi:
		margin = day
	case dates:
		margin = max(margin, 2*millisecond-(hi-lo))
	case size < smallest:
		margin = 1
	case hi-lo < 1e-12*size: // flat but for rounding
		margin = size / 10
	}
	a.Min, a.Max = lo-margin, hi+margin
	if lo >= smallest && a.Min <= 0 && !dates {
		a.Min = 0.8 * lo
	}
	return nil
}

func isLog(a *plot.Axis) bool {
	_, ok := a.Scale.(plot.LogScale)
	return ok
}

// finite reports whether v is neither NaN nor infinite.
func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// XY holds points. One with a coordinate that is not finite is missing.
type XY struct{ X, Y []float64 }

// DataRange implements plot.DataRanger.
func (d XY) DataRange() (xmin, xmax, ymin, ymax float64) {
	xmin, xmax, ymin, ymax = math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for i, x := range d.X {
		if y := d.Y[i]; finite(x) && finite(y) {
			xmin, xmax, ymin, ymax = min(xmin, x), max(xmax, x), min(ymin, y), max(ymax, y)
		}
	}
	return xmin, xmax, ymin, ymax
}

// locate returns a function that places a point on c, and reports false for
// one that is missing or that a logarithmic axis cannot show.
func locate(c draw.Canvas, p *plot.Plot) func(x, y float64) (vg.Point, bool) {
	logX, logY := isLog(&p.X), isLog(&p.Y)
	return func(x, y float64) (vg.Point, bool) {
		if logX && x <= 0 || logY && y <= 0 {
			return vg.Point{}, false
		}
		u, v := p.X.Scale.Normalize(p.X.Min, p.X.Max, x), p.Y.Scale.Normalize(p.Y.Min, p.Y.Max, y)
		return vg.Point{X: c.X(u), Y: c.Y(v)}, finite(u) && finite(v)
	}
}

// centred returns the style of a note centred on a point inside p.
func centred(p *plot.Plot, size vg.Length, c color.Color) text.Style {
	return text.Style{Color: c, Font: sans(size), XAlign: text.XCenter, YAlign: -0.4, Handler: p.TextHandler}
}
