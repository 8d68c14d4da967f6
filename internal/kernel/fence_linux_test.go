package kernel

import (
	"syscall"
	"testing"
	"unsafe"
)

// newFenced returns memory between two pages that fault when touched.
// Short runs do without them, since they may be under QEMU 7.2, whose VMASKMOV
// reads the lanes that a processor leaves alone.
func newFenced(t *testing.T) *fenced {
	if testing.Short() {
		return new(fenced)
	}
	page := syscall.Getpagesize()
	all, err := syscall.Mmap(-1, 0, len(fenced{})*8+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(all) })
	inside := all[page : len(all)-page]
	if err := syscall.Mprotect(inside, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return (*fenced)(unsafe.Pointer(&inside[0]))
}
