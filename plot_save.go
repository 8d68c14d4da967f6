package sigmoidnet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/x/sigmoidnet/internal/atomicfile"
	"github.com/x/sigmoidnet/internal/figure"
)

// ErrNoGlyph is the cause of the error from [SavePlot] or [SaveGIF] when a plot
// has a character that none of its fonts can draw. See [AddFont].
var ErrNoGlyph = figure.ErrNoGlyph

// PlotSettings says how plots are saved. Nil or a zero field selects the default.
type PlotSettings struct {
	Width, Height vg.Length     // of each plot; default 6.5 by 3.75 inches
	Columns       int           // of SavePlot's grid; default 1
	DPI           int           // pixels an inch; default 150 for PNG and 100 for GIF
	Delay         time.Duration // between SaveGIF's frames, at most a minute; default 0.1 s
}

// SavePlot writes a plot, or several in a grid filled row by row, to a file in
// the format that its name ends in: .png, .svg or .pdf. After an error the file
// is as it was before.
func SavePlot(path string, s *PlotSettings, plots ...*plot.Plot) error {
	return savePlots(path, s, plots, func(w io.Writer, format string, s PlotSettings) error {
		columns := min(cmp.Or(s.Columns, 1), len(plots))
		rows := (len(plots) + columns - 1) / columns
		page := figure.Layout{Width: s.Width * vg.Length(columns), Height: s.Height * vg.Length(rows), Columns: columns, DPI: cmp.Or(s.DPI, 150)}
		return page.Write(w, format, plots)
	})
}

// SaveGIF writes frames to a .gif file, as an animation that rests on its last
// frame and then repeats. To keep the axes still, give them the same Min and Max
// in every frame. After an error the file is as it was before.
func SaveGIF(path string, s *PlotSettings, frames ...*plot.Plot) error {
	return savePlots(path, s, frames, func(w io.Writer, format string, s PlotSettings) error {
		if format != "gif" {
			return errors.New("the name must end in .gif")
		}
		page := figure.Layout{Width: s.Width, Height: s.Height, Columns: 1, DPI: cmp.Or(s.DPI, 100)}
		return page.WriteGIF(w, cmp.Or(s.Delay, 100*time.Millisecond), frames)
	})
}

// savePlots checks the arguments, fills in the default size and replaces the file with what write gives.
func savePlots(path string, settings *PlotSettings, plots []*plot.Plot, write func(w io.Writer, format string, s PlotSettings) error) error {
	if err := checkPlots(plots); err != nil {
		return err
	}
	s := *cmp.Or(settings, &PlotSettings{})
	if s.Columns < 0 || s.DPI < 0 || s.Delay < 0 || s.Delay > time.Minute {
		return fmt.Errorf("sigmoidnet: Columns %d, DPI %d, Delay %v: none may be negative, nor Delay above a minute", s.Columns, s.DPI, s.Delay)
	}
	s.Width, s.Height = cmp.Or(s.Width, 6.5*vg.Inch), cmp.Or(s.Height, 3.75*vg.Inch)
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if err := atomicfile.Write(path, func(w io.Writer) error { return write(w, format, s) }); err != nil {
		return fmt.Errorf("sigmoidnet: %w", err)
	}
	return nil
}

// AddFont lets plots draw characters that the built-in font lacks, Chinese for
// one. font is the content of a TrueType or OpenType file, and is not copied.
// From a collection it takes the Simplified Chinese font, or else the first. Each
// character comes from the first font that has it, starting with the built-in one.
//
// Without such a font [SavePlot] and [SaveGIF] return [ErrNoGlyph], and a
// plot's own Save method draws an empty box.
func AddFont(font []byte, plots ...*plot.Plot) error {
	if err := checkPlots(plots); err != nil {
		return err
	}
	if err := figure.AddFont(font, plots); err != nil {
		return fmt.Errorf("sigmoidnet: reading the font: %w", err)
	}
	return nil
}

func checkPlots(plots []*plot.Plot) error {
	if len(plots) == 0 {
		return errors.New("sigmoidnet: no plots")
	}
	if i := slices.Index(plots, nil); i >= 0 {
		return fmt.Errorf("sigmoidnet: plot %d is nil", i)
	}
	return nil
}
