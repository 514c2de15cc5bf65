package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runplan/engine/internal/process"
)

// Resolve returns the real paths of those patterns that exist. A pattern may
// start with ~ and may name $VARIABLES of environ; one whose variable is unset
// is left out. A folder whose pattern ends in a slash is created, since a
// confined command could not do that itself.
func Resolve(patterns, environ []string) []string {
	var paths []string
	for _, pattern := range patterns {
		path, ok := expand(pattern, environ)
		if !ok {
			continue
		}
		if strings.HasSuffix(pattern, "/") {
			_ = os.MkdirAll(path, 0o700) // if it fails, the path is left out below
		}
		paths = append(paths, path)
	}
	return existing(paths)
}

func expand(pattern string, environ []string) (path string, ok bool) {
	if pattern == "~" || strings.HasPrefix(pattern, "~/") {
		pattern = "$HOME" + pattern[1:]
	}
	ok = true
	path = os.Expand(pattern, func(name string) string {
		value := process.Getenv(environ, name)
		ok = ok && value != ""
		return value
	})
	return path, ok && filepath.IsAbs(path)
}

// existing follows links, on which bubblewrap cannot mount.
func existing(paths []string) []string {
	var found []string
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(target) && !slices.Contains(found, target) {
			found = append(found, target)
		}
	}
	return found
}
