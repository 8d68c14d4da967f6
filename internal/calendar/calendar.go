// Package calendar finds the regular step of a run of dates. A date is a count
// of microseconds from 1970.
package calendar

import (
	"maps"
	"slices"
	"time"
)

// Day is the length of a day.
const Day = int64(24 * time.Hour / time.Microsecond)

// Grid is an endless run of evenly spaced dates.
type Grid struct {
	Origin   int64 // the date at place 0
	Months   int   // the step in calendar months, or 0
	Length   int64 // otherwise, its length
	Weekdays bool  // the step is a day, and passes over weekends

	day int // the day of the month, where the month is long enough
}

func utc(t int64) time.Time { return time.UnixMicro(t).UTC() }

func floorDiv(a, b int64) int64 {
	if a < 0 {
		a -= b - 1
	}
	return a / b
}

func month(t int64) int64 {
	y, m, _ := utc(t).Date()
	return int64(12*y + int(m))
}

// monday is the first Monday of 1970.
const monday = 4 * Day

// workday numbers the days from Monday to Friday in one sequence.
func workday(t int64) (n int64, ok bool) {
	days := floorDiv(t-monday, Day)
	weeks := floorDiv(days, 7)
	return days - 2*weeks, days-7*weeks < 5
}

// At returns the date at place i.
func (g Grid) At(i int) int64 {
	clock := g.Origin - Midnight(g.Origin)
	switch {
	case g.Months > 0:
		y, m, _ := utc(g.Origin).Date()
		end := time.Date(y, m+time.Month(i*g.Months)+1, 0, 0, 0, 0, 0, time.UTC)
		return end.AddDate(0, 0, min(g.day-end.Day(), 0)).UnixMicro() + clock
	case g.Weekdays:
		n, _ := workday(g.Origin)
		n += int64(i)
		return monday + (n+2*floorDiv(n, 5))*Day + clock
	}
	return g.Origin + int64(i)*g.Length
}

// Fit returns the grid of dates, which must rise strictly, and the place of each
// on it. If they have no regular step, odd is the index of one that is off the
// commonest; otherwise it is -1.
func Fit(dates []int64) (g Grid, places []int64, odd int) {
	g = Grid{Origin: dates[0], Length: Day}
	if len(dates) == 1 {
		return g, []int64{0}, -1
	}
	if usual, _ := steps(dates); usual >= 28*Day {
		if g, places, odd = fitMonths(dates, usual); odd < 0 {
			return g, places, odd
		}
	}
	g = Grid{Origin: dates[0]}
	if g.Length, places, odd = fitSteps(dates); odd >= 0 || g.Length != Day || len(dates) < 10 {
		return g, places, odd
	}
	worked := make([]int64, len(dates))
	start, _ := workday(dates[0])
	for i, t := range dates {
		n, ok := workday(t)
		if !ok {
			return g, places, -1
		}
		worked[i] = n - start
	}
	g.Weekdays = true
	return g, worked, -1
}

func fitMonths(dates []int64, usual int64) (g Grid, places []int64, odd int) {
	months := make([]int64, len(dates))
	first, last, ends, even := 31, 1, true, len(dates) > 2
	for i, t := range dates {
		if months[i] = month(t); i > 0 && months[i] == months[i-1] {
			return g, nil, i
		}
		first, last = min(first, utc(t).Day()), max(last, utc(t).Day())
		ends, even = ends && utc(t+Day).Day() == 1, even && (t-dates[0])%usual == 0
	}
	if even && first != last && !ends { // such as every four weeks
		return g, nil, 0
	}
	// The first or last working day of each month stands for its first or last day.
	g = Grid{Origin: dates[0], day: first}
	if first >= 26 {
		g.day = last
	}
	if ends {
		g.day = 31
	}
	n, places, odd := fitSteps(months)
	g.Months = int(n)
	return g, places, odd
}

// steps returns the commonest difference between neighbours, and the smallest
// that is nearly as common.
func steps(v []int64) (usual, least int64) {
	count := map[int64]int{}
	for i := 1; i < len(v); {
		d, from := v[i]-v[i-1], i
		for i < len(v) && v[i]-v[i-1] == d {
			i++
		}
		count[d] += i - from
	}
	most := slices.Max(slices.Collect(maps.Values(count)))
	tied := slices.DeleteFunc(slices.Sorted(maps.Keys(count)), func(d int64) bool { return count[d] < most })
	usual = tied[(len(tied)-1)/2]
	least = usual
	for d, n := range count {
		if 4*n >= most {
			least = min(least, d)
		}
	}
	return usual, least
}

func fitSteps(v []int64) (step int64, places []int64, odd int) {
	usual, least := steps(v)
	if places, odd = place(v, usual); odd >= 0 {
		if p, o := place(v, least); o < 0 {
			return least, p, o
		}
		if _, o := place(v[1:], usual); o < 0 {
			odd = 0
		}
	}
	return usual, places, odd
}

// place allows each value to be a sixth of a step off, as a logger's clock or
// a weekly date moved by a holiday is.
func place(v []int64, step int64) (places []int64, odd int) {
	places = make([]int64, len(v))
	for i := 1; i < len(v); i++ {
		places[i] = (v[i] - v[0] + step/2) / step
		if off := v[i] - v[0] - places[i]*step; max(off, -off) > step/6 || places[i] == places[i-1] {
			return nil, i
		}
	}
	return places, -1
}

// Midnight returns the start of t's day.
func Midnight(t int64) int64 { return floorDiv(t, Day) * Day }

// Stray returns the index of a place that is too far from the others to be
// believed, and the gap to it; or -1. That is one or two places cut off by a
// long gap, or the widest gap in a run that would be nearly all gaps.
func Stray(places []int64) (k int, gap int64) {
	n := len(places)
	for i := 1; i < n; i++ {
		if d := places[i] - places[i-1]; d > gap {
			k, gap = i, d
		}
	}
	span := places[n-1]
	alone := min(k, n-k) <= 2 && gap > max(50, min(span-gap, 300))
	switch {
	case !alone && span <= 20*int64(n)+1000:
		return -1, 0
	case k < n-k:
		return k - 1, gap
	}
	return k, gap
}
