package figure

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// numberTicks marks round numbers. It asks its axis for the scale each time,
// so the ticks follow when the caller makes the axis logarithmic.
type numberTicks struct {
	axis  *plot.Axis
	whole bool
}

// Whole keeps the ticks of a to whole numbers.
func Whole(a *plot.Axis) { a.Tick.Marker = numberTicks{axis: a, whole: true} }

func (t numberTicks) Ticks(lo, hi float64) []plot.Tick {
	if isLog(t.axis) && lo > 0 && hi >= 10*lo {
		return logTicks(lo, hi)
	}
	return linearTicks(lo, hi, t.whole)
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is at least v.
func roundStep(v float64) (digit, exponent int) {
	exponent = int(math.Floor(math.Log10(v)))
	for _, digit := range []int{1, 2, 5} {
		if decimal(int64(digit), exponent) >= v {
			return digit, exponent
		}
	}
	return 1, exponent + 1
}

// decimal returns the float nearest to n×10ᵉ, which a product can miss.
func decimal(n int64, e int) float64 {
	v, _ := strconv.ParseFloat(strconv.FormatInt(n, 10)+"e"+strconv.Itoa(e), 64) // out of range is ±Inf
	return v
}

// linearTicks returns up to eight ticks, fewer if their labels are long.
func linearTicks(lo, hi float64, whole bool) []plot.Tick {
	const room = 38 // characters that fit along an axis
	size := max(math.Abs(lo), math.Abs(hi))
	if span := hi - lo; !finite(span) || span < max(1e-14*size, smallest/1e6) {
		return []plot.Tick{{Value: lo, Label: number(lo, 'g', -1)}, {Value: hi, Label: number(hi, 'g', -1)}}
	}
	var best []plot.Tick
	for least := (hi - lo) / 7.5; ; {
		if whole {
			least = max(least, 1)
		}
		digit, e := roundStep(least)
		step := decimal(int64(digit), e)
		var ticks []plot.Tick
		used := 0
		for k := int64(math.Floor(lo / step)); k <= int64(math.Ceil(hi/step)); k++ {
			// A range that widen kept just above zero still gets its zero.
			if v := decimal(k*int64(digit), e); (lo <= v || v == 0 && lo < (hi-lo)/500) && v <= hi {
				label := number(v, 'f', max(0, -e))
				if size >= 1e7 && e >= 3 || size >= 1e6 && e >= 5 || size < 1e-3 {
					label = scientific(v)
				}
				ticks = append(ticks, plot.Tick{Value: max(v, lo), Label: label})
				used += utf8.RuneCountInString(label) + 1
			}
		}
		if len(ticks) < 2 && best != nil {
			return best
		}
		if used <= room {
			return ticks
		}
		best, least = ticks, 1.5*step
	}
}

// logTicks marks powers of ten, and twice and five times them if there are few.
func logTicks(lo, hi float64) []plot.Tick {
	first, last := int(math.Floor(math.Log10(lo))), int(math.Ceil(math.Log10(min(hi, math.MaxFloat64))))
	decades := math.Log10(hi) - math.Log10(lo)
	digit, e := roundStep(max(1, float64(last-first)/9))
	stride := int(decimal(int64(digit), e))
	var ticks []plot.Tick
	for e := first; e <= last; e++ {
		for n := int64(1); n < 10 && e%stride == 0; n++ {
			t := plot.Tick{Value: decimal(n, e)}
			if t.Value < lo || t.Value > hi || n > 1 && decades > 6 {
				continue
			}
			if n == 1 || decades < 2.5 && (n == 2 || n == 5) {
				t.Label = number(t.Value, 'f', -1)
				if lo < 1e-4 || hi >= 1e6 {
					t.Label = strings.TrimPrefix(scientific(t.Value), "1×")
				}
			}
			ticks = append(ticks, t)
		}
	}
	return ticks
}

// spaceLabels drops each label of the x axis a that would run into the one
// before it on c. Ticks that the caller chose stay as they are.
func spaceLabels(a *plot.Axis, c draw.Canvas) {
	const gap = 3
	_, numbers := a.Tick.Marker.(numberTicks)
	_, dates := a.Tick.Marker.(dateTicks)
	if !numbers && !dates || a.Tick.Label.Rotation != 0 {
		return
	}
	ticks := a.Tick.Marker.Ticks(a.Min, a.Max)
	var (
		ends  = [2]vg.Length{-maxSide, -maxSide} // of the text so far, on each line
		under string                             // a date's second line, until a label shows it
	)
	for i, t := range ticks {
		if t.IsMinor() {
			continue
		}
		top, bottom, _ := strings.Cut(t.Label, "\n")
		under = cmp.Or(bottom, under)
		x, half, halfUnder := c.X(a.Norm(t.Value)), a.Tick.Label.Width(top)/2, a.Tick.Label.Width(under)/2
		if x-half < ends[0]+gap || under != "" && x-halfUnder < ends[1]+gap {
			ticks[i].Label = ""
			continue
		}
		if ends[0] = x + half; under != "" {
			ticks[i].Label, ends[1], under = top+"\n"+under, x+halfUnder, ""
		}
	}
	a.Tick.Marker = plot.ConstantTicks(ticks)
}

// number formats v with a true minus sign.
func number(v float64, format byte, precision int) string {
	return strings.ReplaceAll(strconv.FormatFloat(v, format, precision, 64), "-", "−")
}

// scientific formats v as in 2.5×10⁻⁷.
func scientific(v float64) string {
	if v == 0 {
		return "0"
	}
	mantissa, exponent, _ := strings.Cut(number(v, 'e', -1), "e")
	sign := ""
	if strings.HasPrefix(exponent, "−") {
		sign = "⁻"
	}
	e, _ := strconv.Atoi(strings.TrimLeft(exponent, "+−"))
	return mantissa + "×10" + sign + script(superscripts, e)
}

// Subscript returns the digits of n ≥ 0 as subscripts.
func Subscript(n int) string { return script(subscripts, n) }

func script(digits string, n int) string {
	return strings.Map(func(r rune) rune { return []rune(digits)[r-'0'] }, strconv.Itoa(n))
}
