package memory

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"runplan/engine/internal/step"
)

// baselineLife is short because a machine changes in ways that no key shows.
const baselineLife = 24 * time.Hour

// Baselines caches the gates that passed on a base.
type Baselines struct{ Dir string }

type baseline struct {
	Key   string     `json:"key"`
	At    time.Time  `json:"at"`
	Tally step.Tally `json:"tally"`
}

func (b Baselines) path() string { return filepath.Join(b.Dir, "baselines.json") }

// Find returns the tally that was kept under a key, if it is still fresh.
func (b Baselines) Find(key string, now time.Time) (step.Tally, bool) {
	for _, entry := range load[baseline](b.path()) {
		if entry.Key == digest(key) && now.Sub(entry.At) < baselineLife {
			return entry.Tally, true
		}
	}
	return step.Tally{}, false
}

// Keep adds a tally, and drops those that are stale.
func (b Baselines) Keep(key string, tally step.Tally, now time.Time) error {
	return update(b.path(), func(entries []baseline) []baseline {
		entries = slices.DeleteFunc(entries, func(entry baseline) bool { return now.Sub(entry.At) >= baselineLife })
		return append(entries, baseline{digest(key), now, tally})
	})
}

func digest(key string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(key))) }
