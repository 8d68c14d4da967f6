package sigmoidnet_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/gif"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/font/gofont/goregular"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/x/sigmoidnet"
)

// plotBytes draws p by gonum's own route, and drops the dates from a PDF.
func plotBytes(t *testing.T, p *plot.Plot, format string) []byte {
	t.Helper()
	c, err := p.WriterTo(4*vg.Inch, 3*vg.Inch, format)
	if err != nil {
		t.Fatal(err)
	}
	var buf bytes.Buffer
	if _, err := c.WriteTo(&buf); err != nil {
		t.Fatal(err)
	}
	if format == "pdf" {
		return regexp.MustCompile(`D:\d+`).ReplaceAll(buf.Bytes(), nil)
	}
	return buf.Bytes()
}

// checkWords checks that p makes a well-formed SVG that holds each word as text.
func checkWords(t *testing.T, p *plot.Plot, words ...string) {
	t.Helper()
	svg := plotBytes(t, p, "svg")
	if bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
		t.Error("the SVG has a coordinate that is not finite")
	}
	var text []byte
	for d := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok {
			text = append(text, data...)
		}
	}
	for _, word := range words {
		if !bytes.Contains(text, []byte(word)) {
			t.Errorf("%q is not among %q", word, bytes.Fields(text))
		}
	}
}

func titledPlot(t *testing.T, title string) *plot.Plot {
	p := mustPlot(t)(lossPlot(2, 1))
	p.Title.Text = title
	return p
}

// A glyph is drawn if it differs from a space, from the box that stands for a
// missing one, and from the other glyphs.
func TestPlotGlyphs(t *testing.T) {
	if testing.Short() {
		t.Skip("draws many pages")
	}
	for _, c := range []struct{ font, runes string }{
		{"", "θσⱼ"},
		{"/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf", "损失θ"},
		{"/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc", "损失"},
	} {
		t.Run(c.runes, func(t *testing.T) {
			font, err := os.ReadFile(c.font)
			if c.font != "" && err != nil {
				t.Skip(err)
			}
			for _, format := range []string{"png", "svg", "pdf"} {
				seen := map[string]rune{}
				for _, r := range " \U0010FFFD" + c.runes {
					p := titledPlot(t, string(r))
					if font != nil {
						if err := sigmoidnet.AddFont(font, p); err != nil {
							t.Fatal(err)
						}
					}
					drawn := string(plotBytes(t, p, format))
					if format == "svg" {
						drawn = strings.ReplaceAll(drawn, ">"+string(r)+"<", "><")
					}
					if other, ok := seen[drawn]; ok {
						t.Errorf("%s: %q looks like %q", format, r, other)
					}
					seen[drawn] = r
				}
			}
		})
	}
}

