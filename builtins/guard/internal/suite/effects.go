package suite

import (
	"regexp"
	"slices"

	"runplan/builtins/internal/syntax"
)

var (
	// editingMethods change their receiver.
	editingMethods = []string{
		"sort", "sort_unstable", "sort_by", "sort_by_key", "reverse", "dedup", "retain", "truncate", "splice", "shift", "unshift", "pop", "clear",
		"delete", "remove", "removeIf", "discard", "push", "append", "extend", "update", "setdefault", "fill",
	}
	// editingFunctions change their first argument.
	editingFunctions = []string{"delete", "clear", "copy", "assign", "setattr", "delattr", "Copy", "Reverse", "Sort", "SortFunc"}
	setter           = regexp.MustCompile(`^[sS]et[A-Z]`)
	spyMakers        = []string{"fn", "spy", "stub", "Mock", "MagicMock", "AsyncMock"}
)

// noteEffect reads a statement by which a test edits a result, or calls its own
// spy. What is then checked is no longer the work of the code under test.
func (w *walker) noteEffect(e syntax.Expr, c chain, s *scope) {
	last, name := c.last(), ""
	switch {
	case s.test == "": // set-up, by its place
		return
	case len(c) == 2 && last.called && setter.MatchString(last.name) && w.isResult(s.vars[c[0].name].expr):
		for _, getter := range []string{"", "get", "Get", "is", "Is"} {
			replaceWithStandIn(c[0].name+"."+getter+last.name[len("set"):], s)
		}
		return
	case len(c) == 1 && last.called && slices.Contains(spyMakers, chainOf(s.vars[last.name].expr).last().name):
		replaceWithStandIn(last.name, s)
		return
	case e.At(0).Is("delete", "del"):
		name, last = e.At(1).Text, link{name: "delete"}
	case !last.called:
		return
	case len(c) <= 2 && (c[0].name == "sort" || c[0].name == "Collections" || slices.Contains(editingFunctions, last.name) && s.vars[c[0].name].expr == nil):
		name = last.arg(0).At(0).Text
	case slices.Contains(editingMethods, last.name):
		name = c[0].name
	}
	if held := s.vars[name].expr; w.isResult(held) {
		s.vars[name] = value{expr: slices.Concat(held, op("."), syntax.NewWord("edited"), op("."), syntax.NewCall(last.name, nil))}
	}
}

// noteOverwrite remembers that a test has assigned to a part of a result. That
// is set-up if the result is passed on, and an edit if it is itself checked.
func (w *walker) noteOverwrite(target syntax.Expr, s *scope) {
	if held := s.vars[target.At(0).Text].expr; s.test != "" && target.At(1).Is(".", "[") && w.isResult(held) {
		s.vars["edited "+held.String()] = value{expr: slices.Concat(held, op("."), syntax.NewCall("edited", target[1:]))}
	}
}

// isResult reports whether e comes from a call that is not set-up.
func (w *walker) isResult(e syntax.Expr) bool {
	unchanged := Change{Before: w.suite, After: w.suite}
	return e.Index("(") > 0 && !unchanged.isSetUp(e)
}
