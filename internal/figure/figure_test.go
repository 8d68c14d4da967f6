package figure

import (
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

func labels(ticks []plot.Tick) string {
	var all []string
	for _, t := range ticks {
		if !t.IsMinor() {
			all = append(all, strings.ReplaceAll(t.Label, "\n", "/"))
		}
	}
	return strings.Join(all, "|")
}

func TestNumberTicks(t *testing.T) {
	for _, c := range []struct {
		got  []plot.Tick
		want string
	}{
		{linearTicks(-0.31, 0.31, false), "−0.3|−0.2|−0.1|0.0|0.1|0.2|0.3"},
		{linearTicks(1e-9, 1.04, false), "0.0|0.2|0.4|0.6|0.8|1.0"},
		{linearTicks(0.9, 3.1, true), "1|2|3"},
		{linearTicks(6100, 14500, false), "8000|10000|12000|14000"},
		{linearTicks(2.6e6, 5.4e6, false), "3×10⁶|3.5×10⁶|4×10⁶|4.5×10⁶|5×10⁶"},
		{linearTicks(0, 5e-7, false), "0|1×10⁻⁷|2×10⁻⁷|3×10⁻⁷|4×10⁻⁷|5×10⁻⁷"},
		{linearTicks(-1e308, 1e308, false), "−1e+308|1e+308"},
		{logTicks(0.07, 3), "0.1|0.2|0.5|1|2"},
		{logTicks(5e-6, 2), "10⁻⁵|10⁻⁴|10⁻³|10⁻²|10⁻¹|10⁰"},
		{logTicks(1e-300, 1e300), "10⁻³⁰⁰|10⁻²⁰⁰|10⁻¹⁰⁰|10⁰|10¹⁰⁰|10²⁰⁰|10³⁰⁰"},
	} {
		if got := labels(c.got); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

// Whatever the data's range, an axis has two or more labels, and each reads back as its value.
func TestTicksOfAnyRange(t *testing.T) {
	plain := strings.NewReplacer("−", "-", "×10", "e", "⁻", "-", "⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")
	rnd := rand.New(rand.NewPCG(1, 2))
	for i := range 1000 {
		lo := rnd.NormFloat64() * math.Pow10(rnd.IntN(600)-310)
		if i%2 == 0 {
			lo = rnd.NormFloat64() * math.Pow10(rnd.IntN(20)-8)
		}
		a := plot.Axis{Min: lo, Max: lo + math.Abs(lo)*rnd.Float64()*math.Pow10(rnd.IntN(22)-18)}
		if err := widen(&a, 0.05); err != nil {
			t.Fatal(err)
		}
		ticks := linearTicks(a.Min, a.Max, false)
		if len(ticks) < 2 || len(ticks) > 9 {
			t.Fatalf("%g to %g: %v", a.Min, a.Max, ticks)
		}
		for k, tick := range ticks {
			v, err := strconv.ParseFloat(plain.Replace(tick.Label), 64)
			if err != nil || max(v, a.Min) != tick.Value || v < a.Min && v != 0 || v > a.Max || k > 0 && v <= ticks[k-1].Value {
				t.Fatalf("%g to %g: %v", a.Min, a.Max, ticks)
			}
		}
	}
}

func TestDateTicks(t *testing.T) {
	zone := time.FixedZone("", 8*hour)
	for _, c := range [][3]string{
		{"2000-01-01 00:00:01", "2014-12-31 00:00:00", "2002|2004|2006|2008|2010|2012|2014"},
		{"2020-10-20 00:00:00", "2021-03-10 00:00:00", "Nov/2020|Dec|Jan/2021|Feb|Mar"},
		{"2020-11-03 00:00:00", "2021-01-30 00:00:00", "15 Nov/2020|1 Dec|15 Dec|1 Jan/2021|15 Jan"},
		{"2020-02-27 12:00:00", "2020-03-02 12:00:00", "28 Feb/2020|29 Feb|1 Mar|2 Mar"},
		{"2020-12-31 17:00:00", "2021-01-01 07:00:00", "18:00/31 Dec 2020|20:00|22:00|00:00/1 Jan 2021|02:00|04:00|06:00"},
		{"1969-12-31 23:59:57", "1970-01-01 00:00:00", "23:59:57/31 Dec 1969|23:59:58|23:59:59|00:00:00/1 Jan 1970"},
		{"2020-06-01 10:00:00.97", "2020-06-01 10:00:01.03", "10:00:00.980/1 Jun 2020|10:00:01.000|10:00:01.020"},
	} {
		var ends [2]float64
		for i := range ends {
			end, err := time.ParseInLocation(time.DateTime, c[i], zone)
			if err != nil {
				t.Fatal(err)
			}
			ends[i] = Seconds(end)
		}
		if got := labels(dateTicks{zone}.Ticks(ends[0], ends[1])); got != c[2] {
			t.Errorf("%s to %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestDateTicksOfAnyRange(t *testing.T) {
	zone, err := time.LoadLocation("America/Sao_Paulo") // its clocks changed at midnight
	if err != nil {
		zone = time.UTC
	}
	rnd := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		span := 2 * millisecond * math.Pow(10, 14*rnd.Float64())
		lo := float64(time.Date(2017, time.Month(2+8*rnd.IntN(2)), 15+4*rnd.IntN(2), 3, 0, 0, 0, time.UTC).Unix()) - span*rnd.Float64()
		if ticks := (dateTicks{zone}).Ticks(lo, lo+span); len(ticks) < 2 || len(ticks) > 9 {
			t.Fatalf("%g seconds from %.0f: %v", span, lo, ticks)
		}
	}
}

func TestSpaceLabels(t *testing.T) {
	for width, want := range map[vg.Length]string{
		400: "29 Dec/2020|30 Dec|31 Dec|1 Jan/2021|2 Jan|3 Jan",
		100: "29 Dec/2020|31 Dec|2 Jan/2021",
	} {
		a := &New("", "").X
		Dates(a, time.UTC)
		a.Min = Seconds(time.Date(2020, 12, 29, 0, 0, 0, 0, time.UTC))
		a.Max = a.Min + 5*day
		spaceLabels(a, draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: width}}})
		if got := labels(a.Tick.Marker.Ticks(a.Min, a.Max)); got != want {
			t.Errorf("in %g points: got %s, want %s", width, got, want)
		}
	}
}

func TestWrap(t *testing.T) {
	for name, want := range map[string]string{
		"the caller's\nown lines":                 "the caller's\nown lines",
		" predicted from the last  fourteen days": "predicted from the last\nfourteen days",
		"a_column_name_without_any_spaces":        "a_column_name_without_an\ny_spaces",
		"训练集上的平均绝对误差随更新次数的变化":                     "训练集上的平均绝对误差随\n更新次数的变化",
	} {
		if got := wrap(name); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestThinKeepsExtremesAndGaps(t *testing.T) {
	rnd := rand.New(rand.NewPCG(5, 6))
	var d XY
	for i := range 20_000 {
		d.X, d.Y = append(d.X, float64(i)/1000), append(d.Y, rnd.NormFloat64())
	}
	for i := 8000; i < 9000; i++ {
		d.Y[i] = math.NaN()
	}
	runs := thin(d, func(x, y float64) (vg.Point, bool) { return vg.Point{X: vg.Length(x), Y: vg.Length(y)}, finite(y) })
	kept := slices.Concat(runs...)
	if len(runs) != 2 || len(kept) > 4*20/column {
		t.Fatalf("%d runs of %d points", len(runs), len(kept))
	}
	for i := 0; i < len(d.X); i += 250 {
		for _, y := range []float64{slices.Min(d.Y[i : i+250]), slices.Max(d.Y[i : i+250])} {
			if finite(y) && !slices.ContainsFunc(kept, func(pt vg.Point) bool { return float64(pt.Y) == y }) {
				t.Errorf("lost %g, an extreme of the column at %g", y, d.X[i])
			}
		}
	}
}

// The outlines must match what gonum draws from the same font, in place and in shape.
func TestOutlinesMatchPlainText(t *testing.T) {
	for _, rotation := range []float64{0, math.Pi / 2} {
		var images [2]*image.RGBA
		for i, p := range []*plot.Plot{New("", ""), plot.New()} {
			c := vgimg.New(120, 120)
			style := centred(p, 36, color.Black)
			style.Rotation = rotation
			dc := draw.New(c)
			dc.FillText(style, dc.Center(), "θσ8g")
			images[i] = c.Image().(*image.RGBA)
		}
		var ink, difference float64
		for i, v := range images[0].Pix {
			ink, difference = ink+float64(255-images[1].Pix[i]), difference+math.Abs(float64(v)-float64(images[1].Pix[i]))
		}
		if difference > 0.25*ink || ink == 0 {
			t.Errorf("rotation %g: they differ by %g in %g", rotation, difference, ink)
		}
	}
}

func TestDifferenceRebuildsFrames(t *testing.T) {
	rnd := rand.New(rand.NewPCG(7, 8))
	bounds := image.Rect(0, 0, 60, 40)
	screen := image.NewRGBA(bounds)
	var previous *image.RGBA
	for _, changes := range []int{1500, 200, 0, 1} {
		img := image.NewRGBA(bounds)
		imagedraw.Draw(img, bounds, image.White, image.Point{}, imagedraw.Src)
		if previous != nil {
			copy(img.Pix, previous.Pix)
		}
		for range changes {
			img.Set(rnd.IntN(60), rnd.IntN(40), Tint(Style(rnd.IntN(5), 1).Color, rnd.Float64()))
		}
		frame := difference(previous, img)
		imagedraw.Draw(screen, frame.Rect, frame, frame.Rect.Min, imagedraw.Over)
		for i, v := range img.Pix {
			if math.Abs(float64(v)-float64(screen.Pix[i])) > 26 { // the diagonal of one cube of quantize
				t.Fatalf("after %d changes byte %d is %d, want %d", changes, i, screen.Pix[i], v)
			}
		}
		if changes <= 1 && frame.Rect.Size() != image.Pt(1, 1) {
			t.Errorf("%d changes took %v", changes, frame.Rect)
		}
		previous = img
	}
}
