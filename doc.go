// Package sigmoidnet fits sums of sigmoids:
//
//	y = bias + cᵀσ(b + Wx)
//
// A straight line cannot follow a curve, however well it is trained. But any
// piecewise-linear curve is a constant plus flat–slope–flat ramps, a sigmoid is
// a smooth ramp, and so enough sigmoids follow any curve. This is the network
// with one hidden layer, as Hung-yi Lee's 2021 machine learning lecture builds it.
//
// A [Model] is exactly that formula in the units of your data, with all its
// parameters in one slice θ.
//
// # Fitting in one call
//
// [Fit] takes raw data, tunes itself on held-out rows and reports how good the
// result is. [FitForecaster] does the same for a series. [FitPiecewise] finds
// straight segments and their breakpoints, and [FitLinear] the best line. All
// minimise the mean absolute error, and all but the forecaster take another
// [Criterion]. [ReadCSV] turns a file into their arguments.
//
// # Step by step
//
// The lecture's steps are each a small piece, and each a file to read:
//
//   - hardsigmoid.go: a [PiecewiseLinear] curve is a sum of [Ramp] values.
//   - model.go: a [Model] is r = b + Wx, a = σ(r), y = bias + cᵀa.
//   - loss.go: a [Loss] gives L(θ), the mean absolute error, and its gradient g.
//   - optim.go: [SGD] steps θ ← θ − ηg.
//   - batch.go: [Batches] splits the rows at random for an epoch.
//
// [Train] is the loop that joins them.
//
// # Drawing and keeping
//
// [PlotFit], [PlotUnits] and the other Plot functions return a gonum plot to
// restyle, and [SavePlot] writes it. [Save] and [Load] keep a model as JSON,
// and [Model.WriteONNX] exports one.
//
// # Conventions
//
// Nil settings and zero fields select defaults. A nil random source in settings
// is a fixed seed, and the same seed gives the same bits on one machine with
// any number of cores. A function that returns an error does not panic; one
// that does not panics on a wrong shape, as gonum does. No function changes the
// data that it is given.
//
// On amd64 the arithmetic runs on AVX-512 or AVX2, chosen at run time. Other
// processors, and the build tags purego and noasm, get the same in portable Go.
package sigmoidnet
