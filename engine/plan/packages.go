package plan

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"runplan/engine/plan/internal/markdown"
	"runplan/engine/plan/internal/tree"
)

var (
	depsKey = regexp.MustCompile(`(?im)^[{\s]*"?deps"?\s*:`)
	addKey  = regexp.MustCompile(`(?i)\badd"?\s*:`)
)

// readDepsBlocks reads the packages that a Markdown plan declares outside its
// tasks: YAML or JSON in its front matter, in a code block, or in a paragraph.
func (r *reader) readDepsBlocks(doc *document) {
	for i := 0; i < len(doc.lines); i++ {
		if doc.inUnit[i] {
			continue
		}
		block, named := doc.dataBlock(i)
		if text := markdown.Join(block); (named || depsKey.MatchString(text)) && addKey.MatchString(text) {
			r.readDepsBlock(text, block[0].Number-1)
		}
		i += max(len(block)-1, 0)
	}
}

// dataBlock returns the lines that may be data from line i on, and whether their
// fence or heading already calls them deps.
func (doc *document) dataBlock(i int) (block []markdown.Line, named bool) {
	l, rest := doc.lines[i], doc.lines[i+1:]
	until := func(ends func(markdown.Line) bool) []markdown.Line {
		if end := slices.IndexFunc(rest, ends); end >= 0 {
			return rest[:end]
		}
		return rest
	}
	switch {
	case i == 0 && l.Kind == markdown.Hidden && l.Body == "---":
		return until(func(l markdown.Line) bool { return l.Kind != markdown.Hidden || l.Body == "---" }), false
	case l.Kind == markdown.Fence:
		title := strings.ToLower(doc.section[i].title)
		return markdown.Block(doc.lines[i:]), l.Body == "deps" || title == "deps" || title == "dependencies"
	case l.Kind == markdown.Prose && depsKey.MatchString(l.Body):
		below := until(func(l markdown.Line) bool {
			return l.Kind != markdown.Prose && l.Kind != markdown.Item || l.Box.Present
		})
		return doc.lines[i : i+1+len(below)], false
	}
	return nil, false
}

func (r *reader) readDepsBlock(text string, linesAbove int) {
	root, err := tree.ParseYAML(text)
	if syntax, ok := errors.AsType[*tree.SyntaxError](err); ok {
		r.fail(linesAbove+max(syntax.Line, 1), "the deps block is %s", syntax.Message)
		return
	}
	if root.Get("tasks") != nil {
		return // another plan, quoted
	}
	before := len(r.problems)
	for _, n := range cmp.Or(root.Get("deps"), root).Values() {
		r.readDep(n)
	}
	for i := before; i < len(r.problems); i++ {
		r.problems[i].Line += linesAbove
	}
}

func (r *reader) readDep(n *tree.Node) {
	dep := Dep{Workspace: cmp.Or(r.text(n.Get("workspace")), "."), Add: r.texts(n.Get("add"))}
	if len(dep.Add) == 0 {
		r.fail(n.Line, `an entry of the plan's "deps" adds nothing; write {"workspace": ".", "add": ["package"]}`)
	}
	if _, inside := cleanPath(dep.Workspace); !inside {
		r.fail(n.Line, "the workspace %q leaves the repo; give it from the repo's root", dep.Workspace)
	}
	r.Deps = append(r.Deps, dep)
}
