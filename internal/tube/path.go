package tube

import "math"

// A line passes through two points, the left one first.
type line struct{ a, b point }

func (l line) at(x float64) float64 {
	return l.a.y + (l.b.y-l.a.y)*((x-l.a.x)/(l.b.x-l.a.x))
}

// side is positive if p is above l and negative if it is below.
func (l line) side(p point) float64 {
	return (l.b.x-l.a.x)*(p.y-l.a.y) - (l.b.y-l.a.y)*(p.x-l.a.x)
}

// A wall is the floor or the ceiling of the tube, as the current segment sees it.
type wall struct {
	sign float64 // −1 for the floor, +1 for the ceiling
	hull []point // the convex chain of corners that a segment can still touch

	// Of the lines that fit so far, limit heads most towards this wall. It
	// leans on the other wall and then on this one, at sample number touch.
	limit line
	touch int
}

// add appends a corner to the hull.
func (w *wall) add(p point) {
	n := len(w.hull)
	for n > 1 && w.sign*(line{w.hull[n-2], w.hull[n-1]}).side(p) <= 0 {
		n--
	}
	w.hull = append(w.hull[:n], p)
}

// tangent returns the line that leans on the hull and then passes through p.
// Later tangents lean further on, so the corners before it are dropped.
func (w *wall) tangent(p point) line {
	for len(w.hull) > 1 && w.sign*(line{w.hull[0], p}).side(w.hull[1]) < 0 {
		w.hull = w.hull[1:]
	}
	return line{w.hull[0], p}
}

// path returns the knots of a path with the fewest segments that stays within
// radius of the polyline f, above and below. It takes linear time.
//
// Each segment runs until no line fits. The line that got furthest then cuts
// off the tube in a window, from its last contact to the wall that stops it,
// and the next segment may be any line through that window. The method is
// Imai and Iri's.
func path(f []point, radius float64) []point {
	corner := func(w *wall, i int) point { return point{f[i].x, f[i].y + w.sign*radius} }
	floor, ceiling := &wall{sign: -1}, &wall{sign: 1}
	floor.add(corner(floor, 0))
	ceiling.add(corner(ceiling, 0))

	var knots []point
	window := line{f[0], f[0]}
	var behind *wall // the wall that stopped the previous segment
	fresh := true    // the segment has no limits yet
	for i := 1; i < len(f); i++ {
		for _, pair := range [...][2]*wall{{floor, ceiling}, {ceiling, floor}} {
			w, other := pair[0], pair[1]
			stop := line{corner(other, i-1), corner(other, i)}
			if fresh || w.sign*w.limit.side(stop.b) <= 0 {
				continue
			}
			knots = append(knots, cross(w.limit, window))
			window = line{w.limit.b, cross(w.limit, stop)}
			other.hull = append(other.hull[:0], window.b)
			w.hull = w.hull[:0]
			for j := w.touch; j < i; j++ {
				w.add(corner(w, j))
			}
			behind, fresh = other, true
		}
		low, high := corner(floor, i), corner(ceiling, i)
		lowers, raises := fresh || ceiling.limit.side(high) < 0, fresh || floor.limit.side(low) > 0
		if lowers {
			ceiling.limit, ceiling.touch = floor.tangent(high), i
		}
		if raises {
			floor.limit, floor.touch = ceiling.tangent(low), i
		}
		if lowers {
			ceiling.add(high)
		}
		if raises {
			floor.add(low)
		}
		fresh = false
	}

	first, end := f[0].x, f[len(f)-1].x
	if behind == nil {
		middle := func(x float64) point { return point{x, (floor.limit.at(x) + ceiling.limit.at(x)) / 2} }
		return []point{middle(first), middle(end)}
	}
	// The last segment turns as little as it can.
	return append(knots, cross(behind.limit, window), point{end, behind.limit.at(end)})
}

// cross returns the point of l where it meets the segment s.
func cross(l, s line) point {
	x := s.a.x
	if da, db := math.Abs(l.side(s.a)), math.Abs(l.side(s.b)); da > 0 {
		x = min(x+(s.b.x-x)*(da/(da+db)), s.b.x)
	}
	return point{x, l.at(x)}
}
