package suite

import (
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

// arranging are the words by which an argument is seen to be a path or a time.
var arranging = []string{"Join", "join", "resolve", "Path", "Paths", "URL", "dirname", "TempDir", "Date", "datetime"}

// SameExpectation reports whether a later check requires what c did, of the
// same call. Only what that call is given may differ.
func (c Check) SameExpectation(later Check) bool {
	if c.relation != later.relation || c.slack != later.slack || len(c.operands) != len(later.operands) || len(c.Guards) != len(later.Guards) {
		return false
	}
	changed := 0
	for i, was := range c.operands {
		if is := later.operands[i]; was.String() != is.String() {
			// With a call on both sides, a changed number may be the expected one.
			if changed++; changed > 1 || !sameCalls(was, is) || c.computed() > 1 && !slices.Equal(numbersIn(was), numbersIn(is)) {
				return false
			}
		}
	}
	return true
}

// ComparesWith reports whether a side of the check comes from a file of this
// name, and the other is no literal: the file may then hold what is expected.
func (c Check) ComparesWith(name string) bool {
	names := func(n syntax.Node) bool { return n.Kind == syntax.String && strings.HasSuffix(n.Text, name) }
	return c.computed() > 1 && slices.ContainsFunc(c.operands, func(e syntax.Expr) bool { return e.Any(names) })
}

func (c Check) computed() (operands int) {
	for _, operand := range c.operands {
		if operand.Has("(") {
			operands++
		}
	}
	return operands
}

func sameCalls(was, is syntax.Expr) bool {
	return slices.EqualFunc(was, is, func(a, b syntax.Node) bool {
		if !a.Is("(") || !b.Is("(") {
			return syntax.Expr{a}.String() == syntax.Expr{b}.String()
		}
		now := b.Kids.Split(",")
		for i, argument := range a.Kids.Split(",") {
			if !isArranged(argument) && (i >= len(now) || !sameCalls(argument, now[i])) {
				return false
			}
		}
		return true
	})
}

// isArranged reports whether an argument calls nothing but what makes a path or a time.
func isArranged(argument syntax.Expr) bool {
	if !argument.Has("(") {
		return true
	}
	if len(argument) == 1 && argument[0].Is("{", "[") {
		return !slices.ContainsFunc(argument[0].Kids.Split(",", ":"), func(part syntax.Expr) bool { return !isArranged(part) })
	}
	call := argument.Index("(")
	return call == 0 && argument[0].Kids.Has(arranging...) || argument[:max(call, 0)].Has(arranging...)
}

func numbersIn(e syntax.Expr) (numbers []string) {
	e.Any(func(n syntax.Node) bool {
		if _, isNumber := (syntax.Expr{{Kind: syntax.Number, Text: n.Text}}).Float(); isNumber {
			numbers = append(numbers, n.Text)
		}
		return false
	})
	return numbers
}
