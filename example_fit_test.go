package sigmoidnet_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
)

func ExampleFit() {
	x, y := mat.NewDense(200, 1, nil), make([]float64, 200)
	for i := range y { // Raw data, in whatever units it comes.
		x.Set(i, 0, 1000+40*float64(i))
		y[i] = 500 + 100*math.Sin(x.At(i, 0)/1000)
	}
	model, report, err := sigmoidnet.Fit(context.Background(), x, y, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("at 3000: %.0f, truly %.0f\n", model.Predict([]float64{3000}), 500+100*math.Sin(3))
	fmt.Printf("held-out R²: %.2f\n", report.Model.R2)
	// Output:
	// at 3000: 514, truly 514
	// held-out R²: 1.00
}

// With Hidden, the model is small enough to read. One sigmoid is a growth curve.
func ExampleFit_hidden() {
	days := mat.NewVecDense(8, []float64{0, 10, 20, 30, 40, 50, 60, 70})
	height := []float64{5.9, 9.4, 23.1, 51.8, 82.6, 96.1, 100.8, 101.3}

	model, _, err := sigmoidnet.Fit(context.Background(), days, height,
		&sigmoidnet.FitSettings{Hidden: 1, Criterion: sigmoidnet.MSE{}})
	if err != nil {
		log.Fatal(err)
	}
	w, b, c := model.W().At(0, 0), model.B()[0], model.C()[0]
	fmt.Printf("grows by %.0f, fastest on day %.0f\n", math.Abs(c), -b/w)
	// Output: grows by 97, fastest on day 30
}

func ExampleReport() {
	// Demand is lowest in mild weather, and takes no notice of the wind.
	x, y := mat.NewDense(300, 3, nil), make([]float64, 300)
	for i := range y {
		heat, wind, noise := float64(i%30), float64(i%7), 4*math.Sin(float64(i*i))
		x.SetRow(i, []float64{heat, wind, 230})
		y[i] = 100 + (heat-15)*(heat-15) + noise
	}
	model, report, err := sigmoidnet.Fit(context.Background(), x, y,
		&sigmoidnet.FitSettings{Names: []string{"heat", "wind", "volts"}, Effort: 0.2})
	if err != nil {
		log.Fatal(err)
	}

	// fmt.Println(report) prints all this and more.
	fmt.Printf("held-out MAE %.0f, a constant's %.0f\n", report.Model.MAE, 10*math.Round(report.Constant.MAE/10))
	fmt.Printf("importance %.1f, constant columns %v\n", report.Importance, report.ConstantColumns)
	lo, hi := report.Interval(model.Predict([]float64{25, 3, 230}), 0.9)
	fmt.Println("the 90% interval at 25° holds 200:", lo < 200 && 200 < hi)
	// Output:
	// held-out MAE 3, a constant's 60
	// importance [1.0 0.0 0.0], constant columns [2]
	// the 90% interval at 25° holds 200: true
}

func ExampleErrorQuantiles_Interval() {
	deciles := sigmoidnet.ErrorQuantiles{-4, -3, -2, -1, 0, 2, 4, 6, 8}
	lo, hi := deciles.Interval(100, 0.8)
	fmt.Printf("%.0f to %.0f\n", lo, hi)
	// Output: 96 to 108
}

func ExampleAverage() {
	up := sigmoidnet.NewModel(1, 1, sigmoidnet.ReLU, []float64{1, 0, 2, 0})    // 2·max(x, 0)
	down := sigmoidnet.NewModel(1, 1, sigmoidnet.ReLU, []float64{-1, 0, 2, 0}) // 2·max(−x, 0)
	abs, err := sigmoidnet.Average(up, down)
	if err != nil {
		log.Fatal(err)
	}
	_, units := abs.Dims()
	fmt.Println(units, "units:", abs.Predict([]float64{-3}), abs.Predict([]float64{5}))
	// Output: 2 units: 3 5
}

func ExampleScore() {
	fmt.Println(sigmoidnet.Score([]float64{1, 2, 6}, []float64{2, 2, 4}))
	// Output: MAE 1, RMSE 1.291, R² 0.6429
}
