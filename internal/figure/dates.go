package figure

import (
	"math"
	"time"

	"gonum.org/v1/plot"
)

// Lengths of time in seconds; a month and a year are averages.
const (
	millisecond = 1e-3
	minute      = 60
	hour        = 60 * minute
	day         = 24 * hour
	year        = 365.2425 * day
	month       = year / 12
)

// dateTicks marks round dates and times on an axis of Unix seconds. Labels are
// short: a second line gives the year or the day, only where it changes.
type dateTicks struct{ zone *time.Location }

// Dates makes a show Unix seconds as dates in the given zone.
func Dates(a *plot.Axis, zone *time.Location) { a.Tick.Marker = dateTicks{zone} }

// Seconds returns the place of t on an axis of dates.
func Seconds(t time.Time) float64 { return float64(t.Unix()) + float64(t.Nanosecond())/1e9 }

// A calendarUnit is a field of a date at whose multiples ticks may stand.
type calendarUnit struct {
	field        int // among the arguments of time.Date
	seconds      float64
	steps        []int
	label, under string
}

var calendar = [...]calendarUnit{
	{6, millisecond, []int{1, 2, 5, 10, 20, 50, 100, 200, 500}, "15:04:05.000", "2 Jan 2006"},
	{5, 1, []int{1, 2, 5, 10, 15, 30}, "15:04:05", "2 Jan 2006"},
	{4, minute, []int{1, 2, 5, 10, 15, 30}, "15:04", "2 Jan 2006"},
	{3, hour, []int{1, 2, 3, 6, 12}, "15:04", "2 Jan 2006"},
	{2, day, []int{1, 2, 4, 7, 14}, "2 Jan", "2006"},
	{1, month, []int{1, 2, 3, 6}, "Jan", "2006"},
	{0, year, []int{1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000}, "2006", ""},
}

func (d dateTicks) Ticks(lo, hi float64) []plot.Tick {
	if max(math.Abs(lo), math.Abs(hi)) < 1e5*year {
		for _, u := range calendar {
			most := 7.5
			if len(u.label) > len("15:04") {
				most = 5.5
			}
			for _, step := range u.steps {
				if (hi-lo)/(u.seconds*float64(step)) <= most {
					return u.ticks(lo, hi, step, d.zone)
				}
			}
		}
	}
	return linearTicks(lo, hi, false)
}

// nth returns the n-th round time, counting from one at or shortly before t.
func (u calendarUnit) nth(t time.Time, step, n int) time.Time {
	if u.seconds < hour { // by elapsed time, which runs evenly when the clocks change
		length := time.Duration(step) * time.Duration(u.seconds*float64(time.Second))
		past := time.Duration(t.Minute()*minute+t.Second()) * time.Second
		return t.Add(time.Duration(n)*length - past%length)
	}
	f := [...]int{t.Year(), int(t.Month()), t.Day(), t.Hour()}
	origin := [...]int{0, 1, 1, 0}
	copy(f[u.field+1:], origin[u.field+1:])
	if u.seconds == day && step == 14 { // the 1st and the 15th
		f[1], f[2] = f[1]+n/2, 1+n%2*step
	} else {
		f[u.field] += n*step - (f[u.field]-origin[u.field])%step
	}
	t = time.Date(f[0], time.Month(f[1]), f[2], f[3], 0, 0, 0, t.Location())
	if (t.Hour()+1)%24 == f[3]%24 {
		return t.Add(time.Hour) // the clocks skipped this hour
	}
	return t
}

func (u calendarUnit) ticks(lo, hi float64, step int, zone *time.Location) []plot.Tick {
	var (
		start = time.Unix(int64(math.Floor(lo)), 0).In(zone)
		ticks []plot.Tick
		under string
	)
	for n := 0; ; n++ {
		t := u.nth(start, step, n)
		v := Seconds(t)
		if v > hi {
			return ticks
		}
		if v < lo || len(ticks) > 0 && v <= ticks[len(ticks)-1].Value {
			continue
		}
		label := t.Format(u.label)
		if s := t.Format(u.under); s != under {
			label, under = label+"\n"+s, s
		}
		ticks = append(ticks, plot.Tick{Value: v, Label: label})
	}
}
