package worker

import (
	"bytes"
	"os"

	"runplan/engine/internal/layout"
	"runplan/engine/internal/wholefile"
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
	return wholefile.Write(path, w.Runconfig, 0o444) // other agents may be reading it
}
