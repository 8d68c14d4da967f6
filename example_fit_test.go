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
	// Raw data, in whatever units it comes.
	x, y := mat.NewDense(200, 1, nil), make([]float64, 200)
	for i := range y {
		x.Set(i, 0, 1000+40*float64(i))
		y[i] = 500 + 100*math.Sin(x.At(i, 0)/1000)
	}

	model, report, err := sigmoidnet.Fit(context.Background(), x, y, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("at 3000: %.0f, truly %.0f\n", model.Predict([]float64{3000}), 500+100*math.Sin(3))
	fmt.Println("beats a straight line:", report.Model.MAE < report.Linear.MAE)
	// Output:
	// at 3000: 514, truly 514
	// beats a straight line: true
}
