package sigmoidnet_test

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/x/sigmoidnet"
)

func ExampleSave() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "model.json")

	model := sigmoidnet.NewModel(2, 2, sigmoidnet.Sigmoid, []float64{3, 1, -4, 0, -1, 0.25, 2, -1.5, 0.5})
	if err := sigmoidnet.Save(path, model); err != nil {
		fmt.Println(err)
	}
	text, _ := os.ReadFile(path)
	fmt.Printf("%s", text)
	// Output:
	// {
	//   "type": "sigmoidnet.Model",
	//   "version": 1,
	//   "activation": "sigmoid",
	//   "inputs": 2,
	//   "hidden": 2,
	//   "w": [
	//     [3, -4],
	//     [1, 0]
	//   ],
	//   "b": [-1, 0.25],
	//   "c": [2, -1.5],
	//   "bias": 0.5
	// }
}

func ExampleLoad() {
	var curve sigmoidnet.PiecewiseLinear
	if err := sigmoidnet.Load("testdata/v1/curve.json", &curve); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", curve.Predict(1.2))

	err := sigmoidnet.Load("testdata/v1/relu.json", &curve)
	fmt.Println(errors.Is(err, sigmoidnet.ErrModelFile), err)
	// Output:
	// 0.932
	// true sigmoidnet: testdata/v1/relu.json: bad model file: it holds a Model, not a PiecewiseLinear
}

func ExampleTableModel() {
	sold, err := sigmoidnet.ReadCSV(strings.NewReader(`area,city,price
40,Lyon,120
60,Lyon,180
80,Lyon,240
90,Lyon,270
30,Paris,290
50,Paris,350
70,Paris,410
100,Paris,500
`), nil)
	if err != nil {
		log.Fatal(err)
	}
	data, err := sold.Dataset("price")
	if err != nil {
		log.Fatal(err)
	}
	model, report, err := sigmoidnet.Fit(context.Background(), data.X, data.Y, &sigmoidnet.FitSettings{Activation: sigmoidnet.Identity})
	if err != nil {
		log.Fatal(err)
	}
	m := sigmoidnet.TableModel{Model: model, Target: data.Target, Inputs: data.Inputs, ErrorQuantiles: report.ErrorQuantiles}

	offered, err := sigmoidnet.ReadCSV(strings.NewReader("City;Area\nparis;60\nLyon;50\nRome;70\n"), nil)
	if err != nil {
		log.Fatal(err)
	}
	prices, unusable, err := m.Predict(offered)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f\n%v\n", prices, unusable[0])
	// Output:
	// [380 150 NaN]
	// sigmoidnet: line 4: column "City": "Rome" is not one of the known categories
}

//go:embed testdata/v1/table.json
var embeddedModel []byte

// A model that is compiled into the program answers requests, any number at once.
func Example_server() {
	var m sigmoidnet.TableModel
	if err := json.Unmarshal(embeddedModel, &m); err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /predict", func(w http.ResponseWriter, r *http.Request) {
		table, err := sigmoidnet.ReadCSV(http.MaxBytesReader(w, r.Body, 1<<20), nil)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		prices, unusable, err := m.Predict(table)
		if len(unusable) > 0 {
			err = unusable[0]
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		for _, price := range prices {
			lo, hi := m.Interval(price, 0.8)
			_, _ = fmt.Fprintf(w, "%.0f (%.0f to %.0f)\n", price, lo, hi)
		}
	})

	// A real program would end with http.ListenAndServe("localhost:8080", mux).
	for _, body := range []string{"city,area\nParis,45\nLyon,130\n", "city,area\nRome,45\n"} {
		reply := httptest.NewRecorder()
		mux.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/predict", strings.NewReader(body)))
		fmt.Printf("%d\n%s", reply.Code, reply.Body)
	}
	// Output:
	// 200
	// 204 (172 to 224)
	// 356 (323 to 376)
	// 400
	// sigmoidnet: line 2: column "city": "Rome" is not one of the known categories
}

func ExampleModel_String() {
	m := sigmoidnet.NewModel(2, 2, sigmoidnet.Sigmoid, []float64{3, 1, -4, 0, -1, 0.25, 2, -1.5, 1.0 / 3})
	fmt.Println(m)
	fmt.Printf("%.2f\n", sigmoidnet.NewModel(1, 1, sigmoidnet.Identity, []float64{0.97, 0, 1, 100.0 / 3}))
	// Output:
	// y = 0.3333333333333333
	//   + 2*sigmoid(-1 + 3*x1 - 4*x2)
	//   - 1.5*sigmoid(0.25 + 1*x1 + 0*x2)
	// y = 33.33 + 0.97*x
}

func ExampleModel_WriteONNX() {
	m := sigmoidnet.NewModel(8, 50, sigmoidnet.Sigmoid, nil)
	m.Init(nil)
	var file bytes.Buffer
	if err := m.WriteONNX(&file); err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(m.Theta()), "parameters in", file.Len(), "bytes")
	// Output: 501 parameters in 4263 bytes
}
