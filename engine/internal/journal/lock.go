package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// ActiveError names the process that owns a run. Its fields are zero if the
// owner could not write them down.
type ActiveError struct {
	PID     int       `json:"pid"`
	Host    string    `json:"host"`
	Started time.Time `json:"started"`
}

func (e *ActiveError) Error() string {
	const next = "Wait for it to end, or stop it"
	if e.PID == 0 {
		return "the run is already active in another process. " + next
	}
	return fmt.Sprintf("the run is already active: pid %d on %s has owned it since %s. %s", e.PID, e.Host, e.Started.Format(time.RFC3339), next)
}

// LockFile is the file that [Lock] leaves in dir.
func LockFile(dir string) string { return filepath.Join(dir, "lock") }

// Lock makes this process the one owner of the run whose state is in dir,
// until release is called or the process dies.
func Lock(dir string) (release func(), err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("lock the run: %w", err)
	}
	f, err := os.OpenFile(LockFile(dir), os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return nil, fmt.Errorf("lock the run: %w", err)
	}
	if err := acquire(f); err != nil {
		_ = f.Close()
		return nil, err
	}
	sign(f)
	return func() {
		// Closing alone would leave the lock with a child between fork and exec.
		_ = syscall.Flock(int(f.Fd()), syscall.LOCK_UN)
		_ = f.Close()
	}, nil
}

// acquire waits a moment before it gives up: a new owner may not have signed
// yet, and a dying one may not have let go.
func acquire(f *os.File) error {
	for range 5 {
		err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return fmt.Errorf("lock %s: %w", f.Name(), err)
		}
		time.Sleep(20 * time.Millisecond)
	}
	var owner ActiveError
	_ = json.NewDecoder(f).Decode(&owner)
	return &owner
}

// sign writes down the owner. The lock holds without it, on a full disk too.
func sign(f *os.File) {
	host, _ := os.Hostname()
	_ = f.Truncate(0)
	_ = json.NewEncoder(f).Encode(struct {
		V int `json:"v"`
		ActiveError
	}{version, ActiveError{PID: os.Getpid(), Host: host, Started: time.Now()}})
}
