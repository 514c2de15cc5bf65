// Package store undoes edits to the sources that package managers unpack in the
// user's shared stores, and build from in place. It knows no manager.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"
)

// Watch holds the stamps of one run. Its zero value is ready, and safe for concurrent use.
type Watch struct {
	mu      sync.Mutex
	stamps  map[folder]stamp
	stuck   map[folder]error    // edited, and could not be removed
	uses    map[string][]folder // by the key of an install
	exposed time.Time           // when the first agent started
	changes int
	notes   []string
	told    int // how many of the notes
}

// Expose says that an agent has had the stores since the given time: no later change is trusted.
func (w *Watch) Expose(since time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.exposed.IsZero() || since.Before(w.exposed) {
		w.exposed = since
	}
}

// Sweep removes the folders that have changed since they were stamped. It
// returns how many changes the run has seen: what was built under a lower count is suspect.
func (w *Watch) Sweep() (changes int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for f, was := range w.stamps {
		if now, _ := f.stamp(time.Time{}, time.Time{}); now != was {
			w.undo(f)
		}
	}
	return w.changes
}

func (w *Watch) undo(f folder) {
	_, err := os.Lstat(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		w.forget(f)
		return
	}
	if err = f.remove(); err == nil {
		w.forget(f)
		w.notes = append(w.notes, f.path+" was edited in the shared store. It was removed, and its manager unpacks it again from its archive.")
		return
	}
	if w.stuck[f] == nil {
		w.changes++
		w.stuck[f] = fmt.Errorf("%s was edited in the shared store, and cannot be restored: %w. Remove that folder, and fetch the package again", f.path, err)
		w.notes = append(w.notes, w.stuck[f].Error()+".")
	}
}

func (w *Watch) forget(f folder) {
	w.changes++
	delete(w.stamps, f)
	delete(w.stuck, f)
	for key, used := range w.uses {
		if slices.Contains(used, f) {
			delete(w.uses, key)
		}
	}
}

// Cover stamps the folders of the install known as key, unless it has already.
// list must unpack those that are missing, and returns nil if it fails. Nothing in
// or around a spared folder is ever removed. The error names edits that are still there.
func (w *Watch) Cover(key string, spared []string, list func() []string) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stamps == nil {
		w.stamps, w.stuck, w.uses = map[folder]stamp{}, map[folder]error{}, map[string][]folder{}
	}
	used, known := w.uses[key]
	if !known {
		started := time.Now()
		used = parse(list(), spared)
		if w.adopt(used, started) {
			used = parse(list(), spared)
			w.adopt(used, time.Time{})
		}
		if key != "" && len(used) > 0 {
			w.uses[key] = used
		}
	}
	for _, f := range used {
		err = errors.Join(err, w.stuck[f])
	}
	return err
}

// adopt stamps the folders that are new to the run. One that an agent may have
// changed before it was listed is removed instead, to be unpacked afresh.
func (w *Watch) adopt(folders []folder, listed time.Time) (removed bool) {
	for _, f := range folders {
		if _, known := w.stamps[f]; known {
			continue
		}
		now, touched := f.stamp(w.exposed, listed)
		if touched && !w.exposed.IsZero() && f.remove() == nil {
			removed = true
		} else {
			w.stamps[f] = now
		}
	}
	return removed
}

// Tell adds a note, unless it has been added before.
func (w *Watch) Tell(note string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Contains(w.notes, note) {
		w.notes = append(w.notes, note)
	}
}

// Notes returns what the user has not yet been told.
func (w *Watch) Notes() (notes []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	notes, w.told = slices.Sorted(slices.Values(w.notes[w.told:])), len(w.notes)
	return notes
}
