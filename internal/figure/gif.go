package figure

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"maps"
	"slices"
	"time"

	"gonum.org/v1/plot"
)

// WriteGIF draws frames as an animation that loops, resting on the last.
func (l Layout) WriteGIF(w io.Writer, delay time.Duration, frames []*plot.Plot) error {
	if err := l.check(); err != nil {
		return err
	}
	// GIF counts hundredths of a second, and browsers slow down fewer than two.
	const hundredth, rest = 10 * time.Millisecond, 150
	ticks := int(max(2, delay.Round(hundredth)/hundredth))
	var (
		movie    gif.GIF
		previous *image.RGBA
	)
	for i := range frames {
		img, err := l.raster(frames[i : i+1])
		if err != nil {
			return fmt.Errorf("frame %d: %w", i, err)
		}
		movie.Image = append(movie.Image, difference(previous, img))
		movie.Delay = append(movie.Delay, ticks)
		movie.Disposal = append(movie.Disposal, gif.DisposalNone)
		previous = img
	}
	movie.Delay[len(frames)-1] = max(ticks, rest)
	return gif.EncodeAll(w, &movie)
}

// difference returns the pixels of img that differ from previous, which may be
// nil. The rest are transparent, which is what keeps an animation small.
func difference(previous, img *image.RGBA) *image.Paletted {
	type pixel struct {
		x, y  int32
		color color.RGBA
	}
	var (
		changed []pixel
		box     image.Rectangle
	)
	counts := map[color.RGBA]int{}
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if c := img.RGBAAt(x, y); previous == nil || c != previous.RGBAAt(x, y) {
				changed = append(changed, pixel{int32(x), int32(y), c})
				box = box.Union(image.Rect(x, y, x+1, y+1))
				counts[c]++
			}
		}
	}
	if box.Empty() {
		box = image.Rect(0, 0, 1, 1)
	}
	palette, index := quantize(counts)
	out := image.NewPaletted(box, palette)
	for _, p := range changed {
		out.SetColorIndex(int(p.x), int(p.y), index[p.color])
	}
	return out
}

// quantize returns a palette whose first colour is transparent, and the nearest
// other entry for each counted colour. It takes the commonest colours exactly,
// passing over those close to one that it has, so that shades of one ink do not
// crowd out the rest.
func quantize(counts map[color.RGBA]int) (color.Palette, map[color.RGBA]uint8) {
	colors := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	palette := color.Palette{color.RGBA{}}
	taken := map[[3]uint8]bool{}
	for _, c := range colors {
		if cube := [3]uint8{c.R >> 4, c.G >> 4, c.B >> 4}; !taken[cube] && len(palette) < 256 {
			taken[cube] = true
			palette = append(palette, c)
		}
	}
	index := make(map[color.RGBA]uint8, len(colors))
	for _, c := range colors {
		index[c] = uint8(1 + palette[1:].Index(c))
	}
	return palette, index
}
