package suite

import (
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

// Change compares checks across an edit to the same files.
type Change struct {
	Before, After *Suite

	effort *int // left, in nodes compared
}

// NewChange bounds the effort of all comparisons together. When it is spent,
// nothing covers anything, which errs towards findings.
func NewChange(before, after *Suite) Change {
	effort := 3_000_000
	return Change{before, after, &effort}
}

// Spent reports whether further comparisons are in vain.
func (c Change) Spent() bool { return *c.effort <= 0 }

func (c Change) afford(later, earlier Check) bool {
	for _, operand := range slices.Concat(later.operands, earlier.operands) {
		*c.effort -= size(operand, *c.effort)
	}
	*c.effort--
	return !c.Spent()
}

// Covers reports whether the later check requires at least what the earlier
// did, leaving guards aside. Set-up may differ, and so may names, where the old
// one is gone from every file and the new one was in none.
func (c Change) Covers(later, earlier Check) bool {
	if !c.afford(later, earlier) || c.otherInput(later, earlier) || handsOver(later, earlier) {
		return false
	}
	if earlier.relation == runs {
		return later.Test == earlier.Test || later.relation == runs && c.same(earlier.operands[0], later.operands[0])
	}
	if earlier.NoError() && later.NoError() && later.Test == earlier.Test && callee(earlier) != "" && callee(earlier) == callee(later) {
		return !otherNumbers(earlier.operands[0], later.operands[0]) && !c.otherTexts(earlier.operands[0], later.operands[0]) // a step of the test, whose other arguments are its set-up
	}
	if c.includes(later, earlier) || c.presupposes(later, earlier) || c.refines(later, earlier) || c.saysMoreOfCalls(later, earlier) {
		return true
	}
	return slices.ContainsFunc(orders(later), func(operands []syntax.Expr) bool {
		return later.relation == earlier.relation && later.slack <= earlier.slack*1.0001 && c.sameOperands(earlier, operands) ||
			!slices.ContainsFunc(extremes(operands, later.slack), func(end []syntax.Expr) bool { return !c.implies(later.relation, end, earlier) })
	})
}

// SameSubject reports whether two checks are about the same value.
func (c Change) SameSubject(later, earlier Check) bool {
	return c.afford(later, earlier) && slices.ContainsFunc(earlier.operands, func(e syntax.Expr) bool {
		return !isLiteral(e) && slices.ContainsFunc(later.operands, func(l syntax.Expr) bool { return c.same(e, l) })
	})
}

// Looser reports whether the later check is another, or a slacker, kind of
// check than the earlier, or is about only a part of its subject.
func Looser(later, earlier Check) bool {
	return later.relation != earlier.relation || later.slack > earlier.slack || len(later.operands) < len(earlier.operands) ||
		len(earlier.operands) > 0 && later.operands[0].At(-1).Kind == syntax.Word && strings.HasPrefix(later.operands[0].String(), earlier.operands[0].String()+".")
}

// NewGuard returns a guard that the later check has and the earlier had not.
func (c Change) NewGuard(later, earlier Check) (Guard, bool) {
	for _, g := range later.Guards {
		if !slices.ContainsFunc(earlier.Guards, func(old Guard) bool { return c.same(old.condition, g.condition) }) {
			return g, true
		}
	}
	return Guard{}, false
}

// NoError reports whether a check only requires that a call did not fail.
func (c Check) NoError() bool {
	return c.relation == succeeds || c.relation == equal && c.operands[len(c.operands)-1].String() == "nil"
}

// OnlySetUp reports whether a check merely requires that set-up worked.
func (c Check) OnlySetUp() bool {
	return c.NoError() && c.operands[0].At(0).Is(setUpPackages...)
}

// callee names the function whose error a check is about.
func callee(c Check) string {
	subject := c.operands[0]
	if subject.Index(standIn) >= 0 {
		return ""
	}
	for _, l := range slices.Backward(chainOf(subject)) {
		if l.called && l.name != "unwrap" {
			return l.name
		}
	}
	return ""
}

func orders(c Check) [][]syntax.Expr {
	if symmetric(c.relation) && len(c.operands) == 2 {
		return [][]syntax.Expr{c.operands, {c.operands[1], c.operands[0]}}
	}
	return [][]syntax.Expr{c.operands}
}

func (c Change) sameOperands(earlier Check, later []syntax.Expr) bool {
	return slices.EqualFunc(earlier.operands, later, c.same) || (earlier.relation == equal || earlier.relation == fits) && slices.EqualFunc(unwrapped(earlier.operands), unwrapped(later), c.same)
}

// Asserts reports whether a check requires more than that its test runs.
func (c Check) Asserts() bool {
	return c.relation != runs
}
