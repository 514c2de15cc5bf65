package suite

import (
	"slices"
	"strings"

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
		relation = isInstance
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
	"DeepEqual": equal, "Equal": equal, "equals": equal, "Is": equal, "As": "ErrorAs", "isinstance": isInstance,
	"Contains": contains, "contains": contains, "includes": contains, "containsKey": contains,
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
	switch {
	case len(e) == 4 && e[0].Pattern && e[2].Is("test") && len(args) == 1:
		return matches, args[0], e[:1]
	case len(e) == 2 && e[0].Is("search") && len(args) == 2:
		return matches, args[1], args[0]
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
	relation, left, right = usualForm(relation, asLength(left.Bare()), asLength(concatenated(right.Bare())))
	if symmetric(relation) && len(right) == 1 && right[0].Is("true", "false", "True", "False") && w.isBoolean(left) {
		w.require(left, right[0].Is("true", "True") == (relation == equal), line, s)
		return
	}
	if a, b, isDistance := distance(left); isDistance && (relation == less || relation == atMost) {
		if limit, ok := amount(right); ok {
			w.compare(equal, a, b, limit, line, s)
			return
		}
	}
	if lefts, rights := tuple(left), tuple(right); relation == equal && len(lefts) > 0 && len(lefts) == len(rights) {
		for i := range lefts {
			w.compare(equal, lefts[i], rights[i], slack, line, s)
		}
		return
	}
	if relation == equal && right.At(-2).Is("objectContaining") && len(fieldsOf(right.At(-1).Kids)) > 0 {
		w.partly(left, right.At(-1).Kids, line, s)
		return
	}
	if items, _ := elements(right.At(-1).Kids); relation == equal && right.At(-2).Is("arrayContaining") && len(items) > 0 {
		for _, item := range items {
			w.compare(contains, left, item, 0, line, s)
		}
		return
	}
	operands := []syntax.Expr{left, right}
	if right == nil {
		operands = operands[:1]
	}
	for i, operand := range operands {
		args := operand.At(1).Kids.Split(",")
		if len(operand) == 2 && operand[0].Is("approx") {
			operands[i], slack = approximately(args)
		} else if places, ok := argument(args, 1, "ndigits").Float(); ok && len(operand) == 2 && operand[0].Is("round") && relation == equal {
			operands[i], slack = args[0], toPlaces(places)
		}
	}
	w.emit(s, line, Check{relation: relation, operands: operands, slack: slack})
}

// usualForm picks one of the ways in which a comparison can be stated.
func usualForm(relation string, left, right syntax.Expr) (string, syntax.Expr, syntax.Expr) {
	if symmetric(relation) && isData(left) && !isData(right) {
		left, right = right, left
	}
	switch positive := strings.TrimPrefix(relation, "not "); {
	case relation == "not "+less:
		relation, left, right = atMost, right, left
	case relation == "not "+atMost:
		relation, left, right = less, right, left
	case positive == matches:
		plain, text := byPattern(right)
		relation, right = strings.Replace(relation, matches, plain, 1), text
	case positive == contains && calledOn(left, "keys", "keySet"):
		left = left[:len(left)-3]
	case positive == truthy && len(left) > 2 && left.At(-1).Is("called") && left.At(-2).Is("."):
		relation, left, right = opposite(strings.Replace(relation, truthy, equal, 1)), callsOf(left[:len(left)-2]), number(0)
	case relation == fits && right.String() == "Some(_)":
		relation, right = "not "+equal, syntax.NewWord("None")
	case relation == fits && (right.String() == "Ok(_)" || right.String() == "Err(_)"):
		return truthy, slices.Concat(left, op("."), syntax.NewCall("is_"+strings.ToLower(right[0].Text), nil)), nil
	case positive == isInstance && right.At(-1).Is("class") && len(right) > 2:
		right = right[:len(right)-2]
	case relation == equal && len(left) == 2 && left[0].Is("Diff") && len(left[1].Kids.Split(",")) == 2:
		args := left[1].Kids.Split(",")
		return usualForm(equal, args[0], args[1])
	case positive == truthy && calledOn(left, "is_ok", "is_err"):
		asks := map[bool]string{true: "is_ok", false: "is_err"}[left.At(-2).Is("is_ok") == (relation == truthy)]
		return truthy, slices.Concat(left[:len(left)-2], syntax.NewCall(asks, nil)), nil
	}
	return byIndex(byCount(relation, left, right))
}

// byIndex writes a.indexOf(b) >= 0 and its like as a contains b.
func byIndex(relation string, left, right syntax.Expr) (string, syntax.Expr, syntax.Expr) {
	search, form := left, relation+" "+right.String()
	if isData(left) {
		search, form = right, left.String()+" "+relation
	}
	found, known := map[string]string{"not equal - 1": contains, "- 1 less": contains, "0 at most": contains, "equal - 1": "not " + contains, "less 0": "not " + contains}[form]
	switch args := search.At(-1).Kids.Split(","); {
	case known && calledOn(search, "indexOf", "find") && len(args) == 1:
		return found, search[:len(search)-3], args[0]
	case known && len(search) == 2 && search[0].Is("Index") && len(args) == 2:
		return found, args[0], args[1]
	}
	return relation, left, right
}

// partly requires a value to have the fields of a record, and maybe others.
func (w *walker) partly(subject, expected syntax.Expr, line int, s *scope) {
	kids, _ := record(expected)
	if fields := fieldsOf(expected); len(fields) == 0 || len(fields) < len(kids.Split(",")) {
		w.emit(s, line, Check{relation: "toMatchObject", operands: []syntax.Expr{subject, expected}})
		return
	}
	for _, f := range fieldsOf(expected) {
		switch part := member(subject, f.key); {
		case f.value.Has("{"):
			w.partly(part, f.value, line, s)
		case f.value.At(0).Pattern:
			w.compare(matches, part, f.value, 0, line, s)
		default:
			w.compare(equal, part, f.value, 0, line, s)
		}
	}
}

// asLength writes x.length, x.len() and x.size() as len(x), and a spy's count of
// calls likewise.
func asLength(e syntax.Expr) syntax.Expr {
	switch {
	case slices.ContainsFunc(e, isBinary):
	case e.At(-1).Is("call_count", "callCount") && e.At(-2).Is("."):
		return callsOf(e[:len(e)-2])
	case calledOn(e, "callCount") && e.At(-4).Is("mock") && len(e) > 5:
		return callsOf(e[:len(e)-5])
	case e.At(-1).Is("length") && e.At(-2).Is("."):
		return syntax.NewCall("len", e[:len(e)-2])
	case e.At(-1).Is("(") && len(e.At(-1).Kids) == 0 && e.At(-2).Is("len", "size", "length") && e.At(-3).Is("."):
		return syntax.NewCall("len", e[:len(e)-3])
	}
	return e
}
