package segmented

import "math/bits"

// A line is the least-squares line through some weighted points. It holds all
// that a fit needs to know of them, in a form that never subtracts large sums,
// so short segments and tiny residuals keep their accuracy.
type line struct {
	w, x, y float64 // total weight and centroid
	sxx     float64 // Σ w·(x − centroid)², 0 if the slope is unknown
	slope   float64
	rss     float64 // residual sum of squares
}

// add gives a the points of b too.
func (a *line) add(b *line) {
	a.rss += b.rss
	if a.w == 0 {
		a.w, a.x, a.y, a.sxx, a.slope = b.w, b.x, b.y, b.sxx, b.slope
		return
	}
	share := b.w / (a.w + b.w)
	f, dx, dy := a.w*share, b.x-a.x, b.y-a.y
	a.w += b.w
	a.x += share * dx
	a.y += share * dy
	sxx := a.sxx + b.sxx + f*dx*dx
	if sxx < tiny {
		a.rss += f * dy * dy
		return
	}
	// The new residual comes of three slopes that disagree: a's, b's, and that
	// from one centroid to the other.
	ds, ea, eb, inv := a.slope-b.slope, dy-a.slope*dx, dy-b.slope*dx, 1/sxx
	a.rss += (a.sxx*b.sxx*ds*ds + f*(a.sxx*ea*ea+b.sxx*eb*eb)) * inv
	a.slope = (a.sxx*a.slope + b.sxx*b.slope + f*dx*dy) * inv
	a.sxx = sxx
}

// tiny is the least sxx that gives a slope, which must be safe to square.
const tiny = 1e-200

// plus returns the line through the points of a and of b.
func (a line) plus(b line) line {
	a.add(&b)
	return a
}

// value returns the line's height at x.
func (a *line) value(x float64) float64 { return a.y + a.slope*(x-a.x) }

// at returns what the points say of the height at a knot x: forcing it to v
// costs rss + w·(v − y)². That is the cost of a single weighted point, so it
// stands in for all of them when the segment beyond the knot is fitted.
func (a line) at(x float64) line {
	return line{w: a.weight(x), x: x, y: a.value(x), rss: a.rss}
}

// weight returns how firmly the points hold the line's height at x.
func (a *line) weight(x float64) float64 {
	if d := x - a.x; a.w*d*d > 0 {
		return a.w * a.sxx / (a.sxx + a.w*d*d)
	}
	return a.w
}

// meet returns the best height and the cost of making two lines meet at x.
func meet(left, right *line, x float64) (y, cost float64) {
	y = left.value(x)
	wl, wr, d, share := left.weight(x), right.weight(x), right.value(x)-y, 0.0
	if wr > 0 {
		share = wr / (wl + wr)
	}
	return y + share*d, left.rss + right.rss + wl*share*d*d
}

// A tree gives the line through any run of points in logarithmic time.
type tree struct {
	x, y, w []float64
	levels  [][]line // levels[l][i] covers the 4ˡ⁺¹ points from i·4ˡ⁺¹ on
}

func newTree(x []float64) tree {
	t := tree{x: x, y: make([]float64, len(x)), w: make([]float64, len(x))}
	for n := len(x) / 4; n > 0; n /= 4 {
		t.levels = append(t.levels, make([]line, n))
	}
	return t
}

// build brings the tree up to date with y and w.
func (t *tree) build() {
	for l, level := range t.levels {
		for i := range level {
			if l == 0 {
				level[i] = leaf(t.x[4*i:][:4], t.y[4*i:][:4], t.w[4*i:][:4])
			} else {
				c := t.levels[l-1][4*i:][:4]
				level[i] = c[0].plus(c[1]).plus(c[2].plus(c[3]))
			}
		}
	}
}

// leaf fits a line to a few points directly, which is quicker than plus.
func leaf(x, y, w []float64) (l line) {
	for i, w := range w {
		l.w += w
		l.x += w * x[i]
		l.y += w * y[i]
	}
	l.x, l.y = l.x/l.w, l.y/l.w
	sxy := 0.0
	for i, w := range w {
		dx := x[i] - l.x
		l.sxx += w * dx * dx
		sxy += w * dx * (y[i] - l.y)
	}
	if l.sxx < tiny {
		l.sxx = 0
	} else {
		l.slope = sxy / l.sxx
	}
	for i, w := range w {
		e := y[i] - l.value(x[i])
		l.rss += w * e * e
	}
	return l
}

// sum returns the line through points a to b−1.
func (t *tree) sum(a, b int) (s line) {
	t.addTo(&s, a, b)
	return s
}

// addTo gives s the points a to b−1.
func (t *tree) addTo(s *line, a, b int) {
	for a < b {
		l := min(bits.TrailingZeros(uint(a)), bits.Len(uint(b-a))-1) >> 1
		if l == 0 {
			s.add(&line{w: t.w[a], x: t.x[a], y: t.y[a]})
		} else {
			s.add(&t.levels[l-1][a>>(2*l)])
		}
		a += 1 << (2 * l)
	}
}
