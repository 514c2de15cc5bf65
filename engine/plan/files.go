package plan

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var rooted = regexp.MustCompile(`^(?:/|~/|~$|[A-Za-z]:/|\$\{?[A-Z_]+\}?/)`)

// cleanPath normalises a path, and reports whether it stays in the repo.
func cleanPath(written string) (clean string, inside bool) {
	clean = path.Clean(strings.ReplaceAll(strings.TrimSpace(written), `\`, "/"))
	return clean, !rooted.MatchString(clean) && clean != ".." && !strings.HasPrefix(clean, "../")
}

// declare adds a path that the plan lists for a task.
func (r *reader) declare(d *draft, line int, written string) {
	if clean, inside := cleanPath(written); !inside {
		r.fail(line, "the path %q of task %s leaves the repo; give it from the repo's root", written, d.ID)
	} else if strings.TrimSpace(written) != "" {
		d.Files = append(d.Files, clean)
	}
}

// Covers reports whether a declared path, folder or glob takes in a file.
func Covers(declared, file string) bool {
	if rest, ok := strings.CutPrefix(file, declared); ok && (rest == "" || rest[0] == '/') {
		return true
	}
	return isGlob(declared) && doublestar.MatchUnvalidated(brackets.Replace(declared), file)
}

// Brackets make no glob: they are far more often a route's folder, as in app/[id].
func isGlob(declared string) bool { return strings.ContainsAny(declared, "*?{") }

var brackets = strings.NewReplacer("[", `\[`, "]", `\]`)

// Overlap reports whether two tasks' declared paths have a file in common.
func Overlap(a, b []string) bool {
	return len(a) > 0 && len(b) > 0 && newPathSet(a).overlaps(newPathSet(b))
}

// A pathSet compares long lists of paths without trying every pair.
type pathSet struct {
	paths, globs []string
	holds        map[string]bool // each path, and each folder above one
}

func newPathSet(paths []string) pathSet {
	set := pathSet{paths: paths, holds: map[string]bool{}}
	for _, declared := range paths {
		set.holds[declared] = true
		if isGlob(declared) {
			set.globs = append(set.globs, declared)
		}
		for i, r := range declared {
			if r == '/' {
				set.holds[declared[:i]] = true
			}
		}
	}
	return set
}

func (a pathSet) overlaps(b pathSet) bool { return a.takesIn(b) || b.takesIn(a) }

func (a pathSet) takesIn(b pathSet) bool {
	return slices.ContainsFunc(a.paths, func(declared string) bool { return b.holds[declared] }) ||
		slices.ContainsFunc(a.globs, func(glob string) bool {
			return slices.ContainsFunc(b.paths, func(file string) bool { return Covers(glob, file) })
		})
}

func (r *reader) checkWaveFiles() {
	type claim struct {
		wave int
		file string
	}
	owners := map[claim]*draft{}
	for _, d := range r.drafts {
		for _, file := range d.Files {
			if owner := owners[claim{d.Wave, file}]; d.waved && owner != nil {
				r.fail(d.Line, "tasks %s and %s of wave %d both declare %s; move one to another wave", owner.ID, d.ID, d.Wave, file)
			} else if d.waved {
				owners[claim{d.Wave, file}] = d
			}
		}
	}
}

// distinct drops repeats and keeps the order.
func distinct(list []string) []string {
	if len(list) < 2 {
		return list
	}
	seen := make(map[string]bool, len(list))
	return slices.DeleteFunc(list, func(s string) bool {
		repeat := seen[s]
		seen[s] = true
		return repeat
	})
}
