package slot

import (
	"io/fs"
	"os"
	"path/filepath"
)

// removeAll is os.RemoveAll for trees with read-only folders, such as a Go module cache.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	makeAccessible(path)
	return os.RemoveAll(path)
}

// removalsAtOnce is more than the cores, since a disk may be slow to free each file.
const removalsAtOnce = 16

// removeWide is removeAll for a large tree.
func removeWide(path string, removers crew) error {
	var folders []func() error
	if isDir(path) {
		present, _ := os.ReadDir(path)
		for _, found := range present {
			if found.IsDir() {
				folders = append(folders, func() error { return removeWide(filepath.Join(path, found.Name()), removers) })
			}
		}
	}
	_ = removers.each(folders) // what is left over, removeAll takes or reports
	return removeAll(path)
}

// makeAccessible lets the owner read all that is under path, and change its
// folders. What it cannot change, the caller's next step reports.
func makeAccessible(path string) {
	_ = filepath.WalkDir(path, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.Type()&fs.ModeSymlink != 0 {
			return nil
		}
		need := fs.FileMode(0o400)
		if d.IsDir() {
			need = 0o700
		}
		if info, err := d.Info(); err == nil && info.Mode()&need != need {
			_ = os.Chmod(path, info.Mode()|need)
		}
		return nil
	})
}

// openUp lists a folder in no order, having made sure that its owner can change it.
func openUp(dir string) ([]os.DirEntry, error) {
	if info, err := os.Lstat(dir); err == nil && info.Mode()&0o700 != 0o700 {
		if err := os.Chmod(dir, info.Mode()|0o700); err != nil {
			return nil, err
		}
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	return folder.ReadDir(-1)
}

// isDir is false for a link to a folder, which must never be followed out of a slot.
func isDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func ensureDir(dir string) error {
	if isDir(dir) {
		return nil
	}
	if err := removeAll(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o777)
}

func emptyDir(dir string) error {
	if err := ensureDir(dir); err != nil {
		return err
	}
	present, err := openUp(dir)
	for _, found := range present {
		if err := removeAll(filepath.Join(dir, found.Name())); err != nil {
			return err
		}
	}
	return err
}
