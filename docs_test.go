package sigmoidnet_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// readAll returns the text of each file that matches one of the patterns.
func readAll(t *testing.T, patterns ...string) map[string]string {
	texts := map[string]string{}
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		if err != nil || len(paths) == 0 {
			t.Fatalf("no file matches %s (%v)", pattern, err)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts[path] = strings.ReplaceAll(string(data), "\r\n", "\n")
		}
	}
	return texts
}

// A Go block that follows a comment naming a function must be the body of that
// Example, or the whole of that helper. The tutorials have no other kind.
func TestDocsQuoteExamples(t *testing.T) {
	code := map[string]string{}
	for _, text := range readAll(t, "example_*_test.go") {
		for _, f := range regexp.MustCompile(`(?ms)^func (\w+)\([^\n]*\{\n(.*?)^\}\n`).FindAllStringSubmatch(text, -1) {
			code[f[1]] = f[0]
			if strings.HasPrefix(f[1], "Example") {
				code[f[1]] = regexp.MustCompile(`(?m)^\t`).ReplaceAllString(f[2], "")
			}
		}
	}
	lessons := strings.Count(readAll(t, "example_tutorial_test.go")["example_tutorial_test.go"], "\nfunc ")
	for page, text := range readAll(t, "README.md", "docs/*.md") {
		tutorial := strings.Contains(page, "tutorial")
		blocks := regexp.MustCompile("(?s)(?:<!-- (\\w+) -->\n)?```go\n(.*?)```").FindAllStringSubmatch(text, -1)
		for _, block := range blocks {
			if want := code[block[1]]; block[2] != want && (block[1] != "" || tutorial) {
				t.Errorf("%s: the block for %q should be\n%s", page, block[1], want)
			}
		}
		if tutorial && len(blocks) != lessons {
			t.Errorf("%s quotes %d functions, want %d", page, len(blocks), lessons)
		}
	}
}

func TestDocsLinkToFilesThatExist(t *testing.T) {
	for page, text := range readAll(t, "*.md", "docs/*.md") {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
