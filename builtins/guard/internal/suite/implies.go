package suite

import (
	"regexp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

// implies knows the common ways in which a check is made stricter.
func (c Change) implies(relation string, later []syntax.Expr, earlier Check) bool {
	if len(earlier.operands) == 0 {
		return false
	}
	if c.alike(earlier.operands[0], later[0], whole) && saysMore(relation, later[1:], earlier) {
		return true
	}
	if len(later) < 2 {
		return false
	}
	if c.sameEmptiness(relation, later, earlier) || c.fills(relation, later, earlier) {
		return true
	}
	if earlier.relation == less || earlier.relation == atMost {
		return c.tightens(relation, later, earlier)
	}
	subject, expected, old := later[0], later[1], earlier.operands[len(earlier.operands)-1]
	if n := len(earlier.operands[0]); relation == equal && onlyExists(earlier) && subject.At(n).Is(".") && isData(expected) && !expected.Has(nothing...) {
		return c.alike(earlier.operands[0], subject[:n], whole) // what has a member exists
	}
	if relation == contains && longerText(old, expected) || relation == "toMatchObject" && c.extends(old, expected) {
		return relation == earlier.relation && c.alike(earlier.operands[0], subject, whole)
	}
	if (relation == equal || relation == fits) && c.spellsOut(subject, expected, earlier) {
		return true
	}
	if relation != equal && relation != "is" || !c.alike(earlier.operands[0], subject, whole) || subject.String() == expected.String() {
		return false
	}
	holds, known := truth(expected)
	if isEmpty(expected) && earlier.relation == "not "+truthy {
		return true
	}
	switch earlier.relation {
	case truthy, "not " + truthy:
		return (holds || !known) == (earlier.relation == truthy)
	case "not " + equal:
		return old.String() != expected.String() && (holds || !known || isLiteral(old))
	case "isinstance":
		return isLiteral(expected)
	case contains, startsWith, endsWith:
		return strings.Contains(expected.String(), strings.Trim(old.String(), `"`))
	case "toMatchObject":
		return c.extends(old, expected)
	}
	return false
}

var variants = map[string]string{"is_ok": "Ok", "is_err": "Err"}

var typeNames = map[syntax.Kind]string{syntax.Number: `"number"`, syntax.String: `"string"`}

// spellsOut reports whether a whole value is now required where only its
// length, its type or its variant was.
func (c Change) spellsOut(subject, expected syntax.Expr, earlier Check) bool {
	old := earlier.operands[0]
	if variant := variants[old.At(-2).Text]; earlier.relation == truthy && variant != "" && len(old) > 3 {
		return expected.At(0).Is(variant) && c.alike(old[:len(old)-3], subject, whole)
	}
	if old.At(0).Is("typeof") && earlier.relation == equal && len(expected) == 1 {
		return typeNames[expected[0].Kind] == earlier.operands[len(earlier.operands)-1].String() && c.alike(old[1:], subject, whole)
	}
	items, isList := elements(expected)
	length := formatFloat(float64(len(items)))
	return isList && earlier.relation == equal && slices.ContainsFunc(orders(earlier), func(operands []syntax.Expr) bool {
		return operands[len(operands)-1].String() == length && c.alike(operands[0], syntax.NewCall("len", subject), whole)
	})
}

func (c Change) tightens(relation string, later []syntax.Expr, earlier Check) bool {
	if relation != equal && relation != less && relation != atMost || len(earlier.operands) < 2 {
		return false
	}
	if items, isList := elements(later[1]); isList && relation == equal {
		length, subject := syntax.Expr{{Kind: syntax.Number, Text: formatFloat(float64(len(items)))}}, syntax.NewCall("len", later[0])
		return c.tightens(equal, []syntax.Expr{subject, length}, earlier) || c.tightens(equal, []syntax.Expr{length, subject}, earlier)
	}
	for side, direction := range []float64{1, -1} {
		old, wasNumber := earlier.operands[1-side].Float()
		bound, isNumber := later[1-side].Float()
		if wasNumber && isNumber && c.alike(earlier.operands[side], later[side], whole) {
			return (old-bound)*direction > 0 || old == bound && earlier.relation == atMost
		}
	}
	return false
}

var (
	// needsAValue are the relations that nothing missing can satisfy.
	needsAValue = regexp.MustCompile(`^(?:truthy|contains|matches|isinstance|toMatchObject|toHaveProperty|property|ErrorAs|(?:contains|has|starts|ends)[A-Z]\w*)$`)
	nothing     = []string{"nil", "null", "None", "undefined"}
	wasCalled   = regexp.MustCompile(`^toHaveBeen(?:Last|Nth)?Called(?:Once|Times|With|ExactlyOnceWith)$`)
)

// saysMore reports whether a relation implies an earlier check of the same
// subject, which only required it to exist or to have been called.
func saysMore(relation string, expected []syntax.Expr, earlier Check) bool {
	if earlier.relation == "toHaveBeenCalled" {
		return wasCalled.MatchString(relation) && (len(expected) == 0 || expected[0].String() != "0")
	}
	return onlyExists(earlier) && needsAValue.MatchString(relation)
}

func onlyExists(c Check) bool {
	return c.relation == "not "+equal && c.operands[len(c.operands)-1].At(0).Is(nothing...)
}

// longerText reports whether b is a string that holds all of the string a.
func longerText(a, b syntax.Expr) bool {
	return len(a) == 1 && len(b) == 1 && a[0].Kind == syntax.String && b[0].Kind == syntax.String && strings.Contains(b[0].Text, a[0].Text)
}
