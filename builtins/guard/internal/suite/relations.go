package suite

import (
	"strconv"
	"strings"

	"runplan/builtins/internal/syntax"
)

// The relations that more than one way of writing can state. Others keep the
// name that their library gives them.
const (
	equal      = "equal"
	truthy     = "truthy"
	contains   = "contains"
	matches    = "matches"
	isInstance = "isinstance"
	holds      = "holds" // whatever a call that we cannot see into requires
	less       = "less"
	atMost     = "at most"
	fits       = "fits" // a Rust pattern
	startsWith = "startsWith"
	endsWith   = "endsWith"
	hasLength  = "has length"
	throws     = "throws"
	succeeds   = "succeeds"
	unreached  = "unreached"
	runs       = "runs"
)

func opposite(relation string) string {
	if positive, negative := strings.CutPrefix(relation, "not "); negative {
		return positive
	}
	return "not " + relation
}

func symmetric(relation string) bool {
	return strings.TrimPrefix(relation, "not ") == equal
}

func negated(condition syntax.Expr) syntax.Expr {
	return append(op("!"), syntax.Node{Kind: syntax.Group, Text: "(", Kids: condition})
}

func formatFloat(f float64) string {
	return strconv.FormatFloat(f, 'g', 12, 64)
}

// fail reads a call that fails the test: it asserts that the condition above
// it is false.
func (w *walker) fail(line int, s *scope) {
	s.failed = true
	i := len(s.guards) - 1
	if s.branch == nil || i < 0 || s.guards[i].condition.String() != s.branch.String() {
		w.emit(s, line, Check{relation: unreached})
		return
	}
	above := *s
	above.guards = s.guards[:i]
	w.require(s.branch, false, s.guards[i].Line, &above)
}

func (w *walker) raise(e syntax.Expr, s *scope) {
	switch {
	case e.Has("SkipTest", "Skipped", "SkipException", "TestAbortedException"):
		w.block(s, Skipped, e[0].Line, "skip")
	case s.branch != nil && s.branch.At(0).Text != "caught" || e.Has("AssertionError"):
		w.fail(e[0].Line, s)
	}
}

func (w *walker) assertStatement(e syntax.Expr, s *scope) {
	condition, _, _ := e[1:].Cut(",", ":")
	if w.language == syntax.Python && len(condition) == 1 && condition[0].Is("(") && condition[0].Kids.Index(",") >= 0 {
		return // a tuple is always true
	}
	w.require(w.resolve(condition, s), true, e[0].Line, s)
}

// require emits the checks that a resolved condition is true, or false.
func (w *walker) require(e syntax.Expr, want bool, line int, s *scope) {
	e = e.Bare()
	if want && w.requireAll(e, line, s) {
		return
	}
	both, either := []string{"&&", "and"}, []string{"||", "or"}
	if !want {
		both, either = either, both
	}
	// "or" binds loosest, so it is split first whichever is wanted.
	hasOr := e.Index("||", "or") > 0
	if left, right, found := e.Cut(both...); found && len(left) > 0 && (!want || !hasOr) {
		w.require(left, want, line, s)
		w.require(right, want, line, s)
		return
	}
	if left, right, found := e.Cut(either...); found && len(left) > 0 {
		w.requireEither(left, right, want, line, s)
		return
	}
	if args := e.At(-1).Kids.Split(","); want && len(e) <= 4 && e.At(-2).Is("isclose") && !e[0].Is("not") && len(args) > 1 {
		w.compare(equal, args[0], args[1], tolerance("isclose", args), line, s)
		return
	}
	if parts := e.Split("<", "<="); len(parts) == 3 && want && w.language == syntax.Python { // a < b < c
		w.require(e[:len(e)-len(parts[2])-1], true, line, s)
		w.require(e[len(parts[0])+1:], true, line, s)
		return
	}
	relation, left, right := comparison(e)
	switch {
	case e.At(0).Is("not") || relation == "" && e.At(0).Is("!"):
		w.require(e[1:], !want, line, s)
		return
	case relation == "":
		relation, left = truthy, e
	}
	if !want {
		relation = opposite(relation)
	}
	slack := 0.0
	if w.language == syntax.JavaScript && e.Index("==", "!=") > 0 {
		slack = coerces
	}
	w.compare(relation, left, right, slack, line, s)
}

// requireEither reads "a or b" as b, checked only where a does not hold.
func (w *walker) requireEither(left, right syntax.Expr, want bool, line int, s *scope) {
	if isTrue, known := truth(left); known && isTrue != want {
		w.require(right, want, line, s)
		return
	}
	inner := *s
	inner.guard(Guard{Place: w.at(line), condition: left})
	w.require(right, want, line, &inner)
}
