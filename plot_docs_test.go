package sigmoidnet_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// Each Go block of these pages follows a comment that names a function, and
// must be the body of that Example or the whole of that helper.
func TestDocsQuoteExamples(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	tutorial := read("example_tutorial_test.go")
	code := map[string]string{}
	for _, f := range regexp.MustCompile(`(?ms)^func (\w+)\(.*?\{\n(.*?)^\}\n`).FindAllStringSubmatch(tutorial+read("example_plot_test.go"), -1) {
		code[f[1]] = f[0]
		if strings.HasPrefix(f[1], "Example") {
			code[f[1]] = regexp.MustCompile(`(?m)^\t`).ReplaceAllString(f[2], "")
		}
	}
	for _, page := range []string{"tutorial.md", "tutorial.zh.md", "figures.md"} {
		text := read("docs/" + page)
		blocks := regexp.MustCompile("(?s)(?:<!-- (\\w+) -->\n)?```go\n(.*?)```").FindAllStringSubmatch(text, -1)
		for _, block := range blocks {
			if want := code[block[1]]; block[2] != want {
				t.Errorf("%s: the block for %q should be\n%s", page, block[1], want)
			}
		}
		if want := strings.Count(tutorial, "\nfunc "); page != "figures.md" && len(blocks) != want {
			t.Errorf("%s quotes %d functions, want %d", page, len(blocks), want)
		}
		for _, image := range regexp.MustCompile(`\]\((img/.*?)\)`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat("docs/" + image[1]); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
