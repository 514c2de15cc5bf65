package suite

import (
	"slices"

	"runplan/builtins/guard/internal/syntax"
)

func (w *walker) loop(e syntax.Expr, s *scope) {
	line := e[0].Line
	if e[0].Is("do") {
		w.body(syntax.Expr{e.At(1)}, s)
		return
	}
	head, body, _ := w.branches(e[1:].Trim("await"))
	pattern, table, ranges := head.Cut("range", "of", "in", ":")
	if !ranges || !e[0].Is("for") || head.Index(";") >= 0 {
		if counter, _, found := head.Cut("=", ":="); found {
			w.bind(w.target(counter, false), syntax.NewWord("$counter"), s)
		}
		w.iteration(s, func() {
			w.under(Guard{Place: w.at(line), condition: syntax.NewCall("while", w.resolve(head, s))}, s, func() { s.branch = nil; w.body(body, s) })
		})
		return
	}
	pattern, _, _ = pattern.Cut(":=", "=")
	key, pattern := w.loopNames(w.target(pattern, false))
	w.forEach(w.evaluate(table, s), line, s, func(k, row syntax.Expr) {
		w.bind(key, k, s)
		w.bind(pattern, row, s)
		w.body(body, s)
	})
}

func (w *walker) loopNames(pattern syntax.Expr) (key, row syntax.Expr) {
	if w.language != syntax.Go {
		return syntax.NewWord("_"), pattern
	}
	key, row, _ = pattern.Cut(",")
	return key, row
}

// forEach walks a loop's body for each row of a literal, or else once.
func (w *walker) forEach(table syntax.Expr, line int, s *scope, walk func(key, row syntax.Expr)) {
	keys, rows := w.rows(table)
	for i, row := range rows {
		w.iteration(s, func() { walk(keys[i], row) })
	}
	if len(rows) > 0 {
		return
	}
	each := syntax.NewCall("each", table)
	w.iteration(s, func() {
		w.under(Guard{Place: w.at(line), condition: each}, s, func() {
			s.branch = nil
			walk(syntax.NewCall("key", table), each)
		})
	})
}

// iteration forgets, when a pass ends, the guards that only cut that pass
// short. An unconditional break still ends the loop.
func (w *walker) iteration(s *scope, walk func()) {
	outer := len(s.guards)
	walk()
	added := s.guards[outer:]
	s.guards = s.guards[:outer]
	for _, g := range added {
		if reason := g.condition.At(-1).Text; reason != "continue" && (reason != "break" || g.always) && len(s.guards) < 50 {
			s.guard(g)
		}
	}
}

// catchesAssertions are the types that a failed assertion can be caught as.
var catchesAssertions = []string{"AssertionError", "AssertionFailedError", "Exception", "BaseException", "Throwable", "Error"}

func (w *walker) try(e syntax.Expr, s *scope) {
	line := e[0].Line
	parts := e[1:].Split("catch", "except", "finally", "else")
	if len(parts) == 0 {
		return
	}
	swallows := false
	for i, n := range e {
		if n.Is("catch", "except") {
			handler, _, _ := e[i+1:].Cut("catch", "except", "finally", "else")
			swallows = swallows || w.swallows(handler)
		}
	}
	if resources := parts[0][0]; resources.Is("(") {
		w.body(resources.Kids, s)
	}
	attempt := func() { s.branch = nil; w.body(syntax.Expr{parts[0].At(-1)}, s) }
	if swallows {
		w.under(Guard{Place: w.at(line), condition: reasonText("swallowed")}, s, attempt)
	} else {
		attempt()
	}
	for _, part := range parts[1:] {
		if caught := part[:len(part)-1]; len(caught) == 0 {
			w.body(part, s)
		} else {
			w.handler(caught.Bare(), part[len(part)-1:], line, s)
		}
	}
}

func (w *walker) handler(caught, body syntax.Expr, line int, s *scope) {
	if w.language != syntax.Python || caught.Index("as") >= 0 {
		w.bind(syntax.Expr{caught.At(-1)}, syntax.NewWord("$error"), s)
	}
	w.under(Guard{Place: w.at(line), condition: syntax.NewCall("caught", w.resolve(caught, s))}, s, func() { w.body(body, s) })
}

// swallows reports whether a handler can end a failed assertion's way up.
func (w *walker) swallows(handler syntax.Expr) bool {
	if len(handler) == 0 || handler.At(-1).Kids.Has("throw", "raise", "fail", "reject") {
		return false
	}
	caught := handler[:len(handler)-1]
	switch w.language {
	case syntax.JavaScript:
		return !handler.At(-1).Kids.Has("done")
	case syntax.Java:
		return caught.Has("AssertionError", "AssertionFailedError", "Throwable", "Error")
	}
	return len(caught) == 0 || caught.Has(catchesAssertions...)
}

// with walks Python's with statement.
func (w *walker) with(e syntax.Expr, s *scope) {
	if len(e) < 3 {
		return
	}
	body, swallows := e[len(e)-1:], false
	for _, item := range e[1 : len(e)-1].Split(",") {
		manager, name, _ := item.Cut("as")
		last := chainOf(manager).last()
		if m := matcherNamed(last.name); m.relation == throws {
			operands := append([]syntax.Expr{w.actions(body[0].Kids, s.child())}, w.resolveAll(withoutKeywords(last.args), s)...)
			w.emit(s, e[0].Line, Check{relation: throws, operands: operands})
			w.bind(name, syntax.NewWord("$error"), s)
		} else {
			w.bind(name, w.evaluate(manager, s), s)
		}
		swallows = swallows || last.name != "subTest" && manager.Has(catchesAssertions...) && manager.Has("suppress", "raises", "assertRaises")
	}
	if swallows {
		w.under(Guard{Place: w.at(e[0].Line), condition: reasonText("swallowed")}, s, func() { w.body(body, s) })
	} else {
		w.body(body, s)
	}
}

// actions is what a block that is expected to fail does: its last statement.
func (w *walker) actions(block syntax.Expr, s *scope) syntax.Expr {
	defer w.forgetChecks(len(w.suite.Checks))
	statements := w.split(block)
	if len(statements) == 0 {
		return nil
	}
	w.statementsIn(statements[:len(statements)-1], s)
	return w.resolve(statements[len(statements)-1].body.Trim("return"), s)
}

func withoutKeywords(args []syntax.Expr) []syntax.Expr {
	args = slices.DeleteFunc(slices.Clone(args), func(arg syntax.Expr) bool { return arg[0].Is("msg") && arg.At(1).Is("=") })
	for i, arg := range args {
		if arg.At(1).Is("=") {
			args[i] = arg[2:]
		}
	}
	return args
}