func TestPlotMissingGlyph(t *testing.T) {
	dir := t.TempDir()
	added := titledPlot(t, "")
	note, err := plotter.NewLabels(plotter.XYLabels{XYs: plotter.XYs{{X: 1.5, Y: 1.5}}, Labels: []string{"损失"}})
	if err != nil {
		t.Fatal(err)
	}
	added.Add(note)
	latin := titledPlot(t, "损失")
	if err := sigmoidnet.AddFont(goregular.TTF, latin); err != nil {
		t.Fatal(err)
	}
	for name, p := range map[string]*plot.Plot{"a.png": titledPlot(t, "损失"), "a.svg": latin, "a.pdf": added} {
		if err := sigmoidnet.SavePlot(filepath.Join(dir, name), smallPlot(), p); !errors.Is(err, sigmoidnet.ErrNoGlyph) || !strings.Contains(err.Error(), "'损'") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for _, data := range [][]byte{nil, []byte("not a font"), goregular.TTF[:1000]} {
		if err := sigmoidnet.AddFont(data, latin); err == nil {
			t.Errorf("took %d bytes that are not a font", len(data))
		}
	}
}

func TestAddFontReachesTheCallersLabels(t *testing.T) {
	p, path := titledPlot(t, ""), filepath.Join(t.TempDir(), "a.svg")
	// The Go font has a gopher at U+F800, and the built-in one nothing.
	note, err := plotter.NewLabels(plotter.XYLabels{XYs: plotter.XYs{{X: 1.5, Y: 1.5}}, Labels: []string{"\uf800"}})
	if err != nil {
		t.Fatal(err)
	}
	p.Add(note)
	if err := sigmoidnet.SavePlot(path, smallPlot(), p); !errors.Is(err, sigmoidnet.ErrNoGlyph) {
		t.Errorf("without the font: %v", err)
	}
	if err := errors.Join(sigmoidnet.AddFont(goregular.TTF, p), sigmoidnet.SavePlot(path, smallPlot(), p)); err != nil {
		t.Error(err)
	}
}

func TestPlotTextStaysText(t *testing.T) {
	checkWords(t, titledPlot(t, "</text><b a=\"&\">\x00\xff$_^\tθ"), `</text><b a="&">`, "$_^ θ")
}

func smallPlot() *sigmoidnet.PlotSettings {
	return &sigmoidnet.PlotSettings{Width: 3 * vg.Inch, Height: 2 * vg.Inch, DPI: 40}
}

func TestSavePlot(t *testing.T) {
	font, handler := plot.DefaultFont, plot.DefaultTextHandler
	p, s := titledPlot(t, "θ⁰ ← σ(rᵢ)"), smallPlot()
	s.Columns = 2
	for name, start := range map[string]string{"a.PNG": "\x89PNG", "a.svg": "<?xml", "a.pdf": "%PDF"} {
		path := filepath.Join(t.TempDir(), name)
		if err := sigmoidnet.SavePlot(path, s, p, p, plot.New()); err != nil {
			t.Fatal(err)
		}
		data, err := os.ReadFile(path)
		if err != nil || !bytes.HasPrefix(data, []byte(start)) {
			t.Fatalf("%s: %v, %.8q", name, err, data)
		}
		if image, err := png.DecodeConfig(bytes.NewReader(data)); err == nil && (image.Width != 240 || image.Height != 160) {
			t.Errorf("a grid of %d by %d pixels", image.Width, image.Height)
		}
	}
	if plot.DefaultFont != font || plot.DefaultTextHandler != handler {
		t.Error("gonum/plot's defaults changed")
	}
}

func TestSaveGIF(t *testing.T) {
	path, s := filepath.Join(t.TempDir(), "a.gif"), smallPlot()
	s.Delay = 250 * time.Millisecond
	if err := sigmoidnet.SaveGIF(path, s, titledPlot(t, "a"), titledPlot(t, "b"), titledPlot(t, "b")); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	movie, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(movie.Delay, []int{25, 25, 150}) || movie.Config.Width != 120 || movie.Config.Height != 80 || movie.LoopCount != 0 {
		t.Errorf("delays %v, %d by %d pixels, loop count %d", movie.Delay, movie.Config.Width, movie.Config.Height, movie.LoopCount)
	}
	if changed := movie.Image[1].Rect; changed.Dx() < 2 || changed.Max.Y > 20 {
		t.Errorf("the second frame covers %v, want the title", changed)
	}
}

func TestSavePlotLeavesFilesWhole(t *testing.T) {
	good, zero, wide := titledPlot(t, ""), mustPlot(t)(lossPlot(1, 0)), titledPlot(t, "")
	zero.Y.Scale = plot.LogScale{}
	wide.Y.Min, wide.Y.Max, wide.Y.Tick.Marker = -1e308, 1e308, plot.DefaultTicks{}
	type settings = sigmoidnet.PlotSettings
	for _, c := range []struct {
		name  string
		s     *settings
		plots []*plot.Plot
		cause string
	}{
		{"a.txt", nil, []*plot.Plot{good}, "must end in"},
		{"a.png", nil, nil, "no plots"},
		{"a.png", nil, []*plot.Plot{good, nil}, "plot 1 is nil"},
		{"a.svg", nil, []*plot.Plot{new(plot.Plot)}, "cannot draw"},
		{"a.svg", nil, []*plot.Plot{zero}, "log scale"},
		{"a.pdf", nil, []*plot.Plot{wide}, "1e+308"},
		{"a.pdf", &settings{Width: 5, Height: 4}, []*plot.Plot{good}, "too small"},
		{"a.pdf", &settings{Width: vg.Length(math.NaN())}, []*plot.Plot{good}, "each side"},
		{"a.png", &settings{DPI: 1e6}, []*plot.Plot{good}, "pixels"},
		{"a.png", &settings{Columns: -1}, []*plot.Plot{good}, "negative"},
		{"a.gif", smallPlot(), []*plot.Plot{good, zero}, "frame 1"},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, c.name)
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		save := sigmoidnet.SavePlot
		if c.name == "a.gif" {
			save = sigmoidnet.SaveGIF
		}
		if err := save(path, c.s, c.plots...); err == nil || !strings.HasPrefix(err.Error(), "sigmoidnet: ") || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("got %v, want an error with %q", err, c.cause)
		}
		files, _ := os.ReadDir(dir)
		if data, _ := os.ReadFile(path); string(data) != "old" || len(files) != 1 {
			t.Errorf("%s: left %.10q among %d files", c.cause, data, len(files))
		}
	}
}

func BenchmarkPlot(b *testing.B) {
	for _, multiple := range []int{1, 10} {
		for name, build := range crowdedPlots(b, multiple) {
			for _, format := range []string{"png", "svg", "pdf"} {
				b.Run(fmt.Sprintf("%s/%s/x%d", name, format, multiple), func(b *testing.B) {
					path := filepath.Join(b.TempDir(), "a."+format)
					for b.Loop() {
						if err := sigmoidnet.SavePlot(path, nil, mustPlot(b)(build())); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}
