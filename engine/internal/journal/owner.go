package journal

import (
	"encoding/json"
	"errors"
	"os"
	"syscall"
)

// Owner returns the process that holds the lock of the run whose state is in
// dir, or nil if none does. It writes nothing, and [Lock] outwaits its look.
func Owner(dir string) *ActiveError {
	f, err := os.Open(LockFile(dir))
	if err != nil {
		return nil
	}
	defer func() { _ = f.Close() }()
	if err := syscall.Flock(int(f.Fd()), syscall.LOCK_SH|syscall.LOCK_NB); !errors.Is(err, syscall.EWOULDBLOCK) {
		_ = syscall.Flock(int(f.Fd()), syscall.LOCK_UN)
		return nil
	}
	var owner ActiveError
	_ = json.NewDecoder(f).Decode(&owner)
	return &owner
}
