package segmented

import (
	"math"
	"slices"
)

// cuts returns the numbers of n+1 points, the first and last among them, that
// cut the data into runs which each lie near a line. It starts from many short
// runs and keeps joining the two neighbours that lose least by it.
func (s *squares) cuts(n int) []int {
	cuts := s.evenCuts(max(1024, 4*n))
	runs := make([]line, len(cuts)-1)
	for j := range runs {
		runs[j] = s.tree.sum(cuts[j]+1, cuts[j+1]+1)
	}
	runs[0] = runs[0].plus(s.tree.sum(0, 1))
	loss := func(j int) float64 { return runs[j].plus(runs[j+1]).rss - runs[j].rss - runs[j+1].rss }
	losses := make([]float64, len(runs)-1)
	for j := range losses {
		losses[j] = loss(j)
	}
	for len(runs) > n {
		j, least := 0, losses[0]
		for i, l := range losses {
			if l < least {
				j, least = i, l
			}
		}
		runs[j] = runs[j].plus(runs[j+1])
		runs, cuts, losses = slices.Delete(runs, j+1, j+2), slices.Delete(cuts, j+1, j+2), slices.Delete(losses, j, j+1)
		for i := max(j-1, 0); i < min(j+1, len(losses)); i++ {
			losses[i] = loss(i)
		}
	}
	return cuts
}

// evenCuts returns the numbers of up to n+1 points, evenly spaced in rank.
func (s *squares) evenCuts(n int) []int {
	last := len(s.x) - 1
	n = min(n, last)
	cuts := make([]int, n+1)
	for j := range cuts {
		cuts[j] = int(int64(j) * int64(last) / int64(n))
	}
	return cuts
}

// A planner finds good knots among a grid of points by dynamic programming. For
// each count of segments and each grid point it keeps the cheapest curve that
// ends there. Continuity makes that a heuristic, since a dearer curve may end
// at a more useful height.
type planner struct {
	s     *squares
	grid  []int
	runs  [][]line // runs[b][a] has the points after grid[a], up to grid[b]
	ends  []line   // the curves of the latest count, by their last grid point
	links [][]int  // links[k][b] is the knot before b in a curve of k+1 segments
}

// mostPlanned is the most segments that a planner is made for.
const mostPlanned = 64

// newPlanner returns a planner whose grid suits the given number of segments.
func (s *squares) newPlanner(segments int) *planner {
	size := 32 + 3*segments
	grid := s.evenCuts(2 * size)
	if len(grid) < len(s.x) {
		grid = append(s.evenCuts(size), s.cuts(size)...)
		slices.Sort(grid)
		grid = slices.Compact(grid)
	}
	p := &planner{s: s, grid: grid, runs: make([][]line, len(grid)), ends: []line{s.tree.sum(0, 1)}}
	store := make([]line, len(grid)*(len(grid)-1)/2)
	for b := 1; b < len(grid); b++ {
		p.runs[b], store = store[:b], store[b:]
		cell := s.tree.sum(grid[b-1]+1, grid[b]+1)
		for a, run := range p.runs[b-1] {
			run.add(&cell)
			p.runs[b][a] = run
		}
		p.runs[b][b-1] = cell
	}
	return p
}

// extend adds a segment to every curve.
func (p *planner) extend() {
	k := len(p.links)
	ends, links := make([]line, len(p.grid)), make([]int, len(p.grid))
	for b := k + 1; b < len(p.grid); b++ {
		best := line{rss: math.Inf(1)}
		links[b] = k
		for a := min(b, len(p.ends)) - 1; a >= k; a-- {
			if p.ends[a].rss+p.runs[b][a].rss >= best.rss {
				continue
			}
			if l := p.ends[a].plus(p.runs[b][a]); l.rss < best.rss {
				best, links[b] = l, a
			}
		}
		ends[b] = best.at(p.s.x[p.grid[b]])
	}
	p.ends, p.links = ends, append(p.links, links)
}

// plan returns the knots of a curve of the given number of segments.
func (p *planner) plan(segments int) []knot {
	for len(p.links) < segments {
		p.extend()
	}
	knots := make([]knot, segments+1)
	b := len(p.grid) - 1
	for k := segments; k > 0; k-- {
		knots[k], b = p.s.on(p.grid[b]), p.links[k-1][b]
	}
	knots[0] = p.s.on(0)
	return knots
}

// start returns promising knots for the given number of segments.
func (s *squares) start(segments int) []knot {
	if segments <= mostPlanned {
		return s.newPlanner(segments).plan(segments)
	}
	// Spare cuts let continuity have its say in which ones stay.
	var knots []knot
	for _, i := range s.cuts(2 * segments) {
		knots = append(knots, s.on(i))
	}
	return s.resize(knots, segments)
}
