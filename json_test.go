package sigmoidnet_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/x/sigmoidnet"
)

type storable interface {
	json.Marshaler
	json.Unmarshaler
}

// storedKinds makes an empty value for each of some files in testdata/v1.
var storedKinds = map[string]func() storable{
	"sigmoid": func() storable { return new(sigmoidnet.Model) },
	"curve":   func() storable { return new(sigmoidnet.PiecewiseLinear) },
	"table":   func() storable { return new(sigmoidnet.TableModel) },
	// This file has none of the optional fields.
	"forecaster-linear": func() storable { return new(sigmoidnet.Forecaster) },
}

func version1File(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/v1/" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return bytes.TrimSpace(data)
}

func loadVersion1[T json.Unmarshaler](t *testing.T, name string, v T) T {
	t.Helper()
	if err := sigmoidnet.Load("testdata/v1/"+name+".json", v); err != nil {
		t.Fatal(err)
	}
	return v
}

func wantSameBits(t *testing.T, got, want []float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

// The predictions are NumPy's, from the same files.
func TestVersion1FilesStillPredict(t *testing.T) {
	var want map[string]struct {
		X         [][]float64
		Y, Lo, Hi []float64
		CSV       string
		Level     float64
	}
	if err := json.Unmarshal(version1File(t, "predictions"), &want); err != nil {
		t.Fatal(err)
	}
	check := func(name string, predict func([]float64) float64) {
		var got []float64
		for _, x := range want[name].X {
			got = append(got, predict(x))
		}
		if len(got) == 0 {
			t.Fatalf("no predictions for %s", name)
		}
		wantClose(t, name, got, want[name].Y, 1e-13)
	}
	for _, act := range allActivations {
		check(act.String(), loadVersion1(t, act.String(), new(sigmoidnet.Model)).Predict)
	}
	curve := loadVersion1(t, "curve", new(sigmoidnet.PiecewiseLinear))
	check("curve", func(x []float64) float64 { return curve.Predict(x[0]) })

	m, w := loadVersion1(t, "table", new(sigmoidnet.TableModel)), want["table"]
	y, _, err := m.Predict(tableOfText(t, w.CSV))
	if err != nil {
		t.Fatal(err)
	}
	wantClose(t, "table", y, w.Y, 1e-13)
	for i := range y {
		lo, hi := m.Interval(y[i], w.Level)
		wantClose(t, "interval", []float64{lo, hi}, []float64{w.Lo[i], w.Hi[i]}, 1e-13)
	}
}

func TestJSONKeepsEveryBit(t *testing.T) {
	rnd := rand.New(rand.NewPCG(3, 4))
	edges := []float64{0, math.Copysign(0, -1), 5e-324, -math.MaxFloat64, 0.1, 1e21, 1 << 53}
	for trial := range 40 {
		m := sigmoidnet.NewModel(1+rnd.IntN(5), 1+rnd.IntN(5), allActivations[trial%4], nil)
		for k := range m.Theta() {
			if m.Theta()[k] = math.Float64frombits(rnd.Uint64()); k%3 == 0 || math.IsNaN(m.Theta()[k]) {
				m.Theta()[k] = edges[rnd.IntN(len(edges))]
			}
		}
		type holder struct {
			Value   sigmoidnet.Model
			Pointer *sigmoidnet.Model
			Map     map[string]sigmoidnet.Model
		}
		data, err := json.MarshalIndent(holder{*m, m, map[string]sigmoidnet.Model{"a": *m}}, "", "\t")
		var back holder
		if err := errors.Join(err, json.Unmarshal(data, &back)); err != nil {
			t.Fatal(err)
		}
		for _, got := range []sigmoidnet.Model{back.Value, *back.Pointer, back.Map["a"]} {
			wantSameBits(t, got.Theta(), m.Theta())
			if !reflect.DeepEqual(&got, m) {
				t.Fatalf("got %v, want %v", got, m)
			}
		}
	}
}

func TestJSONOfValuesAndInAnyOrder(t *testing.T) {
	for name, fresh := range storedKinds {
		want := loadVersion1(t, name, fresh())
		byValue, err := json.Marshal(reflect.ValueOf(want).Elem().Interface())
		var generic any // Going through a map sorts the fields.
		err = errors.Join(err, json.Unmarshal(byValue, &generic))
		sorted, err2 := json.Marshal(generic)
		got := fresh()
		if err := errors.Join(err, err2, json.Unmarshal(sorted, got)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v: %v", name, got, want, err)
		}
	}
}

// wantRefused checks that data gives an error with these words, and changes nothing.
func wantRefused(t *testing.T, name string, data []byte, words string) {
	t.Helper()
	v, before := loadVersion1(t, name, storedKinds[name]()), loadVersion1(t, name, storedKinds[name]())
	err := v.UnmarshalJSON(data)
	if !errors.Is(err, sigmoidnet.ErrModelFile) || !strings.Contains(err.Error(), words) || strings.LastIndex(err.Error(), "sigmoidnet: ") != 0 {
		t.Errorf("%.300s\ngave %v, want %q", data, err, words)
	}
	if !reflect.DeepEqual(v, before) {
		t.Errorf("%.300s\nchanged the receiver", data)
	}
}

func TestJSONNamesTheDamage(t *testing.T) {
	for _, c := range [][4]string{
		{"sigmoid", `"version": 1`, `"version": 2, "depth": 3`, "version 2, newer"},
		{"sigmoid", `"version": 1`, `"version": 0`, `"version"`},
		{"sigmoid", `"version": 1`, `"version": "1"`, `"version"`},
		{"sigmoid", `.Model`, `.Forecaster`, "holds a Forecaster, not a Model"},
		{"sigmoid", `"sigmoid"`, `"tanh"`, `activation "tanh"`},
		{"sigmoid", `"sigmoid"`, "\"\xff\"", "not UTF-8"},
		{"sigmoid", `"inputs": 2`, `"inputs": 2000000000`, "w[0] has length 2"},
		{"sigmoid", `"inputs": 2`, `"inputs": 2.5`, "inputs: 2.5 is not a whole number"},
		{"sigmoid", `"hidden": 3`, `"hidden": 2000000000`, "lengths 3, 3 and 3"},
		{"sigmoid", `"hidden": 3`, `"hidden": -3`, "must be positive"},
		{"sigmoid", `"bias"`, `"Bias"`, `"Bias" is unknown`},
		{"sigmoid", `"bias"`, `"bias": 1, "bias"`, `"bias" is given twice`},
		{"sigmoid", `-0.479284466166031`, `1e999`, "w[1][0]: 1e999 is not finite"},
		{"sigmoid", `-0.479284466166031`, `NaN`, "line 9"},
		{"sigmoid", `-0.479284466166031`, `"NaN"`, "w[1][0]"},
		{"sigmoid", `-0.479284466166031,`, ``, "w[1] has length 1"},
		{"sigmoid", "\n}", "\n} {}", "after top-level value"},
		{"curve", `2.4000000000000004`, `1`, "xs[4]"},
		{"curve", `, 3]`, `]`, "xs has 5 values but ys has 6"},
		{"table", `"Lyon", `, ``, "make 3 columns of x, but the model takes 4"},
		{"table", `"Lyon"`, `"PARIS"`, `category "Paris" twice`},
		{"table", `"area"`, `"city"`, "used twice"},
		{"table", `-53.897647956360316`, `0`, "ascending"},
		{"table", `189.9207064691307`, `true`, "file: model: c[1]: `true` is not a number"},
	} {
		good := string(version1File(t, c[0]))
		if !strings.Contains(good, c[1]) {
			t.Fatalf("%s lacks %s", c[0], c[1])
		}
		wantRefused(t, c[0], []byte(strings.Replace(good, c[1], c[2], 1)), c[3])
	}
	for name := range storedKinds {
		for _, data := range []string{"", " ", "null", "{}", "[]", "1", `"a"`, strings.Repeat("[", 20000)} {
			wantRefused(t, name, []byte(data), "")
		}
		if err := json.Unmarshal([]byte("null"), storedKinds[name]()); err == nil {
			t.Errorf("%s: null passed through encoding/json", name)
		}
	}
}

func TestJSONRefusesEveryCutNullAndOmission(t *testing.T) {
	for name, fresh := range storedKinds {
		good := version1File(t, name)
		for n := range good {
			if fresh().UnmarshalJSON(good[:n]) == nil {
				t.Errorf("%s loads from its first %d bytes", name, n)
			}
		}

		var root any
		if err := json.Unmarshal(good, &root); err != nil {
			t.Fatal(err)
		}
		refused := func() {
			data, _ := json.Marshal(root)
			wantRefused(t, name, data, "")
		}
		var walk func(v any)
		walk = func(v any) {
			list, _ := v.([]any)
			for i, item := range list {
				list[i] = nil
				refused()
				list[i] = item
				walk(item)
			}
			object, _ := v.(map[string]any)
			for _, key := range slices.Sorted(maps.Keys(object)) {
				item := object[key]
				object[key] = nil
				refused()
				if delete(object, key); key != "errors" {
					refused()
				}
				object[key] = item
				walk(item)
			}
		}
		walk(root)
	}
}

func TestJSONAllocatesInProportion(t *testing.T) {
	for _, body := range []string{
		`"inputs":2000000000,"hidden":1,"w":[[0]],"b":[0],"c":[0]`,
		`"inputs":1,"hidden":1,"b":[0],"c":[0],"w":[0` + strings.Repeat(",0", 20000) + `]`,
		`"inputs":1,"hidden":1,"b":[0],"c":[0],"w":[[]` + strings.Repeat(",[]", 20000) + `]`,
	} {
		data := []byte(`{"type":"sigmoidnet.Model","version":1,"activation":"relu","bias":0,` + body + `}`)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := new(sigmoidnet.Model).UnmarshalJSON(data)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > uint64(20*len(data)+100_000) {
			t.Errorf("%d bytes allocated %d, with the error %v", len(data), used, err)
		}
	}
}

func TestJSONRefusesToWriteWhatItCannotRead(t *testing.T) {
	good := sigmoidnet.NewModel(1, 1, sigmoidnet.ReLU, nil)
	in := sigmoidnet.Inputs{{Name: "x"}}
	for _, v := range []json.Marshaler{
		sigmoidnet.Model{}, sigmoidnet.PiecewiseLinear{}, sigmoidnet.TableModel{},
		sigmoidnet.NewModel(1, 1, sigmoidnet.ReLU, []float64{0, math.Inf(1), 0, 0}),
		sigmoidnet.TableModel{Model: good},
		sigmoidnet.TableModel{Model: good, Inputs: in, ErrorQuantiles: []float64{math.NaN()}},
		sigmoidnet.TableModel{Model: good, Inputs: in, Target: "\xff"},
	} {
		if data, err := v.MarshalJSON(); err == nil || !strings.HasPrefix(err.Error(), "sigmoidnet: ") {
			t.Errorf("%v gave %s, %v", v, data, err)
		}
	}
	if err := (*sigmoidnet.Model)(nil).UnmarshalJSON(version1File(t, "relu")); err == nil {
		t.Error("a nil receiver gave no error")
	}
}

// fuzzStored checks that whatever loads can be used, and saves and loads to the same value.
func fuzzStored[T storable](f *testing.F, name string, use func(T)) {
	f.Add(version1File(f, name))
	f.Fuzz(func(t *testing.T, data []byte) {
		v, back := storedKinds[name](), storedKinds[name]()
		if err := v.UnmarshalJSON(data); err != nil {
			if !errors.Is(err, sigmoidnet.ErrModelFile) || !reflect.DeepEqual(v, back) {
				t.Fatalf("the error %v left %v", err, v)
			}
			return
		}
		use(v.(T))
		first, err := v.MarshalJSON()
		err = errors.Join(err, back.UnmarshalJSON(first))
		second, err2 := back.MarshalJSON()
		if err != nil || err2 != nil || !bytes.Equal(first, second) {
			t.Fatalf("%s became %s: %v, %v", first, second, err, err2)
		}
	})
}

func FuzzModelJSON(f *testing.F) {
	fuzzStored(f, "sigmoid", func(m *sigmoidnet.Model) {
		inputs, _ := m.Dims()
		m.Predict(make([]float64, inputs))
	})
}

func FuzzPiecewiseLinearJSON(f *testing.F) {
	fuzzStored(f, "curve", func(p *sigmoidnet.PiecewiseLinear) { p.Predict(1) })
}

func FuzzTableModelJSON(f *testing.F) {
	table := tableOfText(f, "area,city\n50,Paris\n70,Rome\n")
	fuzzStored(f, "table", func(m *sigmoidnet.TableModel) {
		_, _, _ = m.Predict(table)
		m.Interval(0, 0.9)
	})
}

func BenchmarkSaveAndLoad(b *testing.B) {
	for _, shape := range [][2]int{{8, 400}, {98, 400}, {998, 1000}} {
		m, path := sigmoidnet.NewModel(shape[0], shape[1], sigmoidnet.Sigmoid, nil), b.TempDir()+"/model.json"
		m.Init(nil)
		if err := sigmoidnet.Save(path, m); err != nil {
			b.Fatal(err)
		}
		run := func(name string, f func() error) {
			b.Run(fmt.Sprintf("%s/%dx%d", name, shape[0], shape[1]), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := f(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("Save", func() error { return sigmoidnet.Save(path, m) })
		run("Load", func() error { return sigmoidnet.Load(path, m) })
	}
}
