package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestWrite(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(path)
	for _, c := range []struct {
		err  error
		want string
	}{{io.ErrShortWrite, "old"}, {nil, "new"}} {
		err := Write(path, func(w io.Writer) error {
			_, _ = io.WriteString(w, "new")
			return c.err
		})
		got, _ := os.ReadFile(path)
		after, _ := os.Stat(path)
		entries, _ := os.ReadDir(dir)
		if !errors.Is(err, c.err) || string(got) != c.want || len(entries) != 1 || after.Mode() != before.Mode() {
			t.Errorf("error %v left %q with mode %v, among %d files", err, got, after.Mode(), len(entries))
		}
	}
	if err := errors.Join(os.Chmod(path, 0o400), Write(path, func(io.Writer) error { return nil })); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a read-only file gave %v", err)
	}
	if err := Write(filepath.Join(dir, "absent", "file"), func(io.Writer) error { return nil }); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing folder gave %v", err)
	}
}
