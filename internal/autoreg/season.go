package autoreg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/x/sigmoidnet/internal/kernel"
	"github.com/x/sigmoidnet/internal/robust"
)

// longestSeason allows a week of five-minute readings.
const longestSeason = 2100

// calendarSeasons are the likeliest lengths, which need less evidence.
var calendarSeasons = []int{4, 7, 12, 24, 48, 52, 96, 144, 168, 288, 365}

// nested says how many of a calendar season make the next.
var nested = map[int]int{5: 52, 7: 52, 24: 7, 48: 7, 96: 7, 144: 7, 288: 7}

// findSeason returns the length of the shortest clear cycle in v, or 0.
func findSeason(v []float64) int {
	if v = v[max(0, len(v)-10*longestSeason):]; len(v) < 8 {
		return 0
	}
	times := floats.Span(make([]float64, len(v)), -1, 1)
	_, slope := stat.LinearRegression(times, v, nil, false)
	v = floats.AddScaledTo(times, v, -slope, times)
	// A long, smooth cycle shows as a pattern too, but of only roughly its length.
	pattern, wave := findPattern(v), findWave(v)
	if pattern == 0 || pattern > 31 && 8*max(pattern-wave, wave-pattern) < pattern {
		return wave
	}
	return pattern
}

// findPattern looks for a season by an analysis of variance at each length. That
// needs independent values, so it takes from each what the one before explains.
func findPattern(v []float64) int {
	last := len(v) - 1
	carried := floats.Dot(v[1:], v[:last]) / max(floats.Dot(v[:last], v[:last]), rounding*rounding)
	news := tamed(floats.AddScaledTo(make([]float64, last), v[1:], -max(carried, 0), v[:last]))
	n, total := float64(last), floats.Dot(news, news)
	gains := make([]float64, min(len(v)/2, longestSeason)+1)
	for s := 2; s < len(gains) && total > 0; s++ {
		share := min(explained(news, s)/total, 1-1e-9)
		between, within := float64(s-1), n-float64(s)
		chance := 1e-3 / float64(s*s)
		if slices.Contains(calendarSeasons, s) {
			chance = 1e-3
		}
		if share > between/n && (distuv.Beta{Alpha: between / 2, Beta: within / 2}).Survival(share) < chance {
			// A multiple of the season explains as much, with more parameters.
			gains[s] = max(-within*math.Log((1-share)*(n-1)/within)-between/2+math.Log(chance), 1e-3)
		}
	}
	best := floats.MaxIdx(gains)
	// A week of hours is made of days, and a year of days of weeks.
	if part := floats.MaxIdx(gains[:best/5+1]); part > 0 && (best%part == 0 && gains[part] > gains[best]/4 || about(best, part*nested[part])) {
		return part
	}
	return best
}

// about reports whether a length that was found could well be the usual one.
func about(found, usual int) bool { return 45*max(found-usual, usual-found) <= usual }

// explained returns the sum of squares of v that its means at each place in a season account for.
func explained(v []float64, season int) (squares float64) {
	sums := make([]float64, season)
	for block := range slices.Chunk(v, season) {
		floats.Add(sums[:len(block)], block)
	}
	for k, sum := range sums {
		squares += sum * sum / float64((len(v)-k+season-1)/season)
	}
	return squares
}

// findWave looks for a smooth cycle, which noise hides in the changes. The
// autocorrelation must fall and rise twice, which a wandering series' seldom does.
func findWave(v []float64) int {
	n := len(v)
	v = tamed(slices.Clone(v))
	r, total := make([]float64, min(3*n/4, 3*longestSeason)+1), kernel.Dot(v, v)
	for lag := range r {
		r[lag] = kernel.Dot(v[:n-lag], v[lag:]) / total
	}
	for s, least := 4, 0.3+2/math.Sqrt(float64(n)); s <= min(n/3, longestSeason); s++ {
		if r[s]-r[s/2] > 1.5*least && r[2*s]-r[3*s/2] > least && r[s] > 0.2 && r[s] >= slices.Max(r[s/2:3*s/2]) {
			return refine(r, s)
		}
	}
	return 0
}

// refine returns a calendar season near s, or else the length whose multiples
// have the most autocorrelation r, since the top of one broad peak is found by chance.
func refine(r []float64, s int) int {
	best, most, spread := s, math.Inf(-1), s/12
	for near := s - spread; near <= s+spread; near++ {
		var sum float64
		for k := 1; k <= 6 && k*(s+spread) < len(r); k++ {
			sum += r[k*near]
		}
		if sum > most {
			best, most = near, sum
		}
	}
	for _, usual := range calendarSeasons {
		if about(best, usual) {
			return usual
		}
	}
	return best
}

// longSeasons returns the multiples of the season that may be cycles too, such
// as the week in hourly data or the 52 weeks in daily data. It also returns the
// longest cycle that the series clearly has.
func longSeasons(v []float64, season int) (longs []int, longest int) {
	if season < 2 {
		return nil, season
	}
	var means []float64
	for block := range slices.Chunk(v[len(v)%season:], season) {
		means = append(means, stat.Mean(block, nil))
	}
	found := findSeason(means)
	// Too few years or weeks may have passed to show, and yet the last one may help.
	for _, times := range slices.Compact([]int{nested[season], found}) {
		if times > 0 && season*times <= longestSeason {
			longs = append(longs, season*times)
		}
	}
	return longs, season * max(found, 1)
}

// tamed centres and scales v in place, and brings its outliers near. Rounding counts as no variation.
func tamed(v []float64) []float64 {
	median, spread := robust.Summary(slices.Clone(v))
	if spread < rounding {
		clear(v)
		return v
	}
	for t := range v {
		v[t] = min(max((v[t]-median)/spread, -4), 4)
	}
	floats.AddConst(-stat.Mean(v, nil), v)
	return v
}
