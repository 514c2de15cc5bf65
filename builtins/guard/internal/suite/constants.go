package suite

import (
	"runplan/builtins/internal/syntax"
)

// truth works out a condition that is made of constants.
func truth(e syntax.Expr) (holds, known bool) {
	e = e.Bare()
	for _, joint := range [][]string{{"||", "or"}, {"&&", "and"}} {
		if left, right, found := e.Cut(joint...); found {
			decides := joint[0] == "||"
			l, lKnown := truth(left)
			r, rKnown := truth(right)
			if lKnown && l == decides || rKnown && r == decides {
				return decides, true
			}
			return !decides, lKnown && rKnown
		}
	}
	if relation, left, right := comparison(e); symmetric(relation) && isConstant(left) && isConstant(right) {
		return (left.String() == right.String()) == (relation == equal), true
	}
	if e.At(0).Is("!", "not") {
		holds, known = truth(e[1:])
		return !holds, known
	}
	return !e.At(0).Is("false", "False", "0", "nil", "null", "None", "undefined", "NaN") && e.At(0).Text != "", isConstant(e)
}

var constants = []string{"true", "false", "True", "False", "nil", "null", "None", "undefined", "NaN"}

func isConstant(e syntax.Expr) bool {
	return len(e) == 1 && (e[0].Kind == syntax.Number || e[0].Kind == syntax.String || e[0].Is(constants...))
}

// isLiteral reports whether e is data, which calls nothing.
func isLiteral(e syntax.Expr) bool {
	if len(e) == 1 && e[0].Kind == syntax.Word {
		return isConstant(e)
	}
	for i, n := range e {
		if n.Is("(") && isOperand(e.Before(i)) || n.Is(".") || len(n.Kids) > 0 && !isLiteral(n.Kids) && len(n.Kids) > 1 {
			return false
		}
	}
	return len(e) > 0
}

// isData reports whether e is written out, as an expected value is.
func isData(e syntax.Expr) bool {
	_, isRecord := record(e)
	_, isList := elements(e)
	return isConstant(e) || isRecord || isList || len(e) == 2 && e[0].Is("-")
}
