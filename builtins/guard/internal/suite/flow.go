package suite

import (
	"slices"

	"runplan/builtins/internal/syntax"
)

func (w *walker) statementsIn(statements []statement, s *scope) {
	for _, st := range statements {
		if fn := w.definition(st); fn != nil {
			s.vars[fn.name] = value{fn: fn}
		}
	}
	for _, st := range statements {
		if w.definition(st) == nil && !w.readImport(st.body) {
			w.steps++
			if walk := func() { w.statement(st.body, s) }; st.marks.Has("cfg") && s.test != "" {
				w.under(Guard{Place: w.at(st.body[0].Line), condition: st.marks}, s, walk)
			} else {
				walk()
			}
		}
	}
	w.expectedPanic(statements, s)
}

// body walks a block, or the one statement that stands for it.
func (w *walker) body(e syntax.Expr, s *scope) {
	w.statementsIn(w.statementsOf(e), s)
}

func (w *walker) statement(e syntax.Expr, s *scope) {
	w.depth++
	defer func() { w.depth-- }()
	if w.depth > maxDepth {
		return
	}
	if w.language == syntax.Python || e.At(1).Is("{") {
		e = e.Trim("async", "unsafe")
	}
	first := e.At(0)
	target, expr, assigns := e.Cut("=", ":=")
	switch {
	case len(e) == 0 || first.Is("class", "type", "interface", "struct", "impl", "enum", "package"):
	case first.Is("if", "elif"):
		w.conditional(e, s)
	case first.Is("for", "while", "loop", "do"):
		w.loop(e, s)
	case first.Is("try"):
		w.try(e, s)
	case first.Is("with") && w.language == syntax.Python:
		w.with(e, s)
	case first.Is("switch", "select", "match") && e.At(-1).Is("{"):
		w.arms(e, s)
	case first.Is("return", "yield", "continue", "break"):
		w.leave(e, s)
	case first.Is("throw", "raise"):
		w.raise(e, s)
	case first.Is("assert") && (w.language == syntax.Python || w.language == syntax.Java):
		w.assertStatement(e, s)
	case first.Is("del"):
		delete(s.vars, e.At(1).Text)
	case first.Is("var", "const") && len(e) == 2 && e[1].Is("("):
		w.body(e[1].Kids, s)
	case len(e) == 1 && first.Is("{"):
		w.body(e, s)
	case assigns && target.Index("=>", "->") < 0:
		w.assign(target, expr, s)
	case e.At(1).Is("++", "--", "+=", "-="):
		w.bind(e[:1], w.resolve(e, s), s)
	default:
		w.evaluateStatement(e, s)
	}
}

// under walks a block that runs only under a condition. Whatever it does to
// keep later checks from running then depends on that condition too.
func (w *walker) under(g Guard, s *scope, walk func()) {
	outer, branch, failed := s.guards, s.branch, s.failed
	s.guard(g)
	s.branch, s.failed = g.condition, false
	walk()
	added := s.guards[len(outer)+1:]
	if s.failed {
		added = nil
	}
	s.guards, s.branch, s.failed = outer, branch, failed
	for _, later := range added {
		later.condition, later.always = slices.Concat(g.condition, op("&&"), later.condition), false
		s.guard(later)
	}
}

func (w *walker) when(condition syntax.Expr, line int, s *scope, walk func()) {
	holds, known := truth(condition)
	switch {
	case known && holds:
		branch := s.branch
		s.branch = nil
		walk()
		s.branch = branch
	case known:
		dead := s.child()
		w.block(s, Conditional, line, "never")
		walk()
		s.guards, s.vars, s.failed = dead.guards, dead.vars, false
	default:
		w.under(Guard{Place: w.at(line), condition: condition}, s, walk)
	}
}

func (w *walker) conditional(e syntax.Expr, s *scope) {
	line := e[0].Line
	head, then, otherwise := w.branches(e[1:])
	if setUp, rest, found := head.Cut(";"); found {
		w.statement(setUp, s)
		head = rest
	}
	if pattern, expr, found := head.Cut("="); found && pattern.At(0).Is("let") {
		if w.endsInFailure(w.statementsOf(otherwise)) {
			w.mustFit(w.resolve(expr, s), pattern[1:], line, s)
			w.body(then, s)
			return
		}
		w.assign(pattern, expr, s)
	}
	condition := w.evaluate(head, s).Bare()
	if condition.String() == asserted { // the other way is taken only by a test that has failed
		if head.At(0).Is("!") {
			then = otherwise
		}
		w.body(then, s)
		return
	}
	w.branch(condition, then, line, s)
	if w.endsInFailure(w.statementsOf(then)) {
		w.body(otherwise, s)
	} else if len(otherwise) > 0 {
		w.branch(negated(condition), otherwise, line, s)
	}
}

// branch does not fold the condition of a bare failure, which is an assertion
// even where the walk believes that it knows the answer.
func (w *walker) branch(condition, body syntax.Expr, line int, s *scope) {
	walk := func() { w.body(body, s) }
	if len(condition) > 2 && !body.Has("if", "else") && body.Has(goFailures...) {
		w.under(Guard{Place: w.at(line), condition: condition}, s, walk)
	} else {
		w.when(condition, line, s, walk)
	}
}

// endsInFailure reports whether a block's last act is to fail the test.
func (w *walker) endsInFailure(statements []statement) bool {
	if len(statements) == 0 {
		return false
	}
	e := statements[len(statements)-1].body
	last := chainOf(e).last()
	return e[0].Is("throw", "raise") && len(e) > 2 && e.Has("Error", "AssertionError") || e[0].Is("assert") && e.At(1).Is("False", "false") ||
		e.Index("{") < 0 && last.called && (slices.Contains(goFailures, last.name) && e[0].Is("t") || slices.Contains([]string{"fail", "unreachable", "panic"}, last.name))
}

// statementsOf returns the statements in braces, or the one that stands for them.
func (w *walker) statementsOf(e syntax.Expr) []statement {
	if len(e) == 1 && e[0].Is("{") {
		e = e[0].Kids
	}
	return w.split(e)
}

// branches splits what follows an if.
func (w *walker) branches(e syntax.Expr) (head, then, otherwise syntax.Expr) {
	for i, n := range e {
		if n.Is("elif") || n.Is("else") && (w.language != syntax.Python || e.Before(i).Is("{")) {
			e, otherwise = e[:i], e[i:].Trim("else")
			break
		}
	}
	switch {
	case len(e) == 0:
		return nil, nil, otherwise
	case w.language == syntax.JavaScript || w.language == syntax.Java:
		return e[0].Kids, e[1:], otherwise
	}
	return e[:len(e)-1], e[len(e)-1:], otherwise
}

func (w *walker) leave(e syntax.Expr, s *scope) {
	if len(e) > 1 {
		result := e[1:]
		if result.Index(",") > 0 {
			result = syntax.Expr{{Kind: syntax.Group, Text: "(", Kids: result}}
		}
		if result = w.evaluate(result, s); result.String() != asserted {
			w.verification(e[1:], result, s) // as the body of an arrow function is
		}
		if len(s.guards) == s.entered || !slices.ContainsFunc(s.guards[s.entered:], func(g Guard) bool { return g.Kind == Conditional }) {
			s.returned = result
		}
	}
	if !e[0].Is("yield") {
		w.block(s, Conditional, e[0].Line, e[0].Text)
	}
}
