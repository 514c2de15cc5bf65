package worker

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"runplan/engine/internal/layout"
)

// WriteRunconfig makes sure that the run's snapshot is on disk as it was
// taken, whatever an earlier agent has done to it.
func (w *Worker) WriteRunconfig() error {
	path := layout.Runconfig(w.State)
	if onDisk, err := os.ReadFile(path); err == nil && bytes.Equal(onDisk, w.Runconfig) {
		return nil
	}
	// If either fails, so does what follows, and says why.
	_ = os.MkdirAll(w.State, 0o755)
	if found, err := os.Lstat(path); err == nil && found.IsDir() {
		_ = os.RemoveAll(path)
	}
	// Renamed into place, since other agents may be reading it.
	temp, err := os.CreateTemp(w.State, "runconfig-*.tmp")
	if err == nil {
		defer func() { _ = os.Remove(temp.Name()) }()
		_, err = temp.Write(w.Runconfig)
		err = errors.Join(err, temp.Chmod(0o444), temp.Close())
	}
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		return fmt.Errorf("write the runconfig %s: %w", path, err)
	}
	return nil
}
