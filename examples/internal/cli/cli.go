// Package cli is what the programs that read a user's CSV file have in common:
// their flags, their messages, and their care with files.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/x/sigmoidnet"
)

// Main runs a program and exits: with 0 after success or -h, 1 after an error,
// and 130 after Ctrl-C, which cancels the context.
func Main(name string, run func(ctx context.Context, args []string, stdout, stderr io.Writer) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	done := make(chan error, 1)
	go func() { done <- run(ctx, os.Args[1:], os.Stdout, os.Stderr) }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		stop() // A second Ctrl-C ends the program at once.
		select {
		case err = <-done:
		case <-time.After(2 * time.Second): // It is busy with what cannot be cancelled, such as reading.
			err = context.Canceled
		}
	}
	switch {
	case err == nil || errors.Is(err, flag.ErrHelp):
		os.Exit(0)
	case errors.Is(err, context.Canceled):
		fmt.Fprintf(os.Stderr, "%s: interrupted; no file is left half written\n", name)
		os.Exit(130)
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", name, Explain(err))
	os.Exit(1)
}

// Program holds the flags and the streams of one run.
type Program struct {
	*flag.FlagSet
	Stdout, Stderr io.Writer

	Level  float64 // The percentage of values that a range should hold.
	Effort float64

	usage           string
	csv             sigmoidnet.CSVSettings
	font            *string
	inputs, outputs []string // the flags that name files
	shared          map[string]bool
}

// New returns a program that has the flags for reading CSV files, -level, -effort and -font.
// usage is what -h prints above the flags.
func New(name, usage string, stdout, stderr io.Writer) *Program {
	p := &Program{FlagSet: flag.NewFlagSet(name, flag.ContinueOnError), Stdout: stdout, Stderr: stderr, usage: usage, shared: map[string]bool{}}
	p.SetOutput(io.Discard)
	p.csvFlags()
	p.VisitAll(func(f *flag.Flag) { p.shared[f.Name] = true })
	p.Float64Var(&p.Level, "level", 90, "the `percentage` of true values that a range from low to high should hold")
	p.Float64Var(&p.Effort, "effort", 1, "a `factor` for the time spent: 0.1 for a quick look, 10 for a slightly better fit")
	p.font = p.InputFile("font", "a font `file` (.ttf, .otf or .ttc) for names in the figure, such as Chinese ones")
	return p
}

// Parse reads the flags, which may stand before or after the file's name, and
// returns that name, or "" if there is none. It refuses an output file that is
// also an input or another output.
func (p *Program) Parse(args []string) (file string, err error) {
	var files []string
	for len(args) > 0 {
		if err := p.FlagSet.Parse(args); errors.Is(err, flag.ErrHelp) {
			p.help()
			return "", err
		} else if err != nil {
			return "", fmt.Errorf("%s (-h lists the flags)", strings.Replace(err.Error(), "parse error", "give a plain number, such as 10", 1))
		}
		if args = p.Args(); len(args) > 0 {
			files, args = append(files, args[0]), args[1:]
		}
	}
	switch {
	case !(1 <= p.Level && p.Level < 100):
		return "", errors.New("-level must be a percentage, at least 1 and below 100, such as 90")
	case !(0 < p.Effort && p.Effort <= 1000):
		return "", errors.New("-effort must be above 0 and at most 1000")
	case len(files) > 1:
		return "", fmt.Errorf("give one file, not %q; a name with spaces needs quotation marks around it", files)
	case len(files) == 1:
		file = files[0]
	}
	return file, p.checkFiles(file)
}

func (p *Program) help() {
	fmt.Fprintln(p.Stdout, strings.TrimSpace(p.usage))
	for _, shared := range []bool{false, true} {
		group := flag.NewFlagSet("", flag.ContinueOnError)
		group.SetOutput(p.Stdout)
		p.VisitAll(func(f *flag.Flag) {
			if p.shared[f.Name] == shared {
				group.Var(f.Value, f.Name, f.Usage)
				group.Lookup(f.Name).DefValue = f.DefValue
			}
		})
		if shared {
			fmt.Fprintln(p.Stdout, "\nFor a CSV file that cannot be read without help:")
		} else {
			fmt.Fprintln(p.Stdout, "\nFlags:")
		}
		group.PrintDefaults()
	}
}

// Given reports whether the user set the named flag.
func (p *Program) Given(name string) (given bool) {
	p.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	return given
}

// Notef tells the user something that is no part of the result.
func (p *Program) Notef(format string, args ...any) {
	fmt.Fprintf(p.Stderr, format+"\n", args...)
}

// NoteEach notes the first few of n things, and counts the rest.
func (p *Program) NoteEach(n int, describe func(i int) string) {
	const most = 8
	for i := range min(n, most) {
		p.Notef("  %s", describe(i))
	}
	if n > most {
		p.Notef("  and %d more", n-most)
	}
}

// Progress returns a function that shows the share of the work that is done,
// if Stderr is a terminal, and one that erases it.
func (p *Program) Progress(label string) (show func(done float64), erase func()) {
	if !isTerminal(p.Stderr) {
		return func(float64) {}, func() {}
	}
	const width = 30
	shown := -1
	show = func(done float64) {
		if percent := int(100 * min(max(done, 0), 1)); percent != shown {
			shown = percent
			fmt.Fprintf(p.Stderr, "\r%s [%-*s] %3d%%", label, width, strings.Repeat("=", percent*width/100), percent)
		}
	}
	show(0)
	return show, func() { fmt.Fprintf(p.Stderr, "\r%*s\r", len(label)+width+10, "") }
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
