package git

import (
	"os"
	"path/filepath"
)

// IsShallow reports whether the clone lacks some of its history.
func (r *Repo) IsShallow() bool {
	_, err := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	return err == nil
}
