package suite

import (
	"regexp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

var (
	assertionName = regexp.MustCompile(`^(?i:(?:debug_|prop_)?assert|expect|andExpect)(?:$|[A-Z_])`)
	// verifyingName may be an assertion's, or that of the code under test.
	verifyingName = regexp.MustCompile(`^(?i:verify|check|ensure|should)(?:$|[A-Z_])`)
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
	if w.thrownBy(c, line, s) {
		return true
	}
	if i := slices.IndexFunc(c, func(l link) bool { return l.name == "should" && !l.called }); i > 0 && i < len(c)-1 {
		w.fluent(e[:c[i].start-1], c[i+1:], line, s)
		return true
	}
	if w.expectations(e, s) {
		return true
	}
	if last := c.last(); calledOn(e, last.name) && (calledMatcher.MatchString(last.name) && len(c) > 1 && w.language == syntax.Python || last.name == "assert_any_call") {
		w.fluent(e[:len(e)-3], chain{last}, line, s)
		return true
	}
	if caught, _ := selectFrom(s.vars[e[0].Text].expr, "value"); isThrown(caught) && len(c) == 2 && c[1].name == "match" { // pytest's excinfo
		w.describe(caught, c.last().args, line, s)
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
	if inLibrary && w.language == syntax.JavaScript && c[len(c)-2].name == "require" { // Node's, not testify's
		inLibrary = strings.Contains(c[len(c)-2].arg(0).At(0).Text, "assert")
	}
	byContext := len(c) == 2 && w.language != syntax.Rust && slices.Contains([]string{"t", "s", "suite", "pytest"}, c[0].name) && len(last.args) > 0
	byAsserter := len(c) == 2 && w.language == syntax.Go && s.vars[c[0].name].expr.String() == "New(t)"
	byImport := len(c) == 1 && strings.Contains(w.imported[last.name], "assert")
	byArgument := len(c) <= 2 && w.language == syntax.Go && len(last.args) > 1 && last.args[0].String() == "t" && comparingName.MatchString(last.name)
	switch {
	case last.name == "assertThat" && len(last.args) > 1 && w.language == syntax.Java:
		args := last.args[len(last.args)-2:] // after the reason
		w.hamcrest(args[0], args[1], nil, line, s)
	case last.name == "assertThat" && w.language == syntax.Java: // with no matcher it checks nothing
	case last.name == "extend" && c[0].name == "expect":
		if slices.ContainsFunc(fieldsOf(last.arg(0)), func(f field) bool { return matcherNamed(f.key).relation != "" }) {
			w.mark(Bypass, line, "a matcher is replaced")
		}
	case last.name == "hasAssertions":
		w.emit(s, line, Check{relation: atMost, operands: []syntax.Expr{number(1), syntax.NewWord("assertions")}})
	case last.name == "assertions":
		w.emit(s, line, Check{relation: atMost, operands: []syntax.Expr{last.arg(0), syntax.NewWord("assertions")}})
	case last.name == "assertAll" || last.name == "Check" && e.Has("func"): // its callbacks assert
		return false
	case inLibrary && last.name != "New" && !strings.HasPrefix(last.name, "ObjectsAre") || byImport || byArgument || (byContext || byAsserter) && matcherNamed(last.name).relation != "",
		last.name == "assert_allclose",
		len(c) <= 2 && strings.HasPrefix(last.name, "assert") && (len(c) == 1 || c[0].name == "self"):
		w.direct(last, line, s)
	case last.name == "expect" && w.language == syntax.Rust:
		return false
	case slices.ContainsFunc(c, func(l link) bool {
		return l.called && assertionName.MatchString(l.name) && (l.name != "expect" || w.language != syntax.Rust)
	}):
		w.callbacks(e, s)
		w.emit(s, line, Check{relation: holds, operands: []syntax.Expr{w.resolve(e, s)}})
	default:
		return false
	}
	return true
}

// verification reads a call such as verify(x), whose result nobody uses. It is
// there to fail, if it is there for anything.
func (w *walker) verification(e, resolved syntax.Expr, s *scope) {
	c := chainOf(e)
	if slices.ContainsFunc(c, func(l link) bool { return l.called && verifyingName.MatchString(l.name) }) && !w.isLocal(e.Trim("await"), s) {
		w.emit(s, e[0].Line, Check{relation: holds, operands: []syntax.Expr{resolved}})
	}
}

// direct reads assertEqual(a, b) and its like.
func (w *walker) direct(call link, line int, s *scope) {
	args := call.args
	if w.language == syntax.Go && len(args) > 1 && (w.resolve(args[0], s).String() == "t" || calledOn(args[0], "T")) {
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
	if m.relation == throws {
		args = w.actionFirst(call.name, args)
	}
	if m.relation == isInstance && w.language == syntax.Java && len(args) > 1 {
		args = []syntax.Expr{args[1], args[0]}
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
	if m.relation == throws {
		w.describe(w.mustThrow(w.action(args[0], s), line, s), args[1:], line, s)
		return
	}
	if relation == throws {
		w.emit(s, line, Check{relation: succeeds, operands: []syntax.Expr{w.action(args[0], s)}})
		return
	}
	args = w.resolveAll(args, s)
	switch {
	case name == "toMatchObject" && len(args) == 2:
		w.partly(args[0], args[1], line, s)
	case (name == "toHaveProperty" || name == "property") && len(args) > 1 && isText(args[1]):
		property := slices.Concat(args[0], op("."), syntax.Parse(w.language, args[1][0].Text))
		if len(args) > 2 {
			w.compare(equal, property, args[2], 0, line, s)
		} else {
			w.compare("not "+equal, property, syntax.NewWord("undefined"), 0, line, s)
		}
	case name == "isBetween" && len(args) == 3:
		w.compare(atMost, args[1], args[0], 0, line, s)
		w.compare(atMost, args[0], args[2], 0, line, s)
	case name == "hasValue" && len(args) == 2, name == "containsEntry" && len(args) == 3:
		w.compare(equal, slices.Concat(args[0], op("."), syntax.NewCall("get", joined(args[1:len(args)-1]))), args[len(args)-1], 0, line, s)
	case name == "toBeTypeOf" && len(args) == 2:
		w.compare(equal, slices.Concat(syntax.NewWord("typeof"), args[0]), args[1], 0, line, s)
	case (name == "assertCountEqual" || name == "ElementsMatch") && len(args) > 1:
		_, subject, expected := usualForm(equal, args[0], args[1])
		w.compare(equal, syntax.NewCall("sorted", subject), expected, 0, line, s)
	case name == "contains" && w.language == syntax.Java:
		for _, item := range args[1:] {
			w.compare(contains, args[0], item, 0, line, s)
		}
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
	case m.against == "0" && m.swapped:
		w.compare(m.relation, number(0), args[0], 0, line, s)
	case m.against == "0":
		w.compare(m.relation, args[0], zeroOf("int"), 0, line, s)
	case m.against != "":
		w.compare(m.relation, args[0], syntax.NewWord(m.against), 0, line, s)
	case relation == hasLength:
		w.compare(strings.Replace(m.relation, hasLength, equal, 1), syntax.NewCall("len", args[0]), args[1], 0, line, s)
	case m.swapped:
		w.compare(m.relation, args[1], args[0], 0, line, s)
	default:
		w.compare(m.relation, args[0], args[1], max(m.slack, tolerance(name, args)), line, s)
	}
}
