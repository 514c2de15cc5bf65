package imports

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

var (
	goModule = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)
	goEmbed  = regexp.MustCompile(`(?m)^\s*//go:embed (.*)`)
)

// goImports takes a package as a whole, as the compiler does. Of the other test
// files in it, a test reaches only those whose helpers it uses.
func (g *Graph) goImports(file string) []string {
	found := g.goPackage(path.Dir(file))
	if strings.HasSuffix(file, "_test.go") {
		found = append(found, g.goTestHelpers(file)...)
	}
	for _, statement := range syntax.Statements(syntax.Go, g.source(file)) {
		if statement[0].Is("import") {
			for _, imported := range stringsOf(statement) {
				found = append(found, g.goImport(file, imported)...)
			}
		}
	}
	return append(found, g.goEmbedded(file)...)
}

func (g *Graph) goPackage(dir string) []string {
	return slices.DeleteFunc(slices.Clone(g.byFolder[dir]), func(file string) bool {
		return !slices.Contains([]string{".go", ".c", ".h", ".s"}, path.Ext(file)) || strings.HasSuffix(file, "_test.go")
	})
}

func (g *Graph) goImport(file, imported string) (found []string) {
	for _, dir := range append(g.goFolders(imported), path.Join(path.Dir(g.nearest(file, "go.mod")), "vendor", imported)) {
		found = append(found, g.goPackage(dir)...)
	}
	return found
}

// goFolders finds an import path in the project's own modules.
func (g *Graph) goFolders(imported string) (dirs []string) {
	modules := g.modules("go.mod", func(file string) string { return firstGroup(goModule.FindStringSubmatch(g.text(file))) })
	for name := imported; name != "" && name != "." && name != "/"; name = path.Dir(name) {
		for _, dir := range modules[name] {
			dirs = append(dirs, path.Join(dir, strings.TrimPrefix(imported, name)))
		}
	}
	return dirs
}

func (g *Graph) goTestHelpers(file string) (found []string) {
	used := wordsOf(g.source(file))
	used["TestMain"], used["init"], used["_"] = true, true, false
	for _, other := range g.byFolder[path.Dir(file)] {
		if strings.HasSuffix(other, "_test.go") && slices.ContainsFunc(goDeclared(g.source(other)), func(name string) bool { return used[name] }) {
			found = append(found, other)
		}
	}
	return found
}

func goDeclared(source syntax.Expr) (names []string) {
	for _, statement := range syntax.Statements(syntax.Go, source) {
		switch {
		case !statement[0].Is("func", "type", "var", "const"):
		case !statement.At(1).Is("("):
			names = append(names, statement.At(1).Text)
		case statement[0].Is("func"):
			names = append(names, statement.At(2).Text)
		default:
			for _, member := range syntax.Statements(syntax.Go, statement[1].Kids) {
				names = append(names, member[0].Text)
			}
		}
	}
	return names
}

func (g *Graph) goEmbedded(file string) (found []string) {
	for _, directive := range goEmbed.FindAllStringSubmatch(g.text(file), -1) {
		for pattern := range strings.FieldsSeq(directive[1]) {
			pattern = path.Join(path.Dir(file), strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:"))
			for _, candidate := range g.under(path.Dir(file)) {
				if slices.ContainsFunc(append(foldersAbove(candidate), candidate), func(name string) bool {
					matched, _ := path.Match(pattern, name)
					return matched
				}) {
					found = append(found, candidate)
				}
			}
		}
	}
	return found
}
