package dsl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Suggest says what to write instead of a name that is not among the known ones.
func Suggest(name string, known []string) string {
	if match := Nearest(name, known); match != "" {
		return fmt.Sprintf("Did you mean %q?", match)
	}
	const most = 24
	switch {
	case len(known) == 0:
		return "There are none to choose from."
	case len(known) > most:
		return fmt.Sprintf("Choose from: %s and %d more.", strings.Join(known[:most], ", "), len(known)-most)
	}
	return "Choose from: " + strings.Join(known, ", ") + "."
}

// Nearest finds the likely meaning of a slip of the fingers, or else of a name
// that is half remembered, such as exit_code for exit. It is "" if none is near.
func Nearest(name string, known []string) string {
	if name == "" || len(name) > 100 {
		return ""
	}
	name = strings.ToLower(name)
	best, least := "", min(3, len(name)/3+1, len(name)-1)+1
	for _, candidate := range known {
		if distance := typoDistance(name, strings.ToLower(candidate)); distance < least {
			best, least = candidate, distance
		}
	}
	if best != "" {
		return best
	}
	for _, candidate := range known {
		if min(len(name), len(candidate)) >= 3 && (overlaps(name, candidate) || overlaps(candidate, name)) {
			return candidate
		}
	}
	return ""
}

// typoDistance is the edit distance, with swapped letters counted as one slip.
func typoDistance(a, b string) int {
	distance := levenshtein.Distance(a, b, nil)
	if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return distance
}

func overlaps(whole, part string) bool {
	return strings.HasPrefix(whole, part) || strings.HasSuffix(whole, part)
}
