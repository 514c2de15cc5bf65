package suite

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

var (
	assertionName = regexp.MustCompile(`^(?i:(?:debug_|prop_)?assert|expect|andExpect|should|verify|check|ensure)(?:$|[A-Z_])`)
	// comparingName is how any Go library that takes a t names its assertions.
	comparingName    = regexp.MustCompile(`(?i)^(?:must|require)?(?:not?)?(?:eq|cmp|true$|false$|nil$|error|len$|contains)|equal|snapshot|golden`)
	takesText        = regexp.MustCompile(`(?i)with|val$|property|call`) // as a third operand
	unittestOperands = []string{"first", "second", "expr", "obj", "cls", "member", "container", "a", "b", "text", "expected_regex"}
	libraries        = []string{"assert", "require", "Assert", "Assertions", "Require", "is", "strict", "qt"}
	libraryModule    = regexp.MustCompile(`(?:^|[:/])assert(?:/strict)?$|testify/require$`) // under any name
	fluentStarts     = []string{"expect", "Expect", "assertThat", "then", "soft"}
	fluentFiller     = []string{"to", "be", "been", "is", "that", "which", "and", "has", "have", "with", "at", "deep", "as", "describedAs", "withFailMessage", "resolves"}
)

// assertion reads a call to an assertion library, and reports whether e is one.
func (w *walker) assertion(e syntax.Expr, c chain, s *scope) bool {
	line := e[0].Line
	if len(c) > 1 && c[0].name == "assertThatThrownBy" {
		w.thrownBy(c[0].arg(0), c[1:], line, s)
		return true
	}
	if i := slices.IndexFunc(c, func(l link) bool { return l.name == "should" && !l.called }); i > 0 && i < len(c)-1 {
		w.fluent(e[:c[i].start-1], c[i+1:], line, s)
		return true
	}
	if w.expectations(e, s) || w.callCount(e, s) {
		return true
	}
	start := slices.IndexFunc(c[:min(len(c), 2)], func(l link) bool { return l.called && slices.Contains(fluentStarts, l.name) })
	if start >= 0 && start < len(c)-1 && (start == 0 || !c[0].called && c[start].name != "then" && w.language != syntax.Rust) {
		w.fluent(c[start].arg(0), c[start+1:], line, s)
		return true
	}
	last := c.last()
	if !last.called || e.Index("==", "!=", "+", "{") >= 0 {
		return false
	}
	inLibrary := len(c) > 1 && slices.Contains(libraries, c[len(c)-2].name) || len(c) == 2 && libraryModule.MatchString(w.imported[c[0].name])
	byContext := len(c) == 2 && w.language != syntax.Rust && slices.Contains([]string{"t", "s", "suite", "pytest"}, c[0].name) && len(last.args) > 0
	byAsserter := len(c) == 2 && w.language == syntax.Go && s.vars[c[0].name].expr.String() == "New(t)"
	byImport := len(c) == 1 && strings.Contains(w.imported[last.name], "assert")
	byArgument := len(c) <= 2 && w.language == syntax.Go && len(last.args) > 1 && last.args[0].String() == "t" && comparingName.MatchString(last.name)
	switch {
	case last.name == "assertThat" && len(last.args) > 1 && w.language == syntax.Java:
		args := last.args[len(last.args)-2:] // after the reason
		w.hamcrest(args[0], args[1], nil, line, s)
	case last.name == "assertions":
		w.emit(s, line, Check{relation: atMost, operands: []syntax.Expr{last.arg(0), syntax.NewWord("assertions")}})
	case last.name == "assertAll" || last.name == "Check" && e.Has("func"): // its callbacks assert
		return false
	case inLibrary && last.name != "New" || byImport || byArgument || (byContext || byAsserter) && matcherNamed(last.name).relation != "",
		last.name == "assert_allclose",
		len(c) <= 2 && strings.HasPrefix(last.name, "assert") && (len(c) == 1 || c[0].name == "self"):
		w.direct(last, line, s)
	case last.name == "expect" && w.language == syntax.Rust:
		return false
	case slices.ContainsFunc(c, func(l link) bool {
		return l.called && assertionName.MatchString(l.name) && (l.name != "expect" || w.language != syntax.Rust)
	}):
		w.callbacks(e, s)
		w.emit(s, line, Check{relation: "holds", operands: []syntax.Expr{w.resolve(e, s)}})
	default:
		return false
	}
	return true
}

// direct reads assertEqual(a, b) and its like.
func (w *walker) direct(call link, line int, s *scope) {
	args := call.args
	if w.language == syntax.Go && len(args) > 1 && (w.resolve(args[0], s).String() == "t" || args[0].Has("T")) {
		args = args[1:]
	}
	m := matcherNamed(call.name)
	if call.name == "assert" {
		m.relation = truthy
	}
	args = w.withoutMessage(call.name, m, args)
	if w.language == syntax.Java && w.messageComesFirst(m, args) {
		args = args[1:]
	}
	if m.relation == throws && w.language != syntax.JavaScript && len(args) > 1 {
		args = w.actionFirst(args)
	}
	if name := strings.ToLower(call.name); w.language == syntax.JavaScript && (name == "equal" || name == "deepequal") && !w.strictAsserts() {
		m.slack = coerces
	}
	w.match(call.name, m, args, line, s)
}

