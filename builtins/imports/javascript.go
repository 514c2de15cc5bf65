package imports

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

// mostExtends bounds a chain of tsconfig files, which may be a circle.
const mostExtends = 8

var (
	jsExtensions = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json", ".d.ts"}
	jsCompiled   = regexp.MustCompile(`(?:\.d)?\.[cm]?[jt]sx?$`)
	jsBuilt      = regexp.MustCompile(`^(?:\./)?(?:dist|build|lib|out)/(?:(?:cjs|esm|src)/)?`)
	jsPackage    = regexp.MustCompile(`^((?:@[^/]+/)?[^/]+)/?(.*)`)
)

func (g *Graph) jsImports(file string) (found []string) {
	walk(g.source(file), func(e syntax.Expr, i int) {
		named := e.At(i + 1)
		if e[i].Is("import", "require", "requireActual", "importActual", "resolve", "URL") && named.Is("(") {
			named = named.Kids.At(0)
		} else if !e[i].Is("import", "from") {
			return
		}
		if named.Kind == syntax.String && named.Text != "" {
			found = append(found, g.jsResolve(file, named.Text)...)
		}
	})
	return found
}

func (g *Graph) jsResolve(file, name string) []string {
	name, _, _ = strings.Cut(name, "?")
	if fixed, _, computed := strings.Cut(name, "${"); computed && strings.HasPrefix(fixed, ".") {
		return g.byFolder[path.Dir(path.Join(path.Dir(file), fixed+"x"))]
	}
	if strings.HasPrefix(name, ".") {
		return g.jsPath(path.Join(path.Dir(file), name))
	}
	if manifest := g.nearest(file, "package.json"); manifest != "" && strings.HasPrefix(name, "#") {
		return g.jsTargets(path.Dir(manifest), mapped(member(g.object(manifest), "imports"), name))
	}
	if found := g.jsAlias(g.nearest(file, "tsconfig.json", "jsconfig.json"), name, mostExtends); len(found) > 0 {
		return found
	}
	if before, rest, _ := strings.Cut(name, "/"); before == "@" || before == "~" { // a bundler's usual alias
		return g.jsTargets(path.Dir(g.nearest(file, "package.json")), []string{"src/" + rest, rest})
	}
	return g.jsWorkspace(name)
}

// jsPath resolves a path to a file, or else to a folder's entry point.
func (g *Graph) jsPath(name string) []string {
	if found := g.jsFile(name); len(found) > 0 {
		return found
	}
	return g.jsEntry(name, "")
}

// jsFile also tries the source of which name is the compiled form.
func (g *Graph) jsFile(name string) []string {
	candidates := []string{name}
	for _, extension := range jsExtensions {
		if !g.has(name) || strings.Contains(extension, "ts") {
			candidates = append(candidates, jsCompiled.ReplaceAllString(name, "")+extension)
		}
	}
	return g.existing(candidates...)
}

// jsTargets resolves paths that a manifest gives. Built files are seldom
// tracked, so each stands for its source as well.
func (g *Graph) jsTargets(dir string, targets []string) (found []string) {
	for _, target := range targets {
		for _, name := range []string{target, jsBuilt.ReplaceAllString(target, "src/")} {
			found = slices.Concat(found, g.jsFile(path.Join(dir, name)), g.jsFile(path.Join(dir, name, "index")))
		}
	}
	return found
}

func (g *Graph) jsEntry(dir, inner string) []string {
	manifest := g.object(path.Join(dir, "package.json"))
	exports := member(manifest, "exports")
	targets := mapped(exports, strings.TrimSuffix("./"+inner, "/"))
	if inner == "" && len(targets) == 0 {
		targets = stringsOf(slices.Concat(exports, member(manifest, "main"), member(manifest, "module")))
	}
	if found := g.jsTargets(dir, targets); len(found) > 0 {
		return found
	}
	return g.jsTargets(dir, []string{"./" + inner, "src/" + inner})
}

func (g *Graph) jsWorkspace(name string) (found []string) {
	parts := jsPackage.FindStringSubmatch(name)
	if parts == nil {
		return nil
	}
	for _, dir := range g.modules("package.json", func(file string) string { return member(g.object(file), "name").At(0).Text })[parts[1]] {
		found = append(found, g.jsEntry(dir, parts[2])...)
	}
	return found
}

// jsAlias follows a tsconfig's paths and baseUrl.
func (g *Graph) jsAlias(config, name string, depth int) (found []string) {
	if config == "" || depth == 0 {
		return nil
	}
	options := member(g.object(config), "compilerOptions")
	targets, base := mapped(member(options, "paths"), name), member(options, "baseUrl")
	if len(base) > 0 {
		targets = append(targets, name)
	}
	for _, target := range targets {
		found = append(found, g.jsPath(path.Join(path.Dir(config), base.At(0).Text, target))...)
	}
	for _, parent := range stringsOf(member(g.object(config), "extends")) {
		found = append(found, g.jsAlias(path.Join(path.Dir(config), strings.TrimSuffix(parent, ".json")+".json"), name, depth-1)...)
	}
	return found
}

func (g *Graph) object(file string) syntax.Expr {
	if !g.has(file) {
		return nil
	}
	return g.source(file)
}

// member returns the value under a key of a JSON object.
func member(object syntax.Expr, key string) syntax.Expr {
	for _, pair := range object.At(0).Kids.Split(",") {
		if _, value, ok := pair.Cut(":"); ok && pair[0].Text == key {
			return value
		}
	}
	return nil
}

// mapped looks a name up in an object whose keys and values may hold one star.
func mapped(object syntax.Expr, name string) (targets []string) {
	for _, pair := range object.At(0).Kids.Split(",") {
		prefix, suffix, starred := strings.Cut(pair[0].Text, "*")
		rest, starts := strings.CutPrefix(name, prefix)
		star, ends := strings.CutSuffix(rest, suffix)
		if starts && ends && (starred || star == "") {
			for _, target := range stringsOf(pair[1:]) {
				targets = append(targets, strings.ReplaceAll(target, "*", star))
			}
		}
	}
	return targets
}
