package suite

import (
	"slices"

	"runplan/builtins/internal/syntax"
)

// normalisers make unequal values equal, so a check without one says more.
var normalisers = []string{"sorted", "set", "list", "lower", "strip", "trim", "toLowerCase", "to_lowercase", "sort", "toSorted", "TrimSpace", "ToLower"}

// implies knows the common ways in which a check is made stricter.
func (c Change) implies(relation string, later []syntax.Expr, earlier Check) bool {
	if len(earlier.operands) == 0 || len(later) < 2 {
		return false
	}
	if c.sameEmptiness(relation, later, earlier) || c.fills(relation, later, earlier) {
		return true
	}
	if earlier.relation == less || earlier.relation == atMost {
		return c.tightens(relation, later, earlier)
	}
	subject, expected, old := later[0], later[1], earlier.operands[len(earlier.operands)-1]
	if (relation == equal || relation == fits) && c.spellsOut(subject, expected, earlier) {
		return true
	}
	if !c.same(earlier.operands[0], subject) || subject.String() == expected.String() {
		return false
	}
	if relation == isInstance && earlier.relation == isInstance {
		return c.narrowsType(old, expected)
	}
	return c.saysMoreOfText(relation, expected, earlier.relation, old) || relation == equal && satisfies(expected, earlier.relation, old)
}

// satisfies reports whether a value that is now required would have passed.
func satisfies(expected syntax.Expr, relation string, old syntax.Expr) bool {
	isTrue, known := truth(expected)
	switch relation {
	case truthy:
		return (isTrue || !known) && !isEmpty(expected)
	case "not " + truthy:
		return known && !isTrue || isEmpty(expected)
	case "not " + equal:
		return old.String() != expected.String() && (isTrue || !known || isLiteral(old))
	case isInstance:
		return isLiteral(expected) || expected.Trim("new").At(0).Text == old.String()
	case fits:
		return fitsPattern(old, expected)
	}
	return false
}

// fitsPattern reports whether a value is one that a Rust pattern accepts.
func fitsPattern(pattern, e syntax.Expr) bool {
	if pattern.String() == "_" || pattern.String() == ".." {
		return true
	}
	return slices.EqualFunc(pattern, e, func(p, n syntax.Node) bool { return p.Text == n.Text && fitsPattern(p.Kids, n.Kids) })
}

var (
	variants  = map[string]string{"is_ok": "Ok", "is_err": "Err", "isPresent": "Optional.of"}
	typeNames = map[syntax.Kind]string{syntax.Number: `"number"`, syntax.String: `"string"`}
)

// spellsOut reports whether a whole value is now required where only its
// length, its type, its variant or its normal form was.
func (c Change) spellsOut(subject, expected syntax.Expr, earlier Check) bool {
	old, last := earlier.operands[0], earlier.operands[len(earlier.operands)-1]
	if variant := variants[old.At(-2).Text]; earlier.relation == truthy && variant != "" && len(old) > 3 && len(expected) > 1 {
		return expected[:len(expected)-1].String() == variant && c.same(old[:len(old)-3], subject)
	}
	switch {
	case earlier.relation != equal:
		return false
	case old.At(0).Is("typeof") && len(expected) == 1:
		return typeNames[expected[0].Kind] == last.String() && c.same(old[1:], subject)
	case len(old) == 2 && old[0].Is(normalisers...):
		return c.same(old[1].Kids, subject) && c.same(last, expected)
	case calledOn(old, normalisers...):
		return c.same(old[:len(old)-3], subject) && c.same(last, expected)
	}
	items, isList := elements(expected)
	return isList && slices.ContainsFunc(orders(earlier), func(operands []syntax.Expr) bool {
		return sameAmount(operands[len(operands)-1], number(float64(len(items)))) && c.same(operands[0], syntax.NewCall("len", subject))
	})
}
