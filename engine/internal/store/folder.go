package store

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// folder is one package's sources, and the archive that they were unpacked from.
type folder struct{ path, archive string }

// parse reads a listing: the store, and then a folder, a tab and its archive on
// each line. It keeps only the folders that are safe to remove.
func parse(listing, spared []string) (folders []folder) {
	if len(listing) == 0 {
		return nil
	}
	store := resolve(listing[0])
	for _, line := range listing[1:] {
		path, archive, _ := strings.Cut(line, "\t")
		path = resolve(path)
		overlaps := func(other string) bool {
			other = resolve(other)
			return other == path || inside(other, path) || inside(path, other)
		}
		if inside(store, path) && filepath.IsAbs(archive) && !overlaps(archive) && !slices.ContainsFunc(spared, overlaps) {
			folders = append(folders, folder{path, archive})
		}
	}
	return folders
}

// resolve returns "" for a path that is relative or leads nowhere.
func resolve(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || !filepath.IsAbs(path) {
		return ""
	}
	return resolved
}

func inside(dir, path string) bool { return dir != "" && strings.HasPrefix(path, dir+"/") }

// stamp changes with any edit in a folder: unlike a file's other times, ctime cannot be set back.
type stamp [sha256.Size]byte

// stamp also reports whether anything in the folder last changed between from and to.
func (f folder) stamp(from, to time.Time) (now stamp, touched bool) {
	sum := sha256.New()
	_ = filepath.WalkDir(f.path, func(path string, _ fs.DirEntry, err error) error {
		var stat unix.Stat_t
		readable := err == nil && unix.Lstat(path, &stat) == nil
		changed := time.Unix(stat.Ctim.Unix())
		touched = touched || changed.After(from) && changed.Before(to)
		sum.Write(fmt.Appendf(nil, "%s\x00%t %d %d\n", path, readable, stat.Ctim.Nano(), stat.Size))
		return nil
	})
	return stamp(sum.Sum(nil)), touched
}

// remove takes the folder away, if its manager can unpack it again.
func (f folder) remove() error {
	if info, err := os.Stat(f.archive); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("its archive, %s, is missing", f.archive)
	}
	parent := filepath.Dir(f.path)
	if resolve(parent) != parent {
		return fmt.Errorf("%s has become a link", parent)
	}
	// Stores are often read-only. What this cannot change, the removal reports.
	_ = filepath.WalkDir(f.path, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			_ = os.Chmod(path, 0o755)
		}
		return nil
	})
	// It is moved first, because a manager would take half a folder for a whole one.
	aside := filepath.Join(parent, fmt.Sprintf(".runplan-removed-%d", time.Now().UnixNano()))
	if err := os.Rename(f.path, aside); err != nil {
		return err
	}
	return os.RemoveAll(aside)
}
