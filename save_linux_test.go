package sigmoidnet_test

import (
	"errors"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/x/sigmoidnet"
)

// A limit on the size of files fails a write midway, as a full disk does.
func TestSaveWithNoRoomKeepsTheFile(t *testing.T) {
	if testing.Short() {
		t.Skip("writes a megabyte")
	}
	path := filepath.Join(t.TempDir(), "model.json")
	var old syscall.Rlimit
	if err := errors.Join(sigmoidnet.Save(path, loadVersion1(t, "relu", new(sigmoidnet.Model))), syscall.Getrlimit(syscall.RLIMIT_FSIZE, &old)); err != nil {
		t.Fatal(err)
	}
	// The limit leaves room for the log that go test keeps.
	const room = 1 << 20
	m := sigmoidnet.NewModel(60, 1000, sigmoidnet.Sigmoid, nil)
	m.Init(nil)
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: old.Max}); err != nil {
		t.Skip(err)
	}
	err := sigmoidnet.Save(path, m)
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &old); err != nil {
		t.Fatal(err)
	}
	if !errors.Is(err, syscall.EFBIG) {
		t.Errorf("got the error %v", err)
	}
	wantOnlyFile(t, path, "relu")
}
