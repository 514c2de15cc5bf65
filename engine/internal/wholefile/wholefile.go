// Package wholefile writes a file whole or not at all, so that neither a crash
// nor a reader ever sees a part of it.
package wholefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces whatever file or link is at path, in a folder that exists.
func Write(path string, data []byte, mode fs.FileMode) error {
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err == nil {
		_, err = draft.Write(data)
		if err = errors.Join(err, draft.Chmod(mode), draft.Close()); err == nil {
			err = os.Rename(draft.Name(), path)
		}
		if err != nil {
			_ = os.Remove(draft.Name())
		}
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// Save writes a file of the user's, keeping its mode and any link to it.
func Save(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return Write(path, data, mode)
}
