package suite

import (
	"slices"

	"runplan/builtins/internal/syntax"
)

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
		} else if last.name == "warns" || last.name == "deprecated_call" {
			w.emit(s, e[0].Line, Check{relation: last.name, operands: append([]syntax.Expr{w.actions(body[0].Kids, s.child())}, w.resolveAll(last.args, s)...)})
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

// expectedPanic reads a Go block that fails unless it recovers from a panic.
func (w *walker) expectedPanic(statements []statement, s *scope) {
	i := slices.IndexFunc(statements, func(st statement) bool {
		return st.body[0].Is("defer") && st.body.Has("recover") && st.body.Has("==") && st.body.Has(goFailures...)
	})
	if i >= 0 && i < len(statements)-1 {
		last := statements[len(statements)-1].body
		w.emit(s, last[0].Line, Check{relation: throws, operands: []syntax.Expr{w.actions(last, s.child())}})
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
