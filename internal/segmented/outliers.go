package segmented

import (
	"cmp"
	"math"
	"slices"
)

// screen finds the gross outliers in d, if the criterion is one that resists
// them. It returns the data with them pulled in, and the data without them.
//
// Such a criterion hardly cares how far off an outlier is, so pulling it in
// leaves each sensible minimum where it was. What goes is the minimum that
// spends its knots on a spike to reach one wrong value.
func (j *job) screen(d *data) (pulled, without *data) {
	const limit = 6 // in typical steps from one row to the next
	n := len(d.y)
	// The rows on each side that judge a row. More rows hold longer runs of outliers.
	reach := 3 + int(math.Log10(float64(n)))
	size := d.high - d.low
	up, down := j.slope(size), -j.slope(-size)
	if n < 4*reach || !j.alike(size, 2*size) || !j.alike(-size, -2*size) {
		return d, d
	}
	// Rows that share an x are sorted by y, so steps between them understate the
	// noise. Shuffling them mends that.
	for i := range d.x {
		if ys := d.y[d.first[i]:d.first[i+1]]; len(ys) > 1 {
			j.rand.Shuffle(len(ys), func(a, b int) { ys[a], ys[b] = ys[b], ys[a] })
		}
	}
	typical := median(n-1, func(r int) float64 { return math.Abs(d.y[r+1] - d.y[r]) })
	// Closer in than this, the criterion does care how far off a row is.
	near := size
	for near > cmp.Or(typical, 1e-9*size) && j.alike(near/2, size) && j.alike(-near/2, -size) {
		near /= 2
	}

	y, onFlank := slices.Clone(d.y), d.flanks(limit/2*cmp.Or(typical, 1e-9*size))
	var above, below float64
	good := math.Inf(1) // the latest row that was no outlier
	for r, v := range d.y {
		if math.Abs(v-good) <= limit*typical/2 || onFlank[r] {
			good = v
			continue
		}
		window := d.y[max(0, min(r-reach, n-1-2*reach)):][:2*reach+1]
		centre := median(len(window), func(i int) float64 { return window[i] })
		// Where the data are steep or noisy, rows are further from the centre.
		local := median(len(window), func(i int) float64 { return math.Abs(window[i] - centre) })
		switch band := max(limit*typical, limit*local, 2*near); {
		case v > centre+band:
			y[r] = centre + band
			above++
		case v < centre-band:
			y[r] = centre - band
			below++
		default:
			good = v
		}
	}
	// A quantile far out in a tail is made of such rows, and must keep them.
	if share := down / (up + down); above+below == 0 || !(2*above < share*float64(n) && 2*below < (1-share)*float64(n)) {
		return d, d
	}
	return d.derive(func(r int) (float64, bool) { return y[r], true }),
		d.derive(func(r int) (float64, bool) { return y[r], y[r] == d.y[r] })
}

// flanks marks each three rows in a row that lie within noise of a line, and
// rise or fall along it by more than noise a step. Wrong values seldom line up
// so, but the side of a narrow peak does, and so does a late take-off.
func (d *data) flanks(noise float64) []bool {
	marked := make([]bool, len(d.y))
	for i := 2; i < len(d.x); i++ {
		r := d.first[i] - 2
		if r+1 != d.first[i-1] { // the middle row shares its x
			continue
		}
		a, b, c := d.y[r], d.y[r+1], d.y[r+2]
		chord := a + (c-a)*(d.x[i-1]-d.x[i-2])/(d.x[i]-d.x[i-2])
		if min(math.Abs(b-a), math.Abs(c-b)) > noise && math.Abs(b-chord) <= noise {
			marked[r], marked[r+1], marked[r+2] = true, true, true
		}
	}
	return marked
}

// release lets out the pulled-in rows that c comes close to, which may have been
// no outliers after all, towards their true values y. It goes in steps, for as
// long as the curve follows them.
func (p *problem) release(c curve, y []float64) curve {
	margin := p.spread(c.knots)
	for step := 8 * margin; !p.job.stopped(); step *= 2 {
		p.residuals(p.e, c.knots)
		moved := false
		for r, e := range p.e {
			if by := y[r] - p.y[r]; by != 0 && !p.job.alike(e-math.Copysign(margin, by), e+by) {
				if moved = true; math.Abs(by) > step {
					p.y[r] += math.Copysign(step, by)
				} else {
					p.y[r] = y[r]
				}
			}
		}
		if !moved {
			break
		}
		c = p.refine(curve{c.knots, p.cost(c.knots)}, 1, fair, math.Inf(1))
	}
	return c
}
