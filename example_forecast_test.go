package sigmoidnet_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
)

func ExampleFitForecaster() {
	// Ten weeks of views that grow by 5 a day, and dip at weekends.
	week := []float64{0, 40, 60, 50, 20, -80, -90}
	var views []float64
	for day := range 70 {
		views = append(views, 1000+5*float64(day)+week[day%7])
	}

	f, report, err := sigmoidnet.FitForecaster(context.Background(), views, nil)
	if err != nil {
		log.Fatal(err)
	}
	next, err := f.Forecast(views, 7)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("season %d, next week %.0f\n", report.Season, next)
	// Output: season 7, next week [1350 1395 1420 1415 1390 1295 1290]
}

func ExampleForecaster_ForecastInterval() {
	// The price is known for 60 days of sales, and for 3 days more.
	price, sales := mat.NewVecDense(63, nil), make([]float64, 63)
	for day := range sales {
		price.SetVec(day, float64(4+day*day%11%3))
		sales[day] = 200 - 20*price.AtVec(day) + float64(day*day*day%13-6)/2
	}
	past := sales[:60]

	f, _, err := sigmoidnet.FitForecaster(context.Background(), past, &sigmoidnet.ForecastSettings{
		X: price, Lags: []int{1}, Difference: sigmoidnet.Never, Log: sigmoidnet.Never,
	})
	if err != nil {
		log.Fatal(err)
	}
	next, err := f.ForecastInterval(past, price, 3, 0.9)
	if err != nil {
		log.Fatal(err)
	}
	for h, y := range next.Values {
		fmt.Printf("at a price of %.0f: %.0f, from %.0f to %.0f\n", price.AtVec(next.Start+h), y, next.Low[h], next.High[h])
	}
	// Output:
	// at a price of 4: 121, from 117 to 124
	// at a price of 4: 120, from 115 to 124
	// at a price of 6: 80, from 75 to 84
}

func ExampleForecaster_Backtest() {
	var y []float64
	for t := range 100 {
		y = append(y, float64(2*t+10*(t%4)))
	}
	f, _, err := sigmoidnet.FitForecaster(context.Background(), y[:80], nil)
	if err != nil {
		log.Fatal(err)
	}
	// The forecaster has not seen the last 20 values.
	errs, err := f.Backtest(y, nil, 80, 2)
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range errs {
		fmt.Printf("%d ahead: error %.1f, against %.1f for the last season\n", e.Ahead, e.Model, e.LastSeason)
	}
	// Output:
	// 1 ahead: error 0.0, against 8.0 for the last season
	// 2 ahead: error 0.0, against 8.0 for the last season
}
