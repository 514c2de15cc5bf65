package imports

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"runplan/builtins/testlog"
)

var (
	mayHoldTests = regexp.MustCompile(`(?i)test|spec|check|\.(?:rs|bats|t)$`)
	// identifier is the function behind a name with subtests or parameters.
	identifier = regexp.MustCompile(`^(\w+)(?:[/\[(]| \(|$)`)
	dotted     = regexp.MustCompile(`\w+(?:\.\w+)+`)
)

// Locate returns the files that may declare a failed test, or the files of a
// failed suite. Its runner was started in dir.
func (g *Graph) Locate(test testlog.Failure, dir string) []string {
	name := testlog.LastName(test.Name)
	if m := identifier.FindStringSubmatch(name); m != nil {
		name = m[1]
	}
	declaration := regexp.MustCompile("(?:func|def|fn|void) " + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `\b`)
	declares := func(file string) bool {
		text := g.text(file)
		return strings.Contains(text, name) && (!Reads(file) || declaration.MatchString(text) || slices.Contains(g.Strings(file), name))
	}
	inPackage := g.goTests(test.Suite)
	for _, search := range []func() []string{
		func() []string { return only(inPackage, declares) },
		func() []string { return inPackage },
		func() []string {
			return slices.Concat(g.named(test.Suite, dir), g.named(test.Name, dir), g.goTests(test.Name))
		},
		func() []string { return only(g.named(test.File, dir), declares) },
		func() []string { return g.module(test.Suite, dir) },
		func() []string { return only(g.named(test.File, dir), mayHoldTests.MatchString) },
		func() []string { return g.module(cmp.Or(dotted.FindString(test.Name), name), dir) },
		func() []string { return only(only(g.under(dir), mayHoldTests.MatchString), declares) },
	} {
		if found := search(); len(found) > 0 {
			return found
		}
	}
	return nil
}

func only(files []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !keep(file) })
}

// named returns the files that a runner's path may stand for.
func (g *Graph) named(name, dir string) []string {
	if file := path.Join(dir, name); g.has(file) {
		return []string{file}
	}
	return only(g.byName[path.Base(name)], func(file string) bool { return strings.HasSuffix("/"+file, "/"+name) })
}

// module finds the file of a Python module or a Java class, in a dotted name
// that may go on with what is inside it.
func (g *Graph) module(name, dir string) []string {
	for file := strings.ReplaceAll(name, ".", "/"); file != "" && file != "." && file != "/"; file = path.Dir(file) {
		if found := only(slices.Concat(g.named(file+".py", dir), g.named(file+".java", dir)), mayHoldTests.MatchString); len(found) > 0 {
			return found
		}
	}
	return nil
}

func (g *Graph) goTests(importPath string) (found []string) {
	for _, dir := range g.goFolders(importPath) {
		found = append(found, only(g.byFolder[dir], func(file string) bool { return strings.HasSuffix(file, "_test.go") })...)
	}
	return found
}
