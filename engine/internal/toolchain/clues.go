package toolchain

import (
	"os"
	"path/filepath"

	"runplan/builtins"
)

// HoldsIn reports whether one of the clues is found among a folder's own files.
func HoldsIn(dir string, clues builtins.Clues) bool {
	t := &tree{parsed: map[string]any{}, read: func(name string) []byte {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		return content
	}}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		t.files = append(t.files, entry.Name())
	}
	return t.holds(".", clues)
}
