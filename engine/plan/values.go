package plan

import (
	"cmp"
	"strings"

	"runplan/dsl"
	"runplan/engine/plan/internal/tree"
)

// entries returns the objects in a list of tasks.
func (r *reader) entries(list *tree.Node) []*tree.Node {
	if list != nil && list.Kind != tree.List {
		r.fail(list.Line, "%q must be a list", list.Key)
		return nil
	}
	var objects []*tree.Node
	for _, n := range list.Values() {
		if n.Is(tree.Object) && len(n.Items) > 0 {
			objects = append(objects, n)
		} else {
			r.fail(n.Line, "an entry of %q must be an object with a title", list.Key)
		}
	}
	return objects
}

// text returns a value that must be a string or a number.
func (r *reader) text(n *tree.Node) string {
	if n.Is(tree.List) || n.Is(tree.Object) {
		r.fail(n.Line, "%s must be text, not a list or an object", cmp.Or(n.Key, "this value"))
	}
	return n.Text()
}

func (r *reader) texts(list *tree.Node) []string {
	var texts []string
	for _, n := range list.Values() {
		if text := r.text(n); strings.TrimSpace(text) != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func (r *reader) flag(n *tree.Node) bool {
	if word := n.Word(); n != nil && !n.True() && word != "false" && word != "no" && word != "0" {
		r.fail(n.Line, "%s must be true or false", n.Key)
	}
	return n.True()
}

func (r *reader) references(list *tree.Node, trust trust) []reference {
	var references []reference
	for _, n := range list.Values() {
		references = append(references, reference{strings.TrimSpace(r.text(n)), n.Line, trust})
	}
	return references
}

// titleFrom makes a title of a text's first line.
func titleFrom(text string) string {
	const maxRunes = 200
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if runes := []rune(first); len(runes) > maxRunes {
		return string(runes[:maxRunes-1]) + "…"
	}
	return strings.TrimSpace(first)
}

// suggestion returns a question that offers the nearest name, or "".
func suggestion(name string, known []string) string {
	const maxCandidates = 500 // each of a large plan's references may be wrong
	if len(known) > maxCandidates {
		return ""
	}
	if meant := dsl.Nearest(name, known); meant != "" {
		return ` (did you mean "` + meant + `"?)`
	}
	return ""
}
