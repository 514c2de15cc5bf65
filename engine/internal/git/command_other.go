//go:build !linux

package git

import "syscall"

// Only Linux signals an orphan. Elsewhere it finishes its one short job.
func endWithParent(*syscall.SysProcAttr) {}
