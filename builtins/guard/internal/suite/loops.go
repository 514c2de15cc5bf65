package suite

import (
	"maps"

	"runplan/builtins/internal/syntax"
)

func (w *walker) loop(e syntax.Expr, s *scope) {
	line := e[0].Line
	if e[0].Is("do") {
		w.body(syntax.Expr{e.At(1)}, s)
		return
	}
	head, body, _ := w.branches(e[1:].Trim("await"))
	if counter, table := w.countsUp(head, s); table != nil {
		w.forEach(table, line, s, func(key, _ syntax.Expr) {
			w.bind(counter, key, s)
			w.body(body, s)
		})
		return
	}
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

// countsUp reads i = 0; i < n; i++ as a loop over n, or over what n is the
// length of.
func (w *walker) countsUp(head syntax.Expr, s *scope) (counter, table syntax.Expr) {
	parts := head.Split(";")
	if len(parts) != 3 || !parts[0].At(-1).Is("0") || !parts[0].At(-2).Is("=", ":=") || !parts[1].At(1).Is("<") || parts[2].Index("++") < 0 {
		return nil, nil
	}
	if table = asLength(w.resolve(parts[1][2:], s)); len(table) == 2 && table[0].Is("len") {
		table = table[1].Kids
	}
	return parts[1][:1], table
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
		if i > 0 && w.steps > 2*maxSteps { // loops that were already open
			break
		}
		w.iteration(s, func() { walk(keys[i], row) })
	}
	if len(rows) > 0 {
		return
	}
	each, before := syntax.NewCall("each", table), maps.Clone(s.vars)
	w.iteration(s, func() {
		w.under(Guard{Place: w.at(line), condition: each}, s, func() {
			s.branch = nil
			walk(syntax.NewCall("key", table), each)
		})
	})
	for name, v := range s.vars { // a check after the loop sees only its last pass
		if v.expr.Has("each") && !before[name].expr.Has("each") {
			s.vars[name] = value{expr: syntax.NewCall("last", v.expr)}
		}
	}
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
