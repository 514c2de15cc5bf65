package suite

import (
	"regexp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

var (
	calledMatcher = regexp.MustCompile(`^(?:toHaveBeen(?:Last|Nth)?Called|assert_(?:not_)?called)`)
	wildcardName  = regexp.MustCompile(`^(?:(?:expect|mock|gomock|Mockito|ArgumentMatchers)\.)?(?:ANY|Anything|[aA]ny(?:thing|[A-Z]\w*)?\((?:[A-Z][\w.]*)?\))$`)
)

// callsOf stands for the list of a spy's calls.
func callsOf(spy syntax.Expr) syntax.Expr {
	return syntax.NewCall("len", member(member(spy, "mock"), "calls"))
}

// callCount reads what a matcher of a spy says of how often it was called, and
// reports whether that is all that it says.
func (w *walker) callCount(spy syntax.Expr, l link, negate bool, line int, s *scope) bool {
	rest := calledMatcher.ReplaceAllString(l.name, "")
	says := strings.ToLower(strings.ReplaceAll(rest, "_", ""))
	withArguments := strings.HasSuffix(says, "with")
	if rest == l.name || negate && withArguments {
		return false
	}
	count := callsOf(w.resolve(spy, s))
	relation, times := "not "+equal, number(0)
	if says == "times" {
		relation, times = equal, w.resolve(l.arg(0), s)
	} else if strings.Contains(says, "once") {
		relation, times = equal, number(1)
	} else if withArguments {
		return false
	}
	if negate != strings.Contains(l.name, "not_") {
		relation = opposite(relation)
	}
	w.compare(relation, count, times, 0, line, s)
	return !withArguments
}

// callRelations are in order of how much they say of a call's arguments.
var callRelations = [][]string{
	{"toHaveBeenCalledWith", "toHaveBeenLastCalledWith", "toHaveBeenCalledExactlyOnceWith"},
	{"assert_any_call", "assert_called_with", "assert_called_once_with"},
}

// saysMoreOfCalls reports whether a check of a spy's arguments implies an
// earlier one, or that the spy was called at all.
func (c Change) saysMoreOfCalls(later, earlier Check) bool {
	for _, relations := range callRelations {
		is, was := slices.Index(relations, later.relation), slices.Index(relations, earlier.relation)
		if is >= 0 && earlier.relation == less && earlier.operands[0].String() == "0" {
			return c.same(earlier.operands[len(earlier.operands)-1], callsOf(later.operands[0]))
		}
		if was >= 0 && is > was {
			return slices.EqualFunc(earlier.operands, later.operands, c.same)
		}
	}
	return false
}

// isWildcard reports whether e is a matcher that accepts any value, or any of a type.
func isWildcard(e syntax.Expr) bool {
	return len(e) <= 4 && e.At(-1).Kids.Index("(", "[", "{") < 0 && wildcardName.MatchString(e.String())
}
