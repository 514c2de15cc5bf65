package suite

import (
	"cmp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

// However a test requires an error, it makes the same checks: that the action
// throws, and one for each thing that it says of thrown(action).
const (
	thrown    = "thrown"
	lastError = "$error" // a variable that holds the one in question
)

// anyError are the types that say nothing of an error.
var anyError = []string{"Error", "Exception", "BaseException", "Throwable"}

func isThrown(e syntax.Expr) bool {
	return e.At(0).Is(thrown) && e.At(1).Is("(")
}

func member(e syntax.Expr, name string) syntax.Expr {
	return slices.Concat(e, op("."), syntax.NewWord(name))
}

// mustThrow requires a resolved action to throw, and returns its error.
func (w *walker) mustThrow(action syntax.Expr, line int, s *scope) syntax.Expr {
	if isThrown(action) { // .rejects has said so
		return action
	}
	w.emit(s, line, Check{relation: throws, operands: []syntax.Expr{action}})
	err := syntax.NewCall(thrown, action)
	s.vars[lastError] = value{expr: err}
	return err
}

// action is what a function, a method reference or a promise does.
func (w *walker) action(e syntax.Expr, s *scope) syntax.Expr {
	if fn := w.callable(e, s); fn != nil {
		return w.actions(fn.body, s.child())
	}
	if receiver, method, found := e.Cut("::"); found && w.language == syntax.Java {
		e = slices.Concat(receiver, op("."), syntax.NewCall(method.String(), nil))
	}
	return w.resolve(e, s)
}

// actions is what a block that is expected to fail does: its last statement.
func (w *walker) actions(block syntax.Expr, s *scope) syntax.Expr {
	defer w.forgetChecks(len(w.suite.Checks))
	statements := w.split(block)
	if len(statements) > 0 {
		w.statementsIn(statements[:len(statements)-1], s)
	}
	return w.lastAction(statements, s)
}

func (w *walker) lastAction(statements []statement, s *scope) syntax.Expr {
	if len(statements) == 0 {
		return nil
	}
	defer w.forgetChecks(len(w.suite.Checks))
	last := statements[len(statements)-1].body.Trim("return")
	if _, assigned, found := last.Cut("=", ":="); found {
		last = assigned
	}
	return w.resolve(last, s.child())
}

// actionFirst reorders assertRaises(E, f, x) and assertThrows(E, () -> f(x)),
// and drops what is only printed on failure.
func (w *walker) actionFirst(name string, args []syntax.Expr) []syntax.Expr {
	at := 1
	if strings.HasSuffix(name, "Regex") {
		at = 2
	}
	switch {
	case len(args) <= at:
		return args
	case w.language == syntax.Go, w.language == syntax.JavaScript && isText(args[1]) && !args[1][0].Pattern:
		return args[:1]
	case w.language == syntax.JavaScript:
		return args[:2]
	}
	action := args[at]
	if w.language == syntax.Python && w.literal(action) == nil {
		action = slices.Concat(action, syntax.Expr{{Kind: syntax.Group, Text: "(", Kids: joined(args[at+1:])}})
	}
	return append([]syntax.Expr{action}, args[:at]...)
}

// describe reads what a test says of an error: its type, its message, its
// fields, or a function that checks it.
func (w *walker) describe(err syntax.Expr, details []syntax.Expr, line int, s *scope) {
	message := member(err, "message")
	for _, detail := range details {
		if fn := w.callable(detail, s); fn != nil {
			if verdict := w.call(fn, []syntax.Expr{err}, s); len(verdict) > 1 {
				w.require(verdict, true, line, s)
			}
			continue
		}
		switch detail = w.resolve(unlabelled(detail), s); {
		case isText(detail) && detail[0].Pattern, w.language == syntax.Python && (isText(detail) || detail.At(0).Is("escape")):
			w.compare(matches, message, detail, 0, line, s)
		case detail.At(0).Kind == syntax.String:
			w.compare(contains, message, detail, 0, line, s)
		case len(fieldsOf(detail)) > 0:
			w.partly(err, detail, line, s)
		case len(detail) == 3 && detail[0].Is("new"):
			w.compare(isInstance, err, detail[1:2], 0, line, s)
			w.compare(equal, message, detail[2].Kids, 0, line, s)
		case len(detail) > 0:
			w.compare(isInstance, err, detail, 0, line, s)
		}
	}
}

// thrownBy reads AssertJ's chains about an error, and reports whether c is one.
func (w *walker) thrownBy(c chain, line int, s *scope) bool {
	at := slices.IndexFunc(c, func(l link) bool { return l.name == "assertThatThrownBy" || l.name == "isThrownBy" })
	if at < 0 {
		return false
	}
	err := w.mustThrow(w.action(c[at].arg(0), s), line, s)
	if before := c[:at].last(); strings.HasPrefix(before.name, "assertThat") { // the type is its argument, or in its name
		w.describe(err, append(before.args, syntax.NewWord(strings.TrimPrefix(before.name, "assertThat")))[:1], line, s)
	}
	w.fluent(syntax.NewWord(lastError), c[at+1:], line, s)
	return true
}

// aboutMessage reads hasMessageContaining and its like as a matcher of the message.
func aboutMessage(subject syntax.Expr, name string) (syntax.Expr, string) {
	for _, prefix := range []string{"hasMessage", "withMessage"} {
		if rest, found := strings.CutPrefix(name, prefix); found {
			return member(subject, "message"), cmp.Or(rest, equal)
		}
	}
	return subject, name
}

// narrowsType reports whether the type now required is one of those allowed before.
func (c Change) narrowsType(old, now syntax.Expr) bool {
	if len(old) == 1 && (old[0].Is(anyError...) || old[0].Is("RuntimeException")) {
		return len(now) == 1 && !now[0].Is(anyError...) && !now[0].Is("Object", "object")
	}
	return slices.ContainsFunc(tuple(old), func(allowed syntax.Expr) bool { return c.same(allowed, now) })
}

// OfError reports whether a check is about a detail of an error.
func (c Check) OfError() bool {
	return len(c.operands) > 0 && isThrown(c.operands[0])
}
