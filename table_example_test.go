package sigmoidnet_test

import (
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/x/sigmoidnet"
)

func ExampleReadCSV() {
	const file = `Shop sales

Day;Takings;Weather
30.01.2024;1.204,50 €;dry
31.01.2024;n/a;wet
01.02.2024;987,00 €;dry
Total;2.191,50 €;
`
	table, err := sigmoidnet.ReadCSV(strings.NewReader(file), nil)
	if err != nil {
		log.Fatal(err)
	}
	takings, err := table.Column("takings")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(takings)
	fmt.Println(table.Columns())
	fmt.Println(table.Skipped())
	// Output:
	// [1204.5 NaN 987]
	// [{Day date 0} {Takings number 1} {Weather category 0}]
	// [{1 Shop sales} {7 Total;2.191,50 €}]
}

func ExampleCSVError() {
	table, err := sigmoidnet.ReadCSV(strings.NewReader("day,low\n1,2.5\n2,?0.2\n3,1.5\n"), nil)
	if err != nil {
		log.Fatal(err)
	}
	_, err = table.Column("low")
	fmt.Println(err)

	// A program can name its own flag in place of the setting.
	if e := new(sigmoidnet.CSVError); errors.As(err, &e) && e.Setting == "Missing" {
		fmt.Printf("try -missing %q\n", e.Cell)
	}
	// Output:
	// sigmoidnet: line 3: column "low": "?0.2" is not a number; CSVSettings.Missing can settle this
	// try -missing "?0.2"
}

func ExampleTable_Dataset() {
	flats, err := sigmoidnet.ReadCSV(strings.NewReader("area,town,rent\n50,Rome,900\n65,Oslo,1500\n,Oslo,1100\n80,Rome,1300\n"), nil)
	if err != nil {
		log.Fatal(err)
	}
	data, err := flats.Dataset("rent") // data.X and data.Y are what Fit takes
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.Inputs.Names(), data.Y, "left out:", data.LeftOut)

	// A second file gives the same columns, in the same order.
	more, err := sigmoidnet.ReadCSV(strings.NewReader("Town,Area\nrome,70\nBern,55\n"), nil)
	if err != nil {
		log.Fatal(err)
	}
	x, unusable, err := more.X(data.Inputs)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Row(nil, 0, x))
	fmt.Println(unusable[0])
	// Output:
	// [area town=Oslo town=Rome] [900 1500 1300] left out: 1
	// [70 0 1]
	// sigmoidnet: line 3: column "Town": "Bern" is not one of the known categories
}

func ExampleTable_Series() {
	const file = `month,sales,price
May 2024,,8
Apr 2024,140,9
Feb 2024,120,10
Jan 2024,100,10
`
	table, err := sigmoidnet.ReadCSV(strings.NewReader(file), nil)
	if err != nil {
		log.Fatal(err)
	}
	s, err := table.Series("sales")
	if err != nil {
		log.Fatal(err)
	}
	inputs, err := s.Inputs("price")
	if err != nil {
		log.Fatal(err)
	}
	x, _, err := s.X(inputs)
	if err != nil {
		log.Fatal(err)
	}
	n := len(s.Values)
	fmt.Println(s.Values, "by", s.Step)
	fmt.Println("next:", s.Dates(n, n+1)[0].Format(time.DateOnly), "at price", x.At(n, 0))
	// Output:
	// [100 120 NaN 140] by month
	// next: 2024-05-01 at price 8
}
