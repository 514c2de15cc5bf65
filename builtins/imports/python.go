package imports

import (
	"path"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

func (g *Graph) pythonImports(file string) (found []string) {
	load := func(module string) { found = append(found, g.pythonModule(file, module)...) }
	walk(g.source(file), func(e syntax.Expr, i int) {
		switch argument := e.At(i + 1).Kids.At(0); {
		case e[i].Is("import_module", "__import__", "importorskip") && argument.Kind == syntax.String:
			load(argument.Text)
		case e[i].Is("pytest_plugins"):
			for _, module := range stringsOf(syntax.Expr{e.At(i + 2)}) {
				load(module)
			}
		case e[i].Is("import"):
			for _, module := range pythonStatement(e, i) {
				load(module)
			}
		}
	})
	isTest := strings.HasPrefix(path.Base(file), "test") || strings.HasSuffix(file, "_test.py")
	for _, dir := range foldersAbove(file) {
		if isTest {
			found = append(found, g.existing(path.Join(dir, "conftest.py"))...)
		}
		found = append(found, g.existing(path.Join(dir, "__init__.py"))...)
	}
	return found
}

// pythonStatement returns the modules that the statement around e[i], the word
// "import", may load. A name that comes from a package may be a module too.
func pythonStatement(e syntax.Expr, i int) (modules []string) {
	start := i
	for start > 0 && !e[start].Is("from") && !e[start].StartsLine() && !e[start-1].Is(";") {
		start--
	}
	end := i + 1
	for end < len(e) && !e[end].StartsLine() && !e[end].Is(";") {
		end++
	}
	prefix, names := "", e[i+1:end].Bare()
	if e[start].Is("from") {
		prefix = joined(e[start+1 : i])
		modules = append(modules, prefix)
		if !strings.HasSuffix(prefix, ".") {
			prefix += "."
		}
	}
	if names.At(0).Is("(") {
		names = names[0].Kids
	}
	for _, name := range names.Split(",") {
		name, _, _ = name.Cut("as")
		modules = append(modules, prefix+joined(name))
	}
	return modules
}

func joined(e syntax.Expr) string { return strings.ReplaceAll(e.String(), " ", "") }

// pythonModule cannot know sys.path. It tries the folders above the importer,
// and then any folder that is not itself a package.
func (g *Graph) pythonModule(file, module string) (found []string) {
	dotted := strings.TrimLeft(module, ".")
	name := strings.ReplaceAll(dotted, ".", "/")
	in := func(dir string) []string {
		return g.existing(path.Join(dir, name)+".py", path.Join(dir, name, "__init__.py"))
	}
	if dots := len(module) - len(dotted); dots > 0 {
		return in(path.Join(file, strings.Repeat("../", dots)))
	}
	for _, dir := range foldersAbove(file) {
		found = slices.Concat(found, in(dir), in(path.Join(dir, "src")))
	}
	if len(found) > 0 {
		return found
	}
	for _, tail := range []string{"/" + name + ".py", "/" + name + "/__init__.py"} {
		for _, candidate := range g.byName[path.Base(tail)] {
			if root, ok := strings.CutSuffix(candidate, tail); ok && !g.has(root+"/__init__.py") {
				found = append(found, candidate)
			}
		}
	}
	return found
}