// withoutMessage drops what is only printed on failure, and the keywords by
// which unittest's operands may be given.
func (w *walker) withoutMessage(name string, m matcher, args []syntax.Expr) []syntax.Expr {
	var kept []syntax.Expr
	for i, arg := range args {
		label := ""
		if arg.At(1).Is("=") {
			label = arg[0].Text
		}
		switch {
		case label == "msg" || label == "err_msg":
		case slices.Contains(unittestOperands, label):
			kept = append(kept, arg[2:])
		case m.relation == "" && i >= 2 && arg[0].Kind == syntax.String && !takesText.MatchString(name) && (w.language == syntax.Go || i == len(args)-1):
			return kept
		default:
			kept = append(kept, arg)
		}
	}
	return kept
}

func (w *walker) messageComesFirst(m matcher, args []syntax.Expr) bool {
	junit4 := false
	for _, module := range w.imported {
		junit4 = junit4 || strings.Contains(module, "junit.Assert") || strings.HasSuffix(module, "org.junit.Test")
	}
	return junit4 && len(args) > arity(m) && args[0][0].Kind == syntax.String
}

// actionFirst reorders assertRaises(E, f, x) and assertThrows(E, () -> f(x)).
func (w *walker) actionFirst(args []syntax.Expr) []syntax.Expr {
	action := args[1]
	if w.language == syntax.Python && w.literal(action) == nil {
		action = slices.Concat(action, syntax.Expr{{Kind: syntax.Group, Text: "(", Kids: joined(args[2:])}})
	}
	return []syntax.Expr{action, args[0]}
}

func (w *walker) strictAsserts() bool {
	for name, module := range w.imported {
		if strings.HasSuffix(module, "assert/strict") || name == "strict" {
			return true
		}
	}
	return false
}

func arity(m matcher) int {
	if m.against != "" || strings.HasSuffix(m.relation, truthy) {
		return 1
	}
	return 2
}

// match emits the check that a matcher makes of its arguments.
func (w *walker) match(name string, m matcher, args []syntax.Expr, line int, s *scope) {
	if len(args) == 0 {
		return
	}
	relation, positive := strings.TrimPrefix(m.relation, "not "), !strings.HasPrefix(m.relation, "not ")
	if relation == throws {
		w.emit(s, line, Check{relation: m.relation, operands: w.thrown(args, s)})
		return
	}
	args = w.resolveAll(args, s)
	switch {
	case m.ofError && len(args) > 1:
		w.compare("not "+equal, args[0], syntax.NewWord("nil"), 0, line, s)
		w.compare(m.relation, slices.Concat(args[0], op("."), syntax.NewCall("Error", nil)), args[1], 0, line, s)
	case name == "containsExactly":
		w.compare(equal, args[0], slices.Concat(syntax.NewWord("List"), op("."), syntax.NewCall("of", joined(args[1:]))), 0, line, s)
	case relation == "" || len(args) < arity(m):
		w.emit(s, line, Check{relation: name, operands: args})
	case relation == truthy:
		w.require(args[0], positive, line, s)
	case relation == hasLength && m.against != "":
		w.compare(strings.Replace(m.relation, hasLength, equal, 1), syntax.NewCall("len", args[0]), zeroOf("int"), 0, line, s)
	case m.against == "0":
		w.compare(m.relation, args[0], zeroOf("int"), 0, line, s)
	case m.against != "":
		w.compare(m.relation, args[0], syntax.NewWord(m.against), 0, line, s)
	case relation == hasLength:
		w.compare(strings.Replace(m.relation, hasLength, equal, 1), syntax.NewCall("len", args[0]), args[1], 0, line, s)
	case m.swapped:
		w.compare(m.relation, args[1], args[0], 0, line, s)
	default:
		w.compare(m.relation, args[0], args[1], max(m.slack, w.tolerance(name, args)), line, s)
	}
}

// thrown is the action that must fail, then what is required of its error.
func (w *walker) thrown(args []syntax.Expr, s *scope) []syntax.Expr {
	action := w.resolve(args[0], s)
	if receiver, method, found := args[0].Cut("::"); found && w.language == syntax.Java {
		action = w.resolve(slices.Concat(receiver, op("."), syntax.NewCall(method.String(), nil)), s)
	}
	if fn := w.callable(args[0], s); fn != nil {
		action = w.actions(fn.body, s.child())
	}
	return append([]syntax.Expr{action}, w.resolveAll(args[1:min(len(args), 2)], s)...)
}

func (w *walker) tolerance(name string, args []syntax.Expr) float64 {
	third, given := argument(args, 2, "places").Float()
	named := 0.0
	for _, keyword := range []string{"delta", "rtol", "atol", "rel_tol", "abs_tol", "epsilon", "max_relative"} {
		amount, _ := argument(args, -1, keyword).Float()
		named += amount
	}
	switch {
	case named > 0:
		return named
	case name == "isclose" && !given:
		return 1e-9
	case name == "assert_allclose" && !given:
		return 1e-7
	case name == "toBeCloseTo" && !given:
		return 0.005
	case name == "assertAlmostEqual" && !given:
		return 0.5e-7
	case name == "toBeCloseTo" || name == "assertAlmostEqual":
		return math.Pow(10, -third) / 2
	case name == "isCloseTo" && len(args) > 2 && !given: // within(0.01)
		third, _ = args[2].At(-1).Kids.Float()
	}
	return third
}
