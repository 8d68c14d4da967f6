package figure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// outlines is a text.Handler that fills the outlines of glyphs as paths, which
// is the one way to get the same text in PNG, SVG and PDF. A rune comes from
// the style's font or else from the first fallback that has it.
type outlines struct{ fallbacks []*sfnt.Font }

var _ text.Handler = outlines{}

// AddFont makes the font file in data a fallback for all the text of plots.
func AddFont(data []byte, plots []*plot.Plot) error {
	if len(data) == 0 { // sfnt panics on nil
		return errors.New("it is empty")
	}
	collection, err := sfnt.ParseCollection(data)
	if err != nil {
		return err
	}
	var f *sfnt.Font
	for i := range collection.NumFonts() {
		next, err := collection.Font(i)
		if err != nil {
			return err
		}
		// CJK collections start with the Japanese forms of the characters.
		if family, _ := next.Name(nil, sfnt.NameIDFamily); strings.HasSuffix(family, " SC") {
			f = next
			break
		}
		f = cmp.Or(f, next)
	}
	for _, p := range plots {
		old, _ := p.TextHandler.(outlines)
		setHandler(p, outlines{append(slices.Clip(old.fallbacks), f)})
	}
	return nil
}

func setHandler(p *plot.Plot, h text.Handler) {
	p.TextHandler, p.Title.TextStyle.Handler, p.Legend.TextStyle.Handler = h, h, h
	p.X.Label.TextStyle.Handler, p.X.Tick.Label.Handler = h, h
	p.Y.Label.TextStyle.Handler, p.Y.Tick.Label.Handler = h, h
}

func (outlines) Cache() *font.Cache { return font.DefaultCache }

func (outlines) Lines(txt string) []string { return text.Plain{}.Lines(txt) }

func (h outlines) Extents(f font.Font) font.Extents { return text.Plain{Fonts: h.Cache()}.Extents(f) }

func (h outlines) Box(line string, f font.Font) (width, height, depth vg.Length) {
	face := h.Cache().Lookup(f, f.Size)
	_, width = h.layout(face, line)
	e := face.Extents()
	return width, e.Ascent, e.Descent
}

// Draw puts the last line where text.Plain would, since gonum's layout relies on that.
func (h outlines) Draw(c vg.Canvas, txt string, sty text.Style, pt vg.Point) {
	face := h.Cache().Lookup(sty.Font, sty.Font.Size)
	e := face.Extents()
	c.SetColor(sty.Color)
	if sty.Rotation != 0 {
		c.Push()
		defer c.Pop()
		c.Translate(pt)
		c.Rotate(sty.Rotation)
		pt = vg.Point{}
	}
	lines := h.Lines(txt)
	// Alignment beyond the top is a gap, the same for any number of lines.
	align := max(sty.YAlign, text.YTop)
	last := pt.Y + sty.Height(txt)*vg.Length(align) + e.Height*vg.Length(sty.YAlign-align) - e.Ascent + sty.Font.Size
	for i, line := range lines {
		_, width := h.layout(face, line)
		h.fill(c, face, vg.Point{X: pt.X + vg.Length(sty.XAlign)*width, Y: last + vg.Length(len(lines)-1-i)*e.Height}, line)
	}
}

// A glyph is a rune placed relative to the start of its line.
type glyph struct {
	r     rune
	font  *sfnt.Font
	index sfnt.GlyphIndex // 0 is the box that stands for a missing glyph
	at    vg.Point
	size  vg.Length
}

// em is the size at which glyphs are loaded, before they are scaled.
const em fixed.Int26_6 = 2048

// Fonts have few of these runes, so all are made by shrinking the plain ones.
const (
	superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱⁿᵀ"
	subscripts   = "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙₜ"
)

// printable turns tabs and control characters, which no font draws and XML forbids, into spaces.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			return -1
		case unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Noncharacter_Code_Point):
			return ' '
		}
		return r
	}, norm.NFC.String(s))
}

func (h outlines) layout(face font.Face, line string) (glyphs []glyph, width vg.Length) {
	var buf sfnt.Buffer
	for _, r := range printable(line) {
		g := glyph{r: r, font: face.Face, at: vg.Point{X: width}, size: face.Font.Size}
		if up := strings.ContainsRune(superscripts, r); up || strings.ContainsRune(subscripts, r) {
			g.at.Y = -0.16 * g.size
			if up {
				g.at.Y = 0.36 * g.size
			}
			g.size *= 0.7
			r = []rune(norm.NFKC.String(string(r)))[0]
		}
		for _, f := range append([]*sfnt.Font{face.Face}, h.fallbacks...) {
			if index, err := f.GlyphIndex(&buf, r); err == nil && index != 0 {
				g.font, g.index = f, index
				break
			}
		}
		if advance, err := g.font.GlyphAdvance(&buf, g.index, em, xfont.HintingNone); err == nil {
			width += g.size * vg.Length(advance) / vg.Length(em)
		}
		glyphs = append(glyphs, g)
	}
	return glyphs, width
}

// fill draws one line from origin in the current colour.
func (h outlines) fill(c vg.Canvas, face font.Face, origin vg.Point, line string) {
	pg, base := unwrap(c)
	glyphs, _ := h.layout(face, line)
	var (
		buf  sfnt.Buffer
		path vg.Path
	)
	for _, g := range glyphs {
		segments, err := g.font.LoadGlyph(&buf, g.index, em, nil)
		if (err != nil || g.index == 0) && pg != nil && pg.err == nil {
			pg.err = fmt.Errorf("%w for %q in %q: give the plot a font that has it, with AddFont", ErrNoGlyph, g.r, line)
		}
		path = trace(path, segments, origin.Add(g.at), g.size/vg.Length(em))
	}
	if len(path) == 0 {
		return
	}
	c.Fill(path)
	if svg, ok := base.(*vgsvg.Canvas); ok {
		// Text of no size keeps the words there for searches and screen readers.
		face.Font.Size = 0
		svg.FillString(face, origin, printable(line))
	}
}

// trace appends a glyph's outline to path.
func trace(path vg.Path, segments sfnt.Segments, origin vg.Point, scale vg.Length) vg.Path {
	var pen vg.Point
	for _, s := range segments {
		var p [3]vg.Point
		for i, a := range s.Args {
			p[i] = vg.Point{X: origin.X + scale*vg.Length(a.X), Y: origin.Y - scale*vg.Length(a.Y)}
		}
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(p[0])
		case sfnt.SegmentOpLineTo:
			path.Line(p[0])
		case sfnt.SegmentOpQuadTo: // as a cubic, because gonum's PDF bends quadratics wrongly
			twice := p[0].Scale(2)
			path.CubeTo(pen.Add(twice).Scale(1.0/3), p[1].Add(twice).Scale(1.0/3), p[1])
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(p[0], p[1], p[2])
		}
		pen = path[len(path)-1].Pos
	}
	return path
}

// unwrap returns the page that c draws on, if any, and the canvas of the file format.
func unwrap(c vg.Canvas) (pg *page, base vg.Canvas) {
	for {
		switch outer := c.(type) {
		case *draw.Canvas:
			c = outer.Canvas
		case draw.Canvas:
			c = outer.Canvas
		case *page:
			pg, c = outer, outer.Canvas
		default:
			return pg, c
		}
	}
}
