package slot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"runplan/engine/internal/git"
)

// install is what a package manager left in a slot, kept from lease to lease.
type install struct {
	paths    []string
	stamps   map[string]stamp // of everything under them
	programs []string         // the project's own files that it links as commands
}

// stamp changes with any edit to a file: unlike its other times, ctime cannot be set back.
type stamp struct {
	changed, size int64
	isDir, isLink bool
}

// Seal notes that paths hold the install known as key. They outlast the lease.
func (s *Slot) Seal(key string, paths []string) error {
	sealed := install{paths: paths, stamps: map[string]stamp{}}
	err := s.stampAll(paths, func(path string, now stamp) error {
		sealed.stamps[path] = now
		return nil
	})
	if err != nil {
		return err
	}
	for path, was := range sealed.stamps {
		if was.isLink {
			sealed.programs = append(sealed.programs, s.linkedProgram(path, sealed)...)
		}
	}
	s.installs[key] = sealed
	s.pool.offer(key, s)
	return nil
}

// Reuse returns those of the keys whose installs are here exactly as sealed, or
// could be cloned from another slot. It removes every other install, and files
// that were added to those it keeps.
func (s *Slot) Reuse(keys []string) (reused []string, err error) {
	for key, sealed := range s.installs {
		if slices.Contains(keys, key) && s.restore(sealed) {
			reused = append(reused, key)
			continue
		}
		delete(s.installs, key)
		for _, path := range sealed.paths {
			err = errors.Join(err, removeAll(filepath.Join(s.Dir, path)))
		}
	}
	for _, key := range keys {
		if err == nil && !slices.Contains(reused, key) && s.clone(key) {
			reused = append(reused, key)
		}
	}
	return reused, err
}

var errEdited = errors.New("an installed file was edited")

func (s *Slot) restore(sealed install) (intact bool) {
	unchanged := 0
	err := s.stampAll(sealed.paths, func(path string, now stamp) error {
		switch was, known := sealed.stamps[path]; {
		case !known:
			if err := removeAll(path); err != nil || !now.isDir {
				return err
			}
			return fs.SkipDir
		case was != now:
			return errEdited
		}
		unchanged++
		return nil
	})
	return err == nil && unchanged == len(sealed.stamps)
}

func (s *Slot) stampAll(paths []string, visit func(path string, now stamp) error) error {
	for _, top := range paths {
		if top = filepath.Join(s.Dir, top); !exists(top) {
			continue
		}
		err := filepath.WalkDir(top, func(path string, d fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			if d.IsDir() {
				return visit(path, stamp{isDir: true})
			}
			var stat unix.Stat_t
			if err := unix.Lstat(path, &stat); err != nil {
				return err
			}
			return visit(path, stamp{changed: stat.Ctim.Nano(), size: stat.Size, isLink: d.Type()&fs.ModeSymlink != 0})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// forgetDisplaced leaves to the checkout each install whose place a commit has
// taken, with files of its own or with a link on the way to it.
func (s *Slot) forgetDisplaced(ctx context.Context, commit string) error {
	for key, sealed := range s.installs {
		for _, top := range sealed.paths {
			for path := top; path != "."; path = filepath.Dir(path) {
				kind, err := s.pool.repo.KindAt(ctx, commit, path)
				if err != nil {
					return err
				}
				if kind == git.File || kind == git.Link || kind != 0 && path == top {
					delete(s.installs, key)
				}
			}
		}
	}
	return nil
}

func (s *Slot) installedPaths() pathSet {
	paths := pathSet{}
	for _, sealed := range s.installs {
		for _, path := range sealed.paths {
			paths[path] = true
		}
	}
	return paths
}

// UseCaches brings back the build caches at paths, and keeps them for later
// leases. Gates have their own, apart from those of leases that do work.
func (s *Slot) UseCaches(paths []string) {
	s.caches = paths
	for _, path := range paths {
		_ = os.Rename(s.shelf(path), filepath.Join(s.Dir, path)) // without it, the build is only slower
	}
}

// shelveCaches takes the last lease's caches out of the worktree.
func (s *Slot) shelveCaches() {
	for _, path := range s.caches {
		dir := filepath.Join(s.Dir, path)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved == dir {
			_ = os.Rename(dir, s.shelf(path)) // what stays is cleaned away
		}
	}
	s.caches = nil
}

func (s *Slot) shelf(path string) string {
	if s.note.KeepRef == "" {
		return filepath.Join(s.home, "gate-cache-"+git.Escape(path))
	}
	return filepath.Join(s.home, "work-cache-"+git.Escape(path))
}
