package sigmoidnet

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Scores says how close predictions are to their targets.
type Scores struct {
	MAE  float64 // The mean absolute error.
	RMSE float64 // The root of the mean squared error.
	// R2 is the share of y's variance that is explained: 1 is perfect, 0 is as
	// good as y's mean, and less is worse. If y is constant, it is 1 for a
	// perfect prediction and otherwise 0.
	R2 float64
}

// String returns the three scores on one line.
func (s Scores) String() string {
	return fmt.Sprintf("MAE %.4g, RMSE %.4g, R² %.4f", s.MAE, s.RMSE, s.R2)
}

// Score compares predictions with their targets y. With no rows, or a NaN among
// them, every score is NaN. Score panics if the lengths differ.
func Score(y, predicted []float64) Scores {
	mustLen("predicted", len(predicted), len(y))
	return weightedScore(y, predicted, nil)
}

// weightedScore is Score with row weights, which may be nil.
func weightedScore(y, predicted, weights []float64) Scores {
	if len(y) == 0 {
		return Scores{math.NaN(), math.NaN(), math.NaN()}
	}
	share := rowShares(len(y), weights)
	var mae, mean float64 // The mean is taken from y[0], so a constant leaves no rounding.
	for i := range y {
		mae += share(i) * math.Abs(y[i]-predicted[i])
		mean += share(i) * (y[i] - y[0])
	}
	rmse := rootMeanSquare(len(y), share, func(i int) float64 { return y[i] - predicted[i] })
	sd := rootMeanSquare(len(y), share, func(i int) float64 { return y[i] - y[0] - mean })
	s := Scores{MAE: mae, RMSE: rmse, R2: 1 - (rmse/sd)*(rmse/sd)}
	switch {
	case rmse == 0:
		s.R2 = 1
	case sd == 0 && rmse > 0:
		s.R2 = 0
	}
	return s
}

// rowShares returns each of n rows' share of the weights, which may be nil.
func rowShares(n int, weights []float64) func(row int) float64 {
	if weights == nil {
		share := 1 / float64(n)
		return func(int) float64 { return share }
	}
	sum := floats.Sum(weights)
	return func(i int) float64 { return weights[i] / sum }
}

// rootMeanSquare divides by the largest value first, so that no square overflows or vanishes.
func rootMeanSquare(n int, share, value func(row int) float64) float64 {
	var largest, sum float64
	for i := range n {
		largest = max(largest, math.Abs(value(i)))
	}
	if largest == 0 || math.IsInf(largest, 1) {
		return largest
	}
	for i := range n {
		v := value(i) / largest
		sum += share(i) * v * v
	}
	return largest * math.Sqrt(sum)
}
