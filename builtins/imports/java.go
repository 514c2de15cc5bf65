package imports

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

var javaPackage = regexp.MustCompile(`(?m)^\s*package\s+([\w.]+)`)

// javaImports takes each word that names a class's file, where this file also
// names that class's package: as its own, in an import, or in full.
func (g *Graph) javaImports(file string) (found []string) {
	text := g.text(file)
	own := firstGroup(javaPackage.FindStringSubmatch(text))
	for _, word := range slices.Sorted(maps.Keys(wordsOf(g.source(file)))) {
		for _, class := range g.byName[word+path.Ext(file)] {
			its := firstGroup(javaPackage.FindStringSubmatch(g.text(class)))
			if its == own || strings.Contains(text, its+"."+word) || strings.Contains(text, its+".*") {
				found = append(found, class)
			}
		}
	}
	return found
}
