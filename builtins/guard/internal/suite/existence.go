package suite

import (
	"regexp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

var (
	// needsAValue are the relations that nothing missing can satisfy.
	needsAValue = regexp.MustCompile(`^(?:truthy|contains|matches|isinstance|less|at most|ErrorAs|toMatchObject|toBeInTheDocument|toBeVisible|toHave[A-Z]\w*|(?:contains|has|starts|ends)[A-Z]\w*)$`)
	nothing     = []string{"nil", "null", "None", "undefined"}
	// openers fail unless the method that is their key says yes.
	openers = map[string][]string{"is_ok": {"unwrap"}, "is_err": {"unwrap_err"}, "isPresent": {"get", "orElseThrow"}}
)

// presupposes reports whether the later check cannot pass unless the earlier
// would, which only required that something be there, or not fail.
func (c Change) presupposes(later, earlier Check) bool {
	if len(earlier.operands) == 0 || later.Test != earlier.Test {
		return false
	}
	subject, last := earlier.operands[0], earlier.operands[len(earlier.operands)-1]
	switch {
	case earlier.relation == succeeds, earlier.relation == holds && len(earlier.operands) == 1:
		return later.relation != holds && c.evaluates(later, subject)
	case languageOf(later.File) == syntax.Python && later.relation == truthy && earlier.relation == less && subject.String() == "0":
		return c.same(counted(last), later.operands[0])
	case earlier.relation == throws:
		return c.needs(later, syntax.NewCall(thrown, subject))
	case earlier.relation == isInstance && isThrown(subject) && len(last) == 1 && last[0].Is(anyError...):
		return later.relation == throws && c.same(subject[1].Kids, later.operands[0])
	case earlier.relation == "not "+equal && subject.String() == "recover()":
		return later.relation == throws
	case earlier.relation == "not "+equal && last.String() == "None" && languageOf(earlier.File) == syntax.Rust:
		return c.evaluates(later, slices.Concat(subject, op("."), syntax.NewCall("unwrap", nil)))
	case earlier.relation == "not "+equal && len(last) == 1 && last[0].Is(nothing...):
		return c.needs(later, subject)
	case earlier.relation == truthy && len(subject) > 3 && openers[subject.At(-2).Text] != nil:
		return slices.ContainsFunc(openers[subject.At(-2).Text], func(opener string) bool {
			return c.evaluates(later, slices.Concat(subject[:len(subject)-2], syntax.NewCall(opener, nil)))
		})
	case earlier.relation == truthy:
		return c.needsContent(later, subject)
	}
	return false
}

// evaluates reports whether a check starts from the value of e.
func (c Change) evaluates(later Check, e syntax.Expr) bool {
	return slices.ContainsFunc(unwrapped(later.operands), func(operand syntax.Expr) bool {
		_, found := c.pathFrom(e, operand)
		_, inCount := c.pathFrom(e, counted(operand))
		return found || inCount
	})
}

// pathFrom returns the members and indexes by which e goes on from subject.
func (c Change) pathFrom(subject, e syntax.Expr) (syntax.Expr, bool) {
	n := len(subject)
	if n == 0 || len(e) < n || len(e) > n && !e[n].Is(".", "[") || slices.ContainsFunc(e, isBinary) {
		return nil, false
	}
	return e[n:], c.same(subject, e[:n])
}

// affirms reports whether a check says what something is, and not what it is not.
func (c Check) affirms() bool {
	missing := func(e syntax.Expr) bool { return len(e) == 1 && slices.Contains(nothing, e[0].Text) }
	return c.relation == equal && !slices.ContainsFunc(c.operands, missing) || needsAValue.MatchString(c.relation) ||
		c.relation == "not "+equal && slices.ContainsFunc(c.operands, missing) || c.relation == succeeds
}

// needs reports whether a check fails if subject is missing.
func (c Change) needs(later Check, subject syntax.Expr) bool {
	if !later.affirms() {
		return false
	}
	return slices.ContainsFunc(later.operands, func(operand syntax.Expr) bool {
		if inner := counted(operand); inner != nil { // Go's nil has a length of 0
			_, found := c.pathFrom(subject, inner)
			return found && (later.relation == less && later.operands[1].String() == operand.String() || later.relation == equal && later.operands[1].String() != "0")
		}
		if operand.At(0).Is("typeof") {
			return later.relation == equal && later.operands[1].String() != `"object"` && c.same(subject, operand[1:])
		}
		path, found := c.pathFrom(subject, operand)
		return found && (len(path) > 0 || needsAValue.MatchString(later.relation))
	})
}

// needsContent reports whether a check fails if subject is missing, zero or empty.
func (c Change) needsContent(later Check, subject syntax.Expr) bool {
	if !later.affirms() {
		return false
	}
	last := later.operands[len(later.operands)-1]
	if low, isNumber := amount(later.operands[0]); isNumber && (later.relation == less && low >= 0 || later.relation == atMost && low > 0) {
		_, found := c.pathFrom(subject, last)
		return found
	}
	path, found := c.pathFrom(subject, later.operands[0])
	if found && len(path) == 0 { // an empty list is an instance of list
		return strings.HasPrefix(later.relation, "to") || later.relation == isInstance && last.String() != strings.ToLower(last.String())
	}
	return found && !path.At(2).Is("(")
}
