package suite

import (
	"slices"

	"runplan/builtins/internal/syntax"
)

// fixtures adds what pytest would pass to a function, and runs the fixtures
// that apply to every test.
func (w *walker) fixtures(fn *function, args []syntax.Expr, s *scope) []syntax.Expr {
	if w.language != syntax.Python {
		return args
	}
	for _, name := range sortedNames(s.vars, func(v value) bool { return v.fn != nil && v.fn.marks.Has("autouse") }) {
		w.call(s.vars[name].fn, nil, s)
	}
	return w.requested(fn, args, s, 0)
}

func (w *walker) requested(fn *function, args []syntax.Expr, s *scope, depth int) []syntax.Expr {
	args = slices.Clip(args)
	for _, param := range fn.params {
		name := param[0].Text
		if argument(args, -1, name) != nil {
			continue
		}
		var given syntax.Expr
		if fixture := s.vars[name].fn; fixture != nil && fixture != fn && depth < 3 {
			given = w.call(fixture, w.requested(fixture, nil, s, depth+1), s)
		}
		if given == nil {
			given = syntax.NewWord(name)
		}
		args = append(args, keyword(name, given))
	}
	return args
}

func keyword(name string, arg syntax.Expr) syntax.Expr {
	return slices.Concat(syntax.Expr{{Kind: syntax.Word, Text: name}, {Kind: syntax.Op, Text: "="}}, arg)
}
