package suite

import (
	"slices"

	"runplan/builtins/internal/syntax"
)

func isEmpty(e syntax.Expr) bool {
	items, isList := elements(e)
	return isList && len(items) == 0 || e.String() == `""`
}

// sameEmptiness reports whether one check compares with an empty value, and
// the other says the same of its length.
func (c Change) sameEmptiness(relation string, later []syntax.Expr, earlier Check) bool {
	return slices.ContainsFunc(orders(earlier), func(operands []syntax.Expr) bool {
		if len(operands) != 2 || isEmpty(operands[1]) == isEmpty(later[1]) {
			return false
		}
		was, old := byLength(earlier.relation, operands)
		is, now := byLength(relation, later)
		return was == is && slices.EqualFunc(old, now, func(a, b syntax.Expr) bool { return c.same(a, b) })
	})
}

// byLength writes x == "" as len(x) == 0, and x != "" as 0 < len(x).
func byLength(relation string, operands []syntax.Expr) (string, []syntax.Expr) {
	length := syntax.NewCall("len", operands[0])
	switch {
	case !symmetric(relation) || !isEmpty(operands[1]):
		return relation, operands
	case relation == equal:
		return equal, []syntax.Expr{length, zeroOf("int")}
	}
	return less, []syntax.Expr{zeroOf("int"), length}
}

// fills reports whether the earlier check only required something not to be
// empty, and the later says what is in it.
func (c Change) fills(relation string, later []syntax.Expr, earlier Check) bool {
	subject := earlier.operands[0]
	if earlier.relation != truthy {
		was, operands := earlier.relation, earlier.operands
		if len(operands) != 2 {
			return false
		}
		if was, operands = byLength(was, operands); was != less || operands[0].String() != "0" {
			return false
		}
		if subject = counted(operands[1]); subject == nil {
			return false
		}
	}
	if n, isNumber := later[1].Float(); isNumber && relation == equal {
		return n > 0 && c.same(subject, counted(later[0]))
	}
	if n, isNumber := later[0].Float(); isNumber && relation == less {
		return n >= 0 && c.same(subject, counted(later[1]))
	}
	says := relation == equal && later[1].At(0).Kind == syntax.String || slices.Contains([]string{contains, matches, startsWith, endsWith}, relation)
	return says && !isEmpty(later[1]) && c.same(subject, later[0])
}

// counted returns the x of len(x), or nil.
func counted(e syntax.Expr) syntax.Expr {
	if len(e) != 2 || !e[0].Is("len") {
		return nil
	}
	return e[1].Kids
}
