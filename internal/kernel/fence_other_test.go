//go:build !linux

package kernel

import "testing"

// newFenced returns plain memory, where only the guard values keep watch.
func newFenced(*testing.T) *fenced { return new(fenced) }
