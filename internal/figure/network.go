package figure

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Network is a diagram of the columns x, r, a and y.
type Network struct {
	Inputs, Units []int       // the numbers, from 0, of those shown
	Names         []string    // of the inputs shown; may be nil
	W             [][]float64 // by unit shown, then by input shown
	C             []float64
	Headings      [4]string
}

// Diagram returns a figure of n, without axes.
func (n Network) Diagram(caption string) *plot.Plot {
	p := blank()
	p.HideAxes()
	p.X.Label.Text, p.X.Label.TextStyle.Font.Size = caption, 9
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 1, 0, 1
	p.Add(n)
	p.Legend.Top = false // away from the headings
	p.Legend.Add("weight > 0", Line{Style: Solid(Blue, 2)})
	p.Legend.Add("weight < 0", Line{Style: Solid(Red, 2)})
	return p
}

// Plot implements plot.Plotter.
func (n Network) Plot(c draw.Canvas, p *plot.Plot) {
	const headingHeight = 22
	top := c.Max.Y - headingHeight
	height := top - c.Min.Y
	radius := max(1, min(14, 0.42*height/vg.Length(max(len(n.Inputs), len(n.Units)))))
	label := centred(p, min(11, 1.05*radius), Ink)
	name := centred(p, min(9.5, 1.3*radius), Ink)
	name.XAlign = text.XRight

	left := c.Min.X
	for _, s := range n.Names {
		left = max(left, c.Min.X+name.Width(s)+5)
	}
	left += radius + 1
	heading := centred(p, max(1, min(10, (c.Max.X-left)/24)), Ink)
	right := c.Max.X - max(radius, heading.Width(n.Headings[3])/2)
	at := func(column, i, of int) vg.Point {
		across := [...]vg.Length{0, 0.42, 0.69, 1}[column]
		return vg.Point{X: left + across*(right-left), Y: top - height*(vg.Length(i)+0.5)/vg.Length(of)}
	}
	y := at(3, 0, 1)

	var first, second []edge
	for i, row := range n.W {
		r, a := at(1, i, len(n.Units)), at(2, i, len(n.Units))
		for j, w := range row {
			first = append(first, edge{at(0, j, len(n.Inputs)), r, w})
		}
		second = append(second, edge{a, y, n.C[i]})
		c.StrokeLines(Solid(Grey, 0.8), []vg.Point{r, a})
		tip := a.Sub(vg.Point{X: radius})
		c.FillPolygon(Grey, []vg.Point{tip, tip.Add(vg.Point{X: -6, Y: 2.3}), tip.Add(vg.Point{X: -6, Y: -2.3})})
	}
	drawEdges(c, first, min(3, radius/4))
	drawEdges(c, second, min(3, radius/4))

	for j, number := range n.Inputs {
		pt, half := at(0, j, len(n.Inputs)), vg.Point{X: radius, Y: radius}
		node(c, vg.Rectangle{Min: pt.Sub(half), Max: pt.Add(half)}.Path(), Tint(Orange, 0.3), Ink)
		c.FillText(label, pt, "x"+Subscript(number+1))
		if n.Names != nil {
			c.FillText(name, pt.Sub(vg.Point{X: radius + 5}), n.Names[j])
		}
	}
	circle := func(pt vg.Point, fill color.Color, s string) {
		node(c, disc(nil, pt, radius), fill, Ink)
		c.FillText(label, pt, s)
	}
	for i, number := range n.Units {
		circle(at(1, i, len(n.Units)), color.White, "r"+Subscript(number+1))
		circle(at(2, i, len(n.Units)), Tint(Blue, 0.18), "a"+Subscript(number+1))
	}
	circle(y, Tint(Red, 0.2), "y")
	for column, s := range n.Headings {
		c.FillText(heading, vg.Point{X: at(column, 0, 1).X, Y: c.Max.Y - 7}, s)
	}
}

type edge struct {
	from, to vg.Point
	weight   float64
}

// drawEdges draws one layer's edges, the heaviest widest, darkest and on top.
func drawEdges(c draw.Canvas, edges []edge, widest vg.Length) {
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(math.Abs(a.weight), math.Abs(b.weight)) })
	heaviest := math.Abs(edges[len(edges)-1].weight)
	for _, e := range edges {
		ink, share := Grey, 0.0
		if e.weight != 0 {
			ink, share = Blue, math.Abs(e.weight)/heaviest
		}
		if e.weight < 0 {
			ink = Red
		}
		c.StrokeLines(Solid(Tint(ink, 0.25+0.75*share), 0.3+widest*vg.Length(share)), []vg.Point{e.from, e.to})
	}
}
