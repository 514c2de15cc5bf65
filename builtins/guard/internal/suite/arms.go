package suite

import (
	"slices"
	"unicode"

	"runplan/builtins/internal/syntax"
)

// arm is one case of a switch, a select or a match.
type arm struct{ label, body syntax.Expr }

func (w *walker) armsOf(block syntax.Expr) []arm {
	var arms []arm
	for _, st := range syntax.Statements(w.language, block) {
		if w.language == syntax.Rust {
			for _, part := range st.Split(",") {
				label, body, _ := part.Cut("=>")
				arms = append(arms, arm{label, body})
			}
			continue
		}
		if st[0].Is("case", "default") {
			label, body, found := st.Trim("case").Cut(":", "->")
			if !found && len(label) > 0 { // Python's block
				label, body = label[:len(label)-1], label.At(-1).Kids
			}
			arms, st = append(arms, arm{label: label}), body
		}
		if last := len(arms) - 1; last >= 0 && !st.At(0).Is("break") {
			arms[last].body = slices.Concat(arms[last].body, st, op(";"))
		}
	}
	return arms
}

// arms walks a switch or a match.
func (w *walker) arms(e syntax.Expr, s *scope) {
	subject, arms := w.resolve(e[1:len(e)-1], s), w.armsOf(e.At(-1).Kids)
	passing := slices.DeleteFunc(slices.Clone(arms), func(a arm) bool { return w.endsInFailure(w.statementsOf(a.body)) })
	if w.language == syntax.Rust && len(passing) == 1 && len(arms) > 1 && passing[0].label.Index("if", "|", "_") < 0 {
		w.mustFit(subject, passing[0].label, e[0].Line, s)
		w.body(passing[0].body, s)
		return
	}
	for _, a := range arms {
		condition := w.resolve(a.label, s)
		if e[0].Is("select") && condition.Has("After") { // how long a test waits is set-up
			condition = reasonText("timeout")
		} else if len(subject) > 0 {
			condition = slices.Concat(subject, op("=="), condition)
		}
		w.under(Guard{Place: w.at(a.label.At(0).Line), condition: condition}, s, func() { w.body(a.body, s) })
	}
}

// mustFit requires a value to fit a Rust pattern, and binds the pattern's name.
func (w *walker) mustFit(subject, pattern syntax.Expr, line int, s *scope) {
	shape, relation := w.resolve(withoutNames(pattern), s), equal
	if shape.Has("_", "..") {
		relation = fits
	}
	w.compare(relation, subject, shape, 0, line, s)
	if name := pattern.At(1).Kids; len(name) == 1 && withoutNames(name)[0].Is("_") {
		w.bind(pattern, subject, s)
	}
}

// withoutNames writes _ for each name that a pattern binds.
func withoutNames(pattern syntax.Expr) syntax.Expr {
	pattern = slices.Clone(pattern)
	for i, n := range pattern {
		pattern[i].Kids = withoutNames(n.Kids)
		if n.Kind == syntax.Word && unicode.IsLower(rune(n.Text[0])) && !n.Is(constants...) && !pattern.At(i+1).Is(":", "::") {
			pattern[i].Text = "_"
		}
	}
	return pattern
}
