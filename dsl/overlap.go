package dsl

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// covers reports whether one simple clause holds whenever another does, as
// n > 100 does for n == 137, and a short pattern for a longer one.
func (c *conditionCompiler) covers(wide, narrow ast.Node) bool {
	w, wideOK := wide.(*ast.BinaryNode)
	n, narrowOK := narrow.(*ast.BinaryNode)
	if !wideOK || !narrowOK || n.Left.String() != w.Left.String() {
		return false
	}
	_, wideValues := choices(w)
	if _, values := choices(n); len(values) > 0 && len(wideValues) > 0 {
		return !slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(wideValues, value) })
	}
	if both, onlyNarrow := compareNumbers(n, w); both || onlyNarrow {
		return !onlyNarrow
	}
	return c.alwaysHas(n, c.finder(w))
}

// disjointNumbers reports whether no number passes both comparisons.
func disjointNumbers(a, b ast.Node) bool {
	x, xOK := a.(*ast.BinaryNode)
	y, yOK := b.(*ast.BinaryNode)
	if !xOK || !yOK {
		return false
	}
	both, onlyFirst := compareNumbers(x, y)
	return onlyFirst && !both && x.Left.String() == y.Left.String()
}

// compareNumbers says whether some number passes both comparisons, and whether
// some passes only the first. It finds neither unless both are with a literal.
func compareNumbers(a, b *ast.BinaryNode) (both, onlyFirst bool) {
	aBound, aOK := a.Right.(*ast.IntegerNode)
	bBound, bOK := b.Right.(*ast.IntegerNode)
	if !aOK || !bOK || signsPassing[a.Operator] == nil || signsPassing[b.Operator] == nil {
		return false, false
	}
	passes := func(n float64, operator string, bound int) bool {
		return slices.Contains(signsPassing[operator], cmp.Compare(n, float64(bound)))
	}
	// A comparison changes its answer only at its bound.
	for _, bound := range []float64{float64(aBound.Value), float64(bBound.Value)} {
		for _, n := range []float64{bound - 0.5, bound, bound + 0.5} {
			if passes(n, a.Operator, aBound.Value) {
				second := passes(n, b.Operator, bBound.Value)
				both, onlyFirst = both || second, onlyFirst || !second
			}
		}
	}
	return both, onlyFirst
}

var signsPassing = map[string][]int{"<": {-1}, "<=": {-1, 0}, "==": {0}, ">=": {0, 1}, ">": {1}}

// finder gives a test for a piece of text: the clause holds of any text that has
// a piece which passes it.
func (c *conditionCompiler) finder(clause *ast.BinaryNode) func(piece string) bool {
	literal, ok := clause.Right.(*ast.StringNode)
	switch {
	case ok && clause.Operator == "contains":
		return func(piece string) bool { return strings.Contains(piece, literal.Value) }
	case ok && clause.Operator == "matches":
		if p := c.pattern(literal.Value); !looksAround(p.tree) {
			return p.MatchString
		}
	}
	return func(string) bool { return false }
}

// alwaysHas reports whether every text of which the clause holds has a piece that is found.
func (c *conditionCompiler) alwaysHas(clause *ast.BinaryNode, found func(piece string) bool) bool {
	literal, ok := clause.Right.(*ast.StringNode)
	if ok && clause.Operator == "matches" {
		return everyMatchHas(c.pattern(literal.Value).tree, found)
	}
	return ok && slices.Contains([]string{"==", "contains", "startsWith", "endsWith"}, clause.Operator) && found(literal.Value)
}

func everyMatchHas(re *syntax.Regexp, found func(piece string) bool) bool {
	switch re.Op {
	case syntax.OpLiteral:
		return re.Flags&syntax.FoldCase == 0 && found(string(re.Rune))
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(re.Sub, func(part *syntax.Regexp) bool { return everyMatchHas(part, found) })
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(part *syntax.Regexp) bool { return !everyMatchHas(part, found) })
	}
	return false
}

// looksAround reports whether a match depends on the text beside it.
func looksAround(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText, syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return true
	}
	return slices.ContainsFunc(re.Sub, looksAround)
}

type pattern struct {
	*regexp.Regexp
	tree *syntax.Regexp
}

// pattern takes a source that loading has checked. It is kept, since every rule
// is compared with every other.
func (c *conditionCompiler) pattern(source string) pattern {
	c.mu.Lock()
	defer c.mu.Unlock()
	p, ok := c.patterns[source]
	if !ok {
		p.Regexp = regexp.MustCompile(source)
		p.tree, _ = syntax.Parse(source, syntax.Perl)
		c.patterns[source] = p
	}
	return p
}
