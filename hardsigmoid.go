package sigmoidnet

// hardSigmoid is flat at 0 up to r = −3, flat at 1 from r = 3, and straight between.
func hardSigmoid(r float64) float64 { return min(max((r+3)/6, 0), 1) }

// Ramp is a hard sigmoid given by its ends: 0 up to X0, Height from X1 on, and
// straight between.
type Ramp struct{ X0, X1, Height float64 }

// Predict returns the ramp's value at x.
func (r Ramp) Predict(x float64) float64 {
	switch {
	case x <= r.X0:
		return 0
	case x >= r.X1:
		return r.Height
	}
	return r.Height * ((x - r.X0) / (r.X1 - r.X0))
}
