package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"runplan/engine/internal/layout"
)

// lock waits until no other step, of any run, is online. Death frees it.
func lock(ctx context.Context) (unlock func(), err error) {
	home, err := layout.Home()
	if err == nil {
		err = os.MkdirAll(home, 0o700)
	}
	if err != nil {
		return nil, err
	}
	path := filepath.Join(home, "online.lock")
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = file.Close() }
	// A blocking flock could not be cancelled.
	for ctx.Err() == nil {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return unlock, nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			unlock()
			return nil, fmt.Errorf("locking %s: %w", path, err)
		}
		time.Sleep(50 * time.Millisecond)
	}
	unlock()
	return nil, ctx.Err()
}
