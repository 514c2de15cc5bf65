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
	if resources := parts[0][0]; resources.Is("(") {
		w.body(resources.Kids, s)
	}
	statements := w.statementsOf(syntax.Expr{parts[0].At(-1)})
	if w.expectedError(e, statements, parts[1:], s) {
		return
	}
	swallows := false
	for i, n := range e {
		if n.Is("catch", "except") {
			handler, _, _ := e[i+1:].Cut("catch", "except", "finally", "else")
			swallows = swallows || w.swallows(handler)
		}
	}
	attempt := func() { s.branch = nil; w.statementsIn(statements, s) }
	if swallows {
		w.under(Guard{Place: w.at(line), condition: reasonText("swallowed")}, s, attempt)
	} else {
		attempt()
	}
	for _, part := range parts[1:] {
		caught, body := part[:len(part)-1].Bare(), part[len(part)-1:]
		if len(caught) == 0 {
			w.body(body, s)
			continue
		}
		kind := w.catch(caught, syntax.NewCall(thrown, w.lastAction(statements, s)), s)
		w.under(Guard{Place: w.at(line), condition: syntax.NewCall("caught", w.resolve(kind, s))}, s, func() { w.body(body, s) })
	}
}

// catch gives a handler's variable the error, and returns the type it catches.
func (w *walker) catch(caught, err syntax.Expr, s *scope) syntax.Expr {
	kind, name, _ := caught.Cut("as")
	switch w.language {
	case syntax.JavaScript:
		kind, name = nil, caught[:1]
	case syntax.Java:
		kind, name = caught[:len(caught)-1], caught[len(caught)-1:]
	}
	w.bind(name, err, s)
	return kind
}

// expectedError walks a try that fails its test unless something is thrown, and
// reports whether it is one.
func (w *walker) expectedError(e syntax.Expr, statements []statement, clauses []syntax.Expr, s *scope) bool {
	if len(clauses) == 0 || len(clauses[0]) < 2 {
		return false
	}
	handler := clauses[0]
	checks := handler.At(-1).Kids.Has("expect", "assert")
	// The handler may also catch the test's own failure, and must tell the two apart.
	saysWhich := handler.At(-1).Kids.Any(func(n syntax.Node) bool {
		return isConstant(syntax.Expr{n}) || n.Is("toBeInstanceOf", "instanceof", "toBe")
	})
	switch {
	case len(clauses) == 2 && e.At(-2).Is("else") && w.endsInFailure(w.statementsOf(clauses[1])):
	case len(clauses) > 1:
		return false
	case len(statements) > 1 && w.endsInFailure(statements) && (checks && saysWhich || !w.swallows(handler)):
		statements = statements[:len(statements)-1]
	case !checks || len(statements) != 1 || e[1].Kids.Has("expect", "assert") || !w.spendAssertionCount(s):
		return false
	}
	line := e[0].Line
	w.statementsIn(statements[:max(len(statements)-1, 0)], s)
	err := w.mustThrow(w.lastAction(statements, s), line, s)
	w.describe(err, []syntax.Expr{w.catch(handler[:len(handler)-1].Bare(), err, s)}, line, s)
	w.body(handler[len(handler)-1:], s)
	return true
}

// spendAssertionCount reports whether the test has just said expect.assertions(n),
// whose whole meaning is then that its handler must run.
func (w *walker) spendAssertionCount(s *scope) bool {
	if len(w.suite.Checks) == 0 {
		return false
	}
	count := &w.suite.Checks[len(w.suite.Checks)-1]
	if count.TestAt != s.testAt || count.relation != atMost || count.operands[len(count.operands)-1].String() != "assertions" || count.operands[0].String() == "0" {
		return false
	}
	count.Guards = append(count.Guards, Guard{always: true})
	return true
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
			err := w.mustThrow(w.actions(body[0].Kids, s.child()), e[0].Line, s)
			w.describe(err, w.withoutMessage(last.name, m, last.args), e[0].Line, s)
			w.bind(name, syntax.Expr{{Kind: syntax.Group, Text: "{", Kids: joined([]syntax.Expr{labelled("value", err), labelled("exception", err)})}}, s)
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
		w.mustThrow(w.actions(last, s.child()), last[0].Line, s)
	}
}

func labelled(key string, e syntax.Expr) syntax.Expr {
	return slices.Concat(syntax.NewWord(key), op(":"), e)
}
