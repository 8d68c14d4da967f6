package sigmoidnet_test

import (
	"bytes"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/x/sigmoidnet"
)

func TestSaveWritesVersion1(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.json")
	for name, fresh := range storedKinds {
		err := sigmoidnet.Save(path, loadVersion1(t, name, fresh()))
		if got, _ := os.ReadFile(path); err != nil || string(got) != string(version1File(t, name))+"\n" {
			t.Errorf("%s was saved as %s: %v", name, got, err)
		}
	}
}

func TestSaveOfABadModelKeepsTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.json")
	m := loadVersion1(t, "relu", new(sigmoidnet.Model))
	if err := sigmoidnet.Save(path, m); err != nil {
		t.Fatal(err)
	}
	m.SetBias(math.NaN())
	for _, bad := range []*sigmoidnet.Model{m, nil} {
		if sigmoidnet.Save(path, bad) == nil {
			t.Errorf("saved %v", bad)
		}
	}
	wantOnlyFile(t, path, "relu")
}

// wantOnlyFile checks that path holds a version-1 file, and is alone in its folder.
func wantOnlyFile(t *testing.T, path, name string) {
	t.Helper()
	data, _ := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	if len(files) != 1 || !bytes.Equal(bytes.TrimSpace(data), version1File(t, name)) {
		t.Errorf("the folder has %v, and the file %.200s", files, data)
	}
}

func TestLoadErrors(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "model.json")
	var m sigmoidnet.Model
	if err := sigmoidnet.Load(path, &m); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	if sigmoidnet.Load(dir, &m) == nil || sigmoidnet.Load("testdata/v1/relu.json", nil) == nil {
		t.Error("a folder or a nil model gave no error")
	}
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, 512<<20+1)); err != nil {
		t.Fatal(err)
	}
	for file, words := range map[string]string{path: "limit of 512 MiB", "testdata/v1/curve.json": "holds a PiecewiseLinear"} {
		err := sigmoidnet.Load(file, &m)
		if !errors.Is(err, sigmoidnet.ErrModelFile) || !strings.HasPrefix(err.Error(), "sigmoidnet: "+file) || !strings.Contains(err.Error(), words) {
			t.Errorf("%s gave %v", file, err)
		}
	}
}

func TestLoadAFileFromAWindowsEditor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.json")
	text := "\ufeff" + strings.ReplaceAll(string(version1File(t, "table")), "\n", "\r\n")
	var m sigmoidnet.TableModel
	err := errors.Join(os.WriteFile(path, []byte(text), 0o600), sigmoidnet.Load(path, &m))
	if err != nil || !reflect.DeepEqual(&m, loadVersion1(t, "table", new(sigmoidnet.TableModel))) {
		t.Errorf("got %v, %v", m, err)
	}
}

func tableOfText(t testing.TB, text string) *sigmoidnet.Table {
	t.Helper()
	table, err := sigmoidnet.ReadCSV(strings.NewReader(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestTableModelKeepsAwkwardNames(t *testing.T) {
	const text = "\"a \"\"b\"\", [c]: {d}\\\",temp \xb0C,<y>\ncaf\xe9,1,1\n=1+x,2,2\ncaf\xe9,3,3\n=1+X,4,4\n损失,,5\n损失,6,6\n"
	data, err := tableOfText(t, text).Dataset("<y>")
	if err != nil {
		t.Fatal(err)
	}
	m := sigmoidnet.TableModel{Model: sigmoidnet.NewModel(4, 2, sigmoidnet.Sigmoid, nil), Target: data.Target, Inputs: data.Inputs}
	m.Model.Init(nil)
	var back sigmoidnet.TableModel
	path := filepath.Join(t.TempDir(), "model.json")
	if err := errors.Join(sigmoidnet.Save(path, m), sigmoidnet.Load(path, &back)); err != nil || !reflect.DeepEqual(m, back) {
		t.Fatalf("%v became %v: %v", m, back, err)
	}
	y, unusable, err := back.Predict(tableOfText(t, text))
	if err != nil || len(unusable) != 1 || unusable[0].Line != 6 || !math.IsNaN(y[4]) {
		t.Fatalf("got %v, %v, %v", y, unusable, err)
	}
	wantClose(t, "y", append(y[:4], y[5]), m.Model.PredictTo(nil, data.X), 1e-14)
}

func TestTableModelPredictErrors(t *testing.T) {
	good, table := loadVersion1(t, "table", new(sigmoidnet.TableModel)), tableOfText(t, "area,town\n1,a\n2,b\n")
	narrow := *good
	narrow.Inputs = good.Inputs[:1]
	for _, c := range []struct {
		m     *sigmoidnet.TableModel
		table *sigmoidnet.Table
		words string
	}{{nil, table, "nil"}, {good, nil, "nil"}, {good, table, `"city"`}, {&narrow, table, "the model takes 4"}} {
		if _, _, err := c.m.Predict(c.table); err == nil || !strings.Contains(err.Error(), c.words) {
			t.Errorf("got %v, want %q", err, c.words)
		}
	}
}
