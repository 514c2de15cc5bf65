package imports

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

var crateName = regexp.MustCompile(`(?m)^\[package\][^\[]*?^\s*name\s*=\s*["']([^"']+)`)

// rustImports takes a crate as a whole: naming it reaches all its modules.
func (g *Graph) rustImports(file string) (found []string) {
	dir, source := path.Dir(file), g.source(file)
	walk(source, func(e syntax.Expr, i int) {
		switch name := e.At(i + 1).Text; {
		case e[i].Is("mod") && e.At(i+2).Is(";"):
			for _, in := range []string{dir, strings.TrimSuffix(file, ".rs")} {
				found = append(found, g.existing(path.Join(in, name+".rs"), path.Join(in, name, "mod.rs"))...)
			}
		case e[i].Is("include", "include_str", "include_bytes"):
			found = append(found, g.existing(path.Join(dir, e.At(i+2).Kids.At(0).Text))...)
		case e[i].Is("path") && name == "=":
			found = append(found, g.existing(path.Join(dir, e.At(i+2).Text))...)
		}
	})
	if own := path.Join(path.Dir(g.nearest(file, "Cargo.toml")), "src"); strings.HasPrefix(file, own+"/") {
		found = append(found, g.existing(own+"/lib.rs", own+"/main.rs")...)
	}
	words := wordsOf(source)
	crates := g.modules("Cargo.toml", func(file string) string {
		return strings.ReplaceAll(firstGroup(crateName.FindStringSubmatch(g.text(file))), "-", "_")
	})
	for _, name := range slices.Sorted(maps.Keys(crates)) {
		for _, root := range crates[name] {
			if words[name] {
				found = append(found, g.existing(path.Join(root, "src/lib.rs"))...)
			}
		}
	}
	return found
}
