package main

import (
	"os"
	"testing"
)

func TestPictures(t *testing.T) {
	all := pictures
	if testing.Short() {
		all = all[:1]
	}
	for _, p := range all {
		small := *p.settings
		small.DPI = 30
		p.settings = &small
		path, err := p.save(t.TempDir(), "png")
		if err != nil {
			t.Fatalf("%s: %v", p.name, err)
		}
		if info, err := os.Stat(path); err != nil || info.Size() < 1000 {
			t.Errorf("%s is missing or blank: %v", path, err)
		}
	}
}
