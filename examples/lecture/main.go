// Lecture retells Hung-yi Lee's lecture on a real daily series: it predicts
// tomorrow's births in the United States from those of the days before, first
// with straight lines and then with a sum of sigmoids.
//
//	go run ./examples/lecture [-out folder]
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/x/sigmoidnet"
	"github.com/x/sigmoidnet/examples/internal/births"
)

// The rate, the decay and the number of updates were chosen on the last fifth of the training days.
const (
	units     = 32
	batchSize = 32
	epochs    = 880 // About 120,000 updates.
	rate      = 0.3
	decay     = 3e-5
)

func main() {
	log.SetFlags(0)
	out := flag.String("out", filepath.Join("out", "lecture"), "the `folder` for the figures")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout, os.Stderr, *out)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, stdout, progress io.Writer, out string) error {
	table, err := sigmoidnet.ReadCSV(strings.NewReader(births.CSV), nil)
	if err != nil {
		return err
	}
	series, err := table.Series("births")
	if err != nil {
		return err
	}
	values := series.Values
	cut := len(values) * 4 / 5
	dates := series.Dates(cut, len(values))

	var results strings.Builder
	record := func(name string, m *sigmoidnet.Model, train, test windows) {
		fmt.Fprintf(&results, "%-22s %9.0f %9.0f\n", name, train.mae(m), test.mae(m))
	}
	var line *sigmoidnet.Model
	var train, test windows
	for _, days := range []int{1, 7, 28, 56} {
		train.x, train.y = sigmoidnet.Windows(values[:cut], days)
		test.x, test.y = sigmoidnet.Windows(values[cut-days:], days)
		if line, err = sigmoidnet.FitLinear(train.x, train.y, sigmoidnet.MAE{}); err != nil {
			return err
		}
		record(strings.Replace(fmt.Sprintf("linear, %d days", days), " 1 days", " 1 day", 1), line, train, test)
	}
	network, result, err := trainSigmoids(ctx, train, progress)
	if err != nil {
		return err
	}
	record(fmt.Sprintf("%d sigmoids, 56 days", units), network, train, test)

	fmt.Fprintf(stdout, "\nBirths a day in the US, predicted one day ahead. The test is the last 20%%, from %s.\n", dates[0].Format(time.DateOnly))
	fmt.Fprintf(stdout, "Data: %s.\n\n%-22s %9s %9s\n%s\n", births.Credit, "model", "train MAE", "test MAE", &results)
	return draw(stdout, out, result, dates, test, line, network)
}

// trainSigmoids is the lecture's recipe, on scaled data, with a falling rate and a little decay.
func trainSigmoids(ctx context.Context, data windows, progress io.Writer) (*sigmoidnet.Model, *sigmoidnet.Result, error) {
	scaler, err := sigmoidnet.NewScaler(data.x, data.y)
	if err != nil {
		return nil, nil, err
	}
	// Weekends pull the mean well below the median, and 56 inputs that all lean
	// the same way slow plain SGD. So move the centers to the mean.
	for j := range scaler.XCenter {
		scaler.XCenter[j] = stat.Mean(data.y, nil)
	}
	x, y := scaler.Scale(data.x, data.y)
	rows, days := x.Dims()
	updates := epochs * ((rows + batchSize - 1) / batchSize)
	model := sigmoidnet.NewModel(days, units, sigmoidnet.Sigmoid, nil)
	model.Init(nil)

	fmt.Fprintf(progress, "Training %d sigmoids on %d previous days, in batches of %d\n", units, days, batchSize)
	result, err := sigmoidnet.Train(ctx,
		&sigmoidnet.Loss{Model: model, X: x, Y: y, Decay: decay},
		&sigmoidnet.SGD{Rate: rate, Schedule: sigmoidnet.LinearSchedule(updates)},
		&sigmoidnet.TrainSettings{Epochs: epochs, BatchSize: batchSize, Progress: func(e sigmoidnet.Epoch) {
			if e.Number == 1 || e.Number%(epochs/5) == 0 {
				fmt.Fprintf(progress, "  epoch %3d   loss %4.0f\n", e.Number, e.Loss*scaler.YSpread)
			}
		}})
	if err != nil {
		return nil, nil, err
	}
	for i := range result.History {
		result.History[i].Loss *= scaler.YSpread // Back to births, for the figure.
	}
	return scaler.Fold(model), result, nil
}

// windows holds, for each day, the days before it and its own value.
type windows struct {
	x *mat.Dense
	y []float64
}

func (w windows) mae(m *sigmoidnet.Model) float64 {
	return sigmoidnet.Score(w.y, m.PredictTo(nil, w.x)).MAE
}
