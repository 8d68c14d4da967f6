package autoreg

import "slices"

// term is a regressor: the mean of a column at some lags. Pooling lags lets a
// few weights reach far back, and average out the noise there.
type term struct {
	column int
	lags   []int
	less   []int // If not nil, the mean at these lags is taken away.
}

// from returns the term less the mean of its column at the lags of base,
// unless it is a difference already.
func (t term) from(base term) term {
	if t.less == nil {
		t.less = base.lags
	}
	return t
}

// weights yields each lag of the term with its weight. A lag may come twice.
func (t term) weights(yield func(int, float64) bool) {
	for i, lag := range slices.Concat(t.lags, t.less) {
		count := len(t.lags)
		if i >= count {
			count = -len(t.less)
		}
		if !yield(lag, 1/float64(count)) {
			return
		}
	}
}

// design is a candidate for the linear model. Its first term is of the series,
// and is what a differenced model takes differences from.
type design []term

func (d design) longestLag() (longest int) {
	for _, t := range d {
		for lag := range t.weights {
			longest = max(longest, lag)
		}
	}
	return longest
}

// with returns d and those of the terms that it lacks.
func (d design) with(terms ...term) design {
	d = slices.Clone(d)
	for _, t := range terms {
		if !slices.ContainsFunc(d, func(u term) bool {
			return u.column == t.column && slices.Equal(u.lags, t.lags) && slices.Equal(u.less, t.less)
		}) {
			d = append(d, t)
		}
	}
	return d
}

// span returns the whole numbers from lo to hi.
func span(lo, hi int) (lags []int) {
	for lag := lo; lag <= hi; lag++ {
		lags = append(lags, lag)
	}
	return lags
}

// each returns a term for each lag.
func each(lags ...int) (d design) {
	for _, lag := range lags {
		d = append(d, term{lags: []int{lag}})
	}
	return d
}

// block returns the mean of the lags from lo to hi.
func block(lo, hi int) term { return term{lags: span(lo, hi)} }

// comb returns the mean, over some seasons back, of the lags from lo to hi beyond each.
func comb(season, seasons, lo, hi int) (t term) {
	for k := 1; k <= seasons; k++ {
		t.lags = append(t.lags, span(k*season+lo, k*season+hi)...)
	}
	return t
}

// rise returns how far the latest few values stand above the same ones some seasons back.
func rise(season, seasons, few int) term {
	return term{lags: span(1, few), less: comb(season, seasons, 1, few).lags}
}

// doubling returns blocks that cover the lags from after lo up to hi, each twice as far back.
func doubling(lo, hi int) (d design) {
	for ; 2*lo <= hi; lo *= 2 {
		d = append(d, block(lo+1, 2*lo))
	}
	return d
}

// designs returns the candidates for a series with the given season, or 1. The
// simplest come first.
func designs(s int) (all []design) {
	for _, p := range []int{1, 2, 3, 5, 9, 14, 24} {
		all = append(all, each(span(1, p)...))
	}
	for _, reach := range []int{8, 32, 128} {
		all = append(all, each(1).with(block(1, reach/2)), each(1, 2).with(doubling(2, reach)...))
	}
	all = append(all, each(span(1, 8)...).with(doubling(8, 64)...))
	if s < 2 {
		return all
	}
	all = append(all, each(s), each(1).with(each(s)...))
	for _, k := range []int{1, 2, 3, 4, 8, 16} {
		same, before := comb(s, k, 0, 0), comb(s, k, 1, 1)
		lean := each(1).with(same, before)
		level := lean.with(block(1, s), block(1, k*s), block(s+1, 2*s))
		rich := level.with(each(2, 3, s-1, s, s+1, s+2, 2*s, 2*s+1)...).with(comb(s, k, -1, -1), comb(s, k, 2, 2), comb(s, k, 3, 3))
		all = append(all, lean, design{same}.with(block(1, s), block(1, k*s)), level, rich)
		// These follow the level as Holt and Winters' method does, with few weights to learn.
		all = append(all, design{same, rise(s, k, min(s, 3))}, design{same}.with(rise(s, k, 1), rise(s, k, (s+1)/2)))
		if k <= 8 && k*s < 60 {
			all = append(all, each(span(1, k*s+1)...))
		}
		if w := s / 24; w > 1 && k <= 8 { // A long season is often smooth.
			all = append(all, each(1, 2).with(doubling(2, 4*w)...).with(comb(s, k, -w, w), comb(s, k, w+1, 3*w)))
		}
	}
	return all
}

// withLongSeason returns d with what happened some long seasons ago. The lags
// next to those let it catch a date as well as a weekday.
func (d design) withLongSeason(s, long, seasons int) design {
	for _, lag := range []int{0, 1, 2, s, s + 1, s + 2} {
		d = d.with(comb(long, seasons, lag, lag))
	}
	return d.with(comb(long, seasons, 1-s, 0), comb(long, seasons, 1, s))
}

// withInputs returns d with each input's present value, and with its first few
// terms repeated for each input. Those can take an input's effect back out of
// the earlier values.
func (d design) withInputs(inputs, repeated int) design {
	own := slices.DeleteFunc(slices.Clone(d), func(t term) bool { return t.column > 0 })
	d = slices.Clone(own)
	for j := 1; j <= inputs; j++ {
		d = append(d, term{column: j, lags: []int{0}})
		for _, t := range own[:min(repeated, len(own))] {
			d = append(d, term{j, t.lags, t.less})
		}
	}
	return d
}
