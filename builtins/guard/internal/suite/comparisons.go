package suite

import (
	"slices"

	"runplan/builtins/internal/syntax"
)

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
	"DeepEqual": equal, "Equal": equal, "equals": equal, "Is": "is", "As": "ErrorAs", "isinstance": "isinstance",
	"Contains": contains, "contains": contains, "includes": contains,
	"startsWith": startsWith, "startswith": startsWith, "starts_with": startsWith, "HasPrefix": startsWith,
	"endsWith": endsWith, "endswith": endsWith, "ends_with": endsWith, "HasSuffix": endsWith,
}

func comparingCall(e syntax.Expr) (relation string, left, right syntax.Expr) {
	args := e.At(-1).Kids.Split(",")
	if calledOn(e, "is_empty", "isEmpty") {
		return equal, syntax.NewCall("len", e[:len(e)-3]), zeroOf("int")
	}
	if calledOn(e, "is_some") {
		return "not " + equal, e[:len(e)-3], syntax.NewWord("None")
	}
	if calledOn(e, "is_none") {
		return equal, e[:len(e)-3], syntax.NewWord("None")
	}
	if len(e) == 3 && e[0].Is("matches") && len(args) == 2 && !args[1].Has("|", "if") {
		if args[1].Has("_", "..") {
			return fits, args[0], args[1]
		}
		return equal, args[0], args[1]
	}
	switch relation = comparingCalls[e.At(-2).Text]; {
	case relation == "" || !e.At(-1).Is("(") || e[0].Is("!", "not") || slices.ContainsFunc(e, isBinary):
	case len(args) == 2 && (len(e) == 2 || len(e) == 4 && e[0].Is("slices", "maps", "errors", "bytes", "Arrays", "Objects")):
		return relation, args[0], args[1]
	case e.At(-3).Is(".") && len(args) == 1:
		return relation, e[:len(e)-3], args[0]
	}
	return "", nil, nil
}

// compare emits a check in the one form that each relation has.
func (w *walker) compare(relation string, left, right syntax.Expr, slack float64, line int, s *scope) {
	if symmetric(relation) && isData(left) && !isData(right) {
		left, right = right, left
	}
	switch {
	case symmetric(relation) && len(right) == 1 && right[0].Is("true", "false", "True", "False") && w.isBoolean(left):
		w.require(left, right[0].Is("true", "True") == (relation == equal), line, s)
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
	if a, b, isDistance := distance(left); isDistance && (relation == less || relation == atMost) {
		if tolerance, ok := right.Float(); ok {
			relation, left, right, slack = equal, a, b, tolerance
		}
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
