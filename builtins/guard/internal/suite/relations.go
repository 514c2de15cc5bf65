package suite

import (
	"slices"
	"strconv"
	"strings"

	"runplan/builtins/guard/internal/syntax"
)

// The relations that more than one way of writing can state. Others keep the
// name that their library gives them.
const (
	equal     = "equal"
	truthy    = "truthy"
	contains  = "contains"
	less      = "less"
	atMost    = "at most"
	hasLength = "has length"
	throws    = "throws"
	succeeds  = "succeeds"
	unreached = "unreached"
	runs      = "runs"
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
	return strconv.FormatFloat(f, 'g', 6, 64)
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
	if holds, known := truth(left); known && holds != want {
		w.require(right, want, line, s)
		return
	}
	inner := *s
	inner.guard(Guard{Place: w.at(line), condition: left})
	w.require(right, want, line, &inner)
}

// comparison reads a == b and the calls that mean the same.
func comparison(e syntax.Expr) (relation string, left, right syntax.Expr) {
	i := e.Index("==", "===", "!=", "!==", "is", "in", "instanceof")
	if i < 0 {
		i = e.Index("<", ">", "<=", ">=")
	}
	if i <= 0 || e.Index("if", "?", "=>") >= 0 || e[i-1].Is("::") {
		return comparingCall(e)
	}
	left, right = e[:i], e[i+1:]
	switch e[i].Text {
	case "!=", "!==":
		relation = "not " + equal
	case "<":
		relation = less
	case "<=":
		relation = atMost
	case ">":
		return less, right, left
	case ">=":
		return atMost, right, left
	case "instanceof":
		relation = "isinstance"
	case "in":
		if left.At(-1).Is("not") {
			return "not " + contains, right, left[:len(left)-1]
		}
		return contains, right, left
	default:
		if relation = equal; right.At(0).Is("not") {
			relation, right = "not "+equal, right[1:]
		}
	}
	return relation, left, right
}

var comparingCalls = map[string]string{
	"DeepEqual": equal, "Equal": equal, "equals": equal, "Is": "is", "isinstance": "isinstance",
	"Contains": contains, "contains": contains, "includes": contains,
}

func comparingCall(e syntax.Expr) (relation string, left, right syntax.Expr) {
	args := e.At(-1).Kids.Split(",")
	if asksIfEmpty(e) {
		return equal, syntax.NewCall("len", e[:len(e)-3]), zeroOf("int")
	}
	if len(e) == 3 && e[0].Is("matches") && len(args) == 2 && !args[1].Has("_", "..", "|", "if") {
		return equal, args[0], args[1]
	}
	switch relation = comparingCalls[e.At(-2).Text]; {
	case relation == "" || !e.At(-1).Is("(") || e[0].Is("!", "not") || slices.ContainsFunc(e, isBinary):
	case len(e) == 2 && len(args) == 2:
		return relation, args[0], args[1]
	case e.At(-3).Is(".") && len(args) == 1:
		return relation, e[:len(e)-3], args[0]
	}
	return "", nil, nil
}

// compare emits a check in the one form that each relation has.
func (w *walker) compare(relation string, left, right syntax.Expr, slack float64, line int, s *scope) {
	switch {
	case relation == equal && asksIfEmpty(left) && isConstant(right), relation == equal && asksIfEmpty(right) && isConstant(left):
		if isConstant(left) {
			left, right = right, left
		}
		w.require(left, right[0].Is("true"), line, s)
		return
	case relation == "not "+equal && right.String() == "0" && asLength(left).At(0).Is("len"):
		relation, left, right = less, right, left
	case relation == "not "+less:
		relation, left, right = atMost, right, left
	case relation == "not "+atMost:
		relation, left, right = less, right, left
	case relation == equal && left.At(0).Is("Diff") && len(left) == 2 && len(left[1].Kids.Split(",")) == 2:
		args := left[1].Kids.Split(",")
		left, right = args[0], args[1]
	}
	if lefts, rights := tuple(left), tuple(right); relation == equal && len(lefts) > 0 && len(lefts) == len(rights) {
		for i := range lefts {
			w.compare(equal, lefts[i], rights[i], slack, line, s)
		}
		return
	}
	operands := []syntax.Expr{left, right}
	if right == nil {
		operands = operands[:1]
	}
	for i, operand := range operands {
		if len(operand) == 2 && operand[0].Is("approx") {
			operands[i], slack = approximately(operand[1].Kids.Split(","))
		}
	}
	w.emit(s, line, Check{relation: relation, operands: operands, slack: slack})
}

// approximately reads the arguments of pytest.approx.
func approximately(args []syntax.Expr) (expected syntax.Expr, slack float64) {
	expected = argument(args, 0, "expected")
	scale, ok := expected.Float()
	if scale = max(scale, -scale); !ok || scale == 0 {
		scale = 1
	}
	relative, _ := argument(args, 1, "rel").Float()
	absolute, _ := argument(args, 2, "abs").Float()
	if len(args) < 2 {
		relative = 1e-6
	}
	return expected, max(relative*scale, absolute, coerces)
}

// asLength writes x.length, x.len() and x.size() as len(x).
func asLength(e syntax.Expr) syntax.Expr {
	switch {
	case slices.ContainsFunc(e, isBinary):
	case e.At(-1).Is("length") && e.At(-2).Is("."):
		return syntax.NewCall("len", e[:len(e)-2])
	case e.At(-1).Is("(") && len(e.At(-1).Kids) == 0 && e.At(-2).Is("len", "size", "length") && e.At(-3).Is("."):
		return syntax.NewCall("len", e[:len(e)-3])
	}
	return e
}
