package suite

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

// exactFloats is the largest whole number that a float64 tells from the next.
const exactFloats = 1 << 53

var namedAmounts = map[string]float64{
	"Nanosecond": 1, "Microsecond": 1e3, "Millisecond": 1e6, "Second": 1e9, "Minute": 60e9, "Hour": 3600e9, "EPSILON": 0x1p-52, "MAX_VALUE": exactFloats - 1,
}

// amount works out arithmetic on numbers and durations.
func amount(e syntax.Expr) (float64, bool) {
	e = e.Bare()
	if n, ok := e.Float(); ok {
		return n, math.Abs(n) < exactFloats
	}
	for _, operators := range [][]string{{"+", "-"}, {"*", "/", "<"}} {
		for i, n := range slices.Backward(e) {
			if n.Is(operators...) && isOperand(e.Before(i)) {
				return calculate(e[:i], n.Text, e[i+1:])
			}
		}
	}
	name := e.Trim("time", "Number", "Double", ".")
	n, named := namedAmounts[name.At(0).Text]
	return n, named && len(name) == 1 && name[0].Kind == syntax.Word
}

func calculate(left syntax.Expr, operator string, right syntax.Expr) (float64, bool) {
	if len(left) > maxCounted || operator == "<" && !right.At(0).Is("<") {
		return 0, false
	}
	a, aKnown := amount(left)
	b, bKnown := amount(right.Trim("<"))
	result := map[string]float64{"+": a + b, "-": a - b, "*": a * b, "/": a / b, "<": a * math.Exp2(b)}[operator]
	return result, aKnown && bKnown && math.Abs(result) < exactFloats
}

func sameAmount(a, b syntax.Expr) bool {
	x, known := amount(a)
	if !known {
		return false
	}
	y, known := amount(b)
	return known && x == y
}

func number(n float64) syntax.Expr {
	return syntax.Expr{{Kind: syntax.Number, Text: formatFloat(n)}}
}

// unknownTolerance is looser than any that can be worked out.
const unknownTolerance = 1e300

var (
	takesTolerance  = regexp.MustCompile(`(?i)close|delta|epsilon|almost|within`)
	usualTolerances = map[string]float64{"isclose": 1e-9, "assert_allclose": 1e-7, "toBeCloseTo": 0.005, "assertAlmostEqual": 0.5e-7}
)

// allowance is the amount of a tolerance, or 0 if none is given.
func allowance(e syntax.Expr) float64 {
	if n, known := amount(e); known || len(e) == 0 {
		return n
	}
	return unknownTolerance
}

// tolerance is how far from equal a matcher's arguments let two values be.
func tolerance(name string, args []syntax.Expr) float64 {
	last := argument(args, 2, "places")
	third, given := amount(last)
	named := 0.0
	for _, keyword := range []string{"delta", "rtol", "atol", "rel_tol", "abs_tol", "epsilon", "max_relative"} {
		named += allowance(argument(args, -1, keyword))
	}
	switch {
	case named > 0:
		return named
	case name == "isCloseTo" && !given: // within(0.01)
		return allowance(last.At(-1).Kids)
	case last != nil && !given && !isText(last) && takesTolerance.MatchString(name):
		return unknownTolerance
	case !given:
		return usualTolerances[name]
	case name == "toBeCloseTo" || name == "assertAlmostEqual":
		return toPlaces(third)
	case name == "InEpsilon":
		scale, _ := amount(args[0])
		return third * max(math.Abs(scale), 1)
	}
	return third
}

func toPlaces(places float64) float64 {
	return math.Pow(10, -places) / 2
}

// approximately reads the arguments of pytest.approx.
func approximately(args []syntax.Expr) (expected syntax.Expr, slack float64) {
	expected = argument(args, 0, "expected")
	scale, ok := amount(expected)
	if scale = math.Abs(scale); !ok || scale == 0 {
		scale = 1
	}
	relative, absolute := allowance(argument(args, 1, "rel")), allowance(argument(args, 2, "abs"))
	if len(args) < 2 {
		relative = 1e-6
	}
	return expected, max(relative*scale, absolute, coerces)
}

