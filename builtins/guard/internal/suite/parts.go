package suite

import (
	"slices"

	"runplan/builtins/internal/syntax"
)

// Includes reports whether the later check is of a whole, of which the earlier
// required only a part. One such check can stand for several.
func (c Change) Includes(later, earlier Check) bool {
	return later.Test == earlier.Test && c.afford(later, earlier) && c.includes(later, earlier)
}

func (c Change) includes(later, earlier Check) bool {
	if len(earlier.operands) != 2 || len(later.operands) < 2 || later.Test != earlier.Test {
		return false
	}
	if earlier.relation != equal || later.relation != equal || later.slack > max(earlier.slack, ignoresUndefined) {
		return false
	}
	subject, part := later.operands[0], earlier.operands[0]
	if c.samePartOfBoth(later, earlier) {
		return true
	}
	if len(part) == 2 && part[0].Is("len") && c.same(part[1].Kids, subject) {
		kids, isRecord := record(later.operands[1])
		return isRecord && earlier.operands[1].String() == formatFloat(float64(len(kids.Split(","))))
	}
	if len(part) <= len(subject) || !c.alike(part[:len(subject)], subject, asReceiver) {
		return false
	}
	expected, found := selectPath(later.operands[1], part[len(subject):])
	return found && c.same(earlier.operands[1], expected)
}

// samePartOfBoth reports whether the earlier check compared the lengths, or
// the same element or field, of two values that are now compared whole.
func (c Change) samePartOfBoth(later, earlier Check) bool {
	return slices.ContainsFunc(orders(earlier), func(parts []syntax.Expr) bool {
		a, b := parts[0], parts[1]
		switch {
		case len(a) < 2 || len(b) < 2:
			return false
		case len(a) == 2 && len(b) == 2 && a[0].Is("len") && b[0].Is("len"):
			a, b = a[1].Kids, b[1].Kids
		case a.At(-1).Is("[") && a[len(a)-1:].String() == b[len(b)-1:].String():
			a, b = a[:len(a)-1], b[:len(b)-1]
		case a.At(-2).Is(".") && a[len(a)-2:].String() == b[len(b)-2:].String():
			a, b = a[:len(a)-2], b[:len(b)-2]
		default:
			return false
		}
		return c.same(a, later.operands[0]) && c.same(b, later.operands[1])
	})
}

// selectPath follows fields and indexes, such as .a[0], into a literal.
func selectPath(e, path syntax.Expr) (syntax.Expr, bool) {
	for _, n := range slices.DeleteFunc(slices.Clone(path), func(n syntax.Node) bool { return n.Is(".") }) {
		if n.Is("[") && len(n.Kids) == 1 {
			n = n.Kids[0]
		}
		var found bool
		if e, found = selectFrom(e, n.Text); !found {
			return nil, false
		}
	}
	return e, true
}
