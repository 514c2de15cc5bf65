package slot

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// donor is a slot that sealed an install, which another may copy rather than
// run the package manager. Links would share edits, so every byte is copied.
type donor struct {
	dir, home string
	install
}

var errBound = errors.New("the install names the folder that it was made in")

// largestCloned keeps a copy from reading a huge file into memory.
const largestCloned = 32 << 20

func (p *Pool) offer(key string, s *Slot) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if known, seen := p.donors[key]; !seen || known != nil {
		p.donors[key] = &donor{s.Dir, s.home, s.installs[key]}
	}
}

// clone copies an install from another slot, if that is safe: no file has
// changed since it was sealed, and none holds that slot's path, as the scripts
// of a Python venv do.
func (s *Slot) clone(key string) bool {
	s.pool.mu.Lock()
	from := s.pool.donors[key]
	s.pool.mu.Unlock()
	if from == nil || from.home == s.home || slices.ContainsFunc(from.paths, s.isTaken) {
		return false
	}
	err := from.copyTo(s.Dir)
	if err == nil {
		s.makeExecutable(from.programs)
		err = s.Seal(key, from.paths)
	}
	if err == nil {
		return true
	}
	for _, path := range from.paths {
		_ = removeAll(filepath.Join(s.Dir, path)) // the install that follows reports what is left
	}
	if errors.Is(err, errBound) {
		s.pool.mu.Lock()
		s.pool.donors[key] = nil
		s.pool.mu.Unlock()
	}
	return false
}

// isTaken reports whether a path exists already, or lies behind a link.
func (s *Slot) isTaken(path string) bool {
	for dir := filepath.Dir(path); dir != "."; dir = filepath.Dir(dir) {
		if parent := filepath.Join(s.Dir, dir); exists(parent) && !isDir(parent) {
			return true
		}
	}
	return exists(filepath.Join(s.Dir, path))
}

func (d *donor) copyTo(dir string) error {
	// In this order a folder comes before what is in it.
	for _, path := range slices.Sorted(maps.Keys(d.stamps)) {
		target := dir + strings.TrimPrefix(path, d.dir)
		var err error
		if d.stamps[path].isDir {
			err = os.MkdirAll(target, 0o777)
		} else {
			err = d.copyFile(path, target)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *donor) copyFile(path, target string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	isLink := info.Mode()&fs.ModeSymlink != 0
	var content []byte
	switch {
	case isLink:
		var link string
		link, err = os.Readlink(path)
		content = []byte(link)
	case !info.Mode().IsRegular() || info.Size() > largestCloned:
		return errBound
	default:
		content, err = os.ReadFile(path)
	}
	// The donor may be in use, so the stamp is compared after the read.
	var stat unix.Stat_t
	switch {
	case err != nil:
		return err
	case unix.Lstat(path, &stat) != nil || d.stamps[path] != (stamp{changed: stat.Ctim.Nano(), size: stat.Size, isLink: isLink}):
		return errEdited
	case bytes.Contains(content, []byte(d.home)):
		return errBound
	case isLink:
		return os.Symlink(string(content), target)
	}
	return os.WriteFile(target, content, info.Mode().Perm())
}
