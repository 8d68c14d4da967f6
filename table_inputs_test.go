package sigmoidnet_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/x/sigmoidnet"
)

const flatsFile = `id,sold,owner,area,town,garage,floors,rent
1,2024-01-01,Al,50,ROME.,None,,500
2,2024-01-02,Bo,,Bern,Double,,600
3,2024-01-03,Cy,70,Oslo,Single,2,700
4,2024-01-04,Di,80,Rome,None,,NA
5,2024-01-05,Ed,90,Rome,Single,,900
6,2024-01-06,Flo,99,?,None,,990
`

func TestDataset(t *testing.T) {
	table := readTable(t, flatsFile, nil)
	for inputs, want := range map[string]string{
		"":        "[area town=Oslo town=Rome garage=None garage=Single] [50 0 1 1 0 70 1 0 0 1 90 0 1 0 1] [500 700 900] [0 2 4] 3",
		"ID":      "[id] [1 2 3 5 6] [500 600 700 900 990] [0 1 2 4 5] 1",
		"floors ": "[floors] [2] [700] [2] 5",
	} {
		d, err := table.Dataset("Rent", strings.Fields(inputs)...)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(d.Inputs.Names(), d.X.RawMatrix().Data, d.Y, d.Rows, d.LeftOut); got != want || d.Target != "rent" {
			t.Errorf("inputs %q: got %s, want %s", inputs, got, want)
		}
	}
	for input, words := range map[string]string{"rent": "twice", "sold": "dates", "size": `"area"`} {
		_, err := table.Dataset("rent", input)
		wantCSVError(t, err, 0, "", words)
	}
	_, err := table.Dataset("town")
	wantCSVError(t, err, 2, "", "nor is any other")
	_, err = readTable(t, "x,y\n1,1\nlots,2\n3,3\n", nil).Dataset("y")
	wantCSVError(t, err, 3, "Missing", `"lots"`)

	var names strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&names, "n%d,1\n", i)
	}
	_, err = readTable(t, "name,y\n"+names.String(), nil).Dataset("y", "name")
	wantCSVError(t, err, 0, "", "too many")
}

func TestTableX(t *testing.T) {
	d, err := readTable(t, flatsFile, nil).Dataset("rent", "area", "town")
	if err != nil {
		t.Fatal(err)
	}
	saved, err := json.Marshal(d.Inputs)
	if err != nil {
		t.Fatal(err)
	}
	var in sigmoidnet.Inputs
	if err := json.Unmarshal(saved, &in); err != nil {
		t.Fatal(err)
	}
	second := readTable(t, "TOWN;Area\nrome;1,5\nBern;2\nOslo;\n oslo ;4\n", nil)
	x, unusable, err := second.X(in)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(x.RawMatrix().Data), "[1.5 0 1 2 NaN NaN NaN 1 0 4 1 0]"; got != want || len(unusable) != 2 {
		t.Fatalf("got %s and %v, want %s", got, unusable, want)
	}
	wantCSVError(t, unusable[0], 3, "", `"Bern"`)
	wantCSVError(t, unusable[1], 4, "", "missing")
	if cells, err := second.Text("area"); err != nil || strings.Join(cells, "|") != "1,5|2||4" {
		t.Errorf("got the cells %q, %v", cells, err)
	}
	_, _, err = second.X(nil)
	wantCSVError(t, err, 0, "", "no inputs")
	_, _, err = readTable(t, "area\n1\n", nil).X(in)
	wantCSVError(t, err, 0, "", `"town"`)
}
