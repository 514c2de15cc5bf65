package git

import (
	"slices"
	"strings"
	"testing"
)

func FuzzParseTree(f *testing.F) {
	id := strings.Repeat("x", 20)
	f.Add("100644 b\x00" + id + "40000 a\x00" + id)
	f.Fuzz(func(t *testing.T, data string) {
		entries, _ := parseTree(data, len(id))
		if !slices.IsSortedFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) }) {
			t.Fatalf("not sorted: %v", entries)
		}
		for _, e := range entries {
			if e.Name == "" || len(e.ID) != 2*len(id) {
				t.Fatalf("read the entry %+v", e)
			}
		}
	})
}
