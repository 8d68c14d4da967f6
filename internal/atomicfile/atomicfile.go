// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with what write produces. Whatever fails, and
// even if the process is killed, the path holds either the old file or the
// whole new one. An existing file keeps its permissions, a read-only one is
// refused, and a symbolic link is followed.
func Write(path string, write func(io.Writer) error) error {
	if err := replace(path, write); err != nil {
		// The name of the temporary file would only puzzle the user.
		if cause := new(fs.PathError); errors.As(err, &cause) {
			err = cause.Err
		}
		return &fs.PathError{Op: "write", Path: path, Err: err}
	}
	return nil
}

func replace(path string, write func(io.Writer) error) (err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	perm := fs.FileMode(0o666)
	old, statErr := os.Stat(path)
	if statErr == nil {
		if !old.Mode().IsRegular() {
			return errors.New("not a regular file")
		}
		// A rename would replace a file that its owner has made read-only.
		if perm = old.Mode().Perm(); perm&0o222 == 0 {
			return fs.ErrPermission
		}
	}

	// Unlike os.CreateTemp, this leaves a new file's permissions to the umask.
	temp := filepath.Join(filepath.Dir(path), ".tmp-"+rand.Text())
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = f.Close()
			_ = os.Remove(temp)
		}
	}()
	if statErr == nil {
		_ = f.Chmod(perm) // Undoes the umask, where the file system has permissions at all.
	}
	w := bufio.NewWriter(f)
	if err := write(w); err != nil {
		return err
	}
	if err := w.Flush(); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	return os.Rename(temp, path)
}