// distance reads abs(a - b) and (a - b).abs().
func distance(e syntax.Expr) (a, b syntax.Expr, ok bool) {
	if e = e.Bare(); len(e) > 4 || !e.At(-2).Is("abs", "Abs") || slices.ContainsFunc(e, isBinary) {
		return nil, nil, false
	}
	difference := e.At(-1).Kids
	if len(difference) == 0 {
		difference = e[0].Kids
	}
	a, b, ok = difference.Cut("-")
	return a, b, ok && len(a) > 0 && len(b) > 0 && b.Index("+", "-") < 0
}

// refines reports whether the later check pins down a number that the earlier
// gave roughly: it accepts nothing new, or only adds digits.
func (c Change) refines(later, earlier Check) bool {
	if later.relation != equal || earlier.relation != equal || earlier.slack <= coerces || later.slack > earlier.slack*1.0001 {
		return false
	}
	old, now := earlier.operands[len(earlier.operands)-1], later.operands[len(later.operands)-1]
	was, wasNumber := amount(old)
	is, isNumber := amount(now)
	_, decimals, _ := strings.Cut(old.String(), ".")
	moved := math.Abs(is - was)
	addsDigits := len(decimals) > 1 && moved < min(earlier.slack, toPlaces(float64(len(decimals))))*0.999
	return wasNumber && isNumber && (moved+later.slack <= earlier.slack || addsDigits) && c.alike(earlier.operands[0], later.operands[0], whole)
}

// extremes returns the operands of the exact checks between which a check with
// some slack lies, and zero if that is between them.
func extremes(operands []syntax.Expr, slack float64) [][]syntax.Expr {
	for side, operand := range operands {
		if n, known := amount(operand); known && slack > coerces {
			at := func(end float64) []syntax.Expr {
				return slices.Replace(slices.Clone(operands), side, side+1, number(end))
			}
			return [][]syntax.Expr{at(n - slack), at(n + slack), at(max(n-slack, min(0, n+slack)))}
		}
	}
	return [][]syntax.Expr{operands}
}

// tightens reports whether a bound has moved inwards, or become a value.
func (c Change) tightens(relation string, later []syntax.Expr, earlier Check) bool {
	if relation != equal && relation != less && relation != atMost || len(earlier.operands) < 2 {
		return false
	}
	if items, isList := elements(later[1]); isList && relation == equal {
		length, subject := number(float64(len(items))), syntax.NewCall("len", later[0])
		return c.tightens(equal, []syntax.Expr{subject, length}, earlier) || c.tightens(equal, []syntax.Expr{length, subject}, earlier)
	}
	if relation == less && slices.EqualFunc(earlier.operands, later, c.same) {
		return true
	}
	for side, direction := range []float64{1, -1} {
		old, wasNumber := amount(earlier.operands[1-side])
		bound, isNumber := amount(later[1-side])
		if wasNumber && isNumber && c.same(earlier.operands[side], later[side]) {
			return (old-bound)*direction > 0 || old == bound && earlier.relation == atMost
		}
	}
	return false
}

// byCount writes a bound on a count in one way: n < 1 as n == 0, and 2 <= n or
// n != 0 with a strict lower bound.
func byCount(relation string, left, right syntax.Expr) (string, syntax.Expr, syntax.Expr) {
	low, hasLow := left.Float()
	high, hasHigh := right.Float()
	switch {
	case counted(left) != nil && hasHigh && relation == less:
		return byCount(atMost, left, number(high-1))
	case counted(left) != nil && hasHigh && high == 0 && relation == atMost:
		return equal, left, right
	case counted(left) != nil && hasHigh && high == 0 && relation == "not "+equal:
		return less, right, left
	case counted(right) != nil && hasLow && relation == atMost && low > 0:
		return less, number(low - 1), right
	}
	return relation, left, right
}
