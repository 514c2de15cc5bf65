package suite

import (
	"cmp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

// fluent reads what follows expect(subject).
func (w *walker) fluent(subject syntax.Expr, rest chain, line int, s *scope) {
	negate := false
	for i, l := range rest {
		if l.name == "To" || l.name == "Should" || l.name == "NotTo" || l.name == "ToNot" { // Gomega
			negate, l = strings.Contains(l.name, "Not"), chainOf(l.arg(0)).last()
		}
		switch {
		case l.name == "not":
			negate = !negate
		case l.name == "rejects" && i < len(rest)-1:
			subject = syntax.NewCall("rejection", subject)
		case !l.called && strings.HasPrefix(l.name, "to"): // a matcher that is only named checks nothing
		case slices.Contains(fluentFiller, l.name) && i < len(rest)-1:
		case w.language == syntax.Java && len(l.args) == 0 && strings.HasPrefix(l.name, "is") && matcherNamed(l.name).relation == "":
			w.require(slices.Concat(w.resolve(subject, s), op("."), syntax.NewCall(l.name, nil)), !negate, line, s)
		default:
			l.name = jestAliases.Replace(l.name)
			m := matcherNamed(l.name)
			if l.name == "toEqual" && l.arg(0).Has("{", "[") {
				m.slack = ignoresUndefined
			}
			if negate {
				m.relation, l.name = opposite(m.relation), "not "+l.name
			}
			w.match(l.name, m, append([]syntax.Expr{subject}, l.args...), line, s)
		}
	}
}

// thrownBy reads what follows AssertJ's assertThatThrownBy(action).
func (w *walker) thrownBy(action syntax.Expr, rest chain, line int, s *scope) {
	args := []syntax.Expr{action}
	if rest[0].name == "isInstanceOf" {
		args, rest = append(args, rest[0].args...), rest[1:]
	}
	w.emit(s, line, Check{relation: throws, operands: w.thrown(args, s)})
	for _, l := range rest {
		subject := syntax.NewWord(asserted)
		if detail, found := strings.CutPrefix(l.name, "hasMessage"); found {
			subject = slices.Concat(subject, op("."), syntax.NewCall("getMessage", nil))
			l.name = cmp.Or(detail, equal)
		}
		w.fluent(subject, chain{l}, line, s)
	}
}

// hamcrest reads the matcher in assertThat(subject, matcher).
func (w *walker) hamcrest(subject, matcher syntax.Expr, modifiers chain, line int, s *scope) {
	c := chainOf(matcher)
	if len(c) > 1 && !c[0].called && strings.HasSuffix(c[0].name, "Matchers") {
		c = c[1:]
	}
	switch l := c.last(); {
	case len(c) != 1 || !l.called || !isHamcrest(l.name):
		w.fluent(subject, append(modifiers, link{name: equal, args: []syntax.Expr{matcher}, called: true}), line, s)
	case l.name == "not":
		w.hamcrest(subject, l.arg(0), append(modifiers, l), line, s)
	case l.name == "is" || l.name == "allOf" && len(modifiers) == 0:
		for _, inner := range l.args {
			w.hamcrest(subject, inner, modifiers, line, s)
		}
	default:
		if l.name == "contains" { // all of the items, in order
			l.name = "containsExactly"
		}
		w.fluent(subject, append(modifiers, l), line, s)
	}
}

func isHamcrest(name string) bool {
	return matcherNamed(name).relation != "" || name == "not" || name == "allOf" || strings.HasPrefix(name, "has") || strings.HasPrefix(name, "contains")
}

// expectations reads a request that ends in .expect(...) calls, as supertest
// and MockMvc have them, and reports whether e is one.
func (w *walker) expectations(e syntax.Expr, s *scope) bool {
	request := e
	for len(request) > 4 && request.At(-3).Is(".") && request.At(-2).Is("expect", "andExpect") && request.At(-1).Is("(") {
		request = request[:len(request)-3]
	}
	if len(request) == len(e) || w.language == syntax.Rust {
		return false
	}
	response := w.resolve(request, s)
	for i := len(request) + 2; i < len(e); i += 3 {
		w.callbacks(e[i:i+1], s)
		expected := w.resolve(e[i].Kids, s)
		if _, isStatus := expected.Float(); isStatus {
			w.compare(equal, slices.Concat(response, op("."), syntax.NewWord("status")), expected, 0, e[i].Line, s)
		} else {
			w.emit(s, e[i].Line, Check{relation: "holds", operands: []syntax.Expr{response, expected}})
		}
	}
	return true
}

// callCount reads what a Python mock's assertion says of how often it was
// called, and reports whether that is all that e says.
func (w *walker) callCount(e syntax.Expr, s *scope) bool {
	if !calledOn(e, "assert_called", "assert_called_once", "assert_called_once_with", "assert_not_called") {
		return false
	}
	name, line := e.At(-2).Text, e[0].Line
	count := slices.Concat(w.resolve(e[:len(e)-3], s), op("."), syntax.NewWord("call_count"))
	switch name {
	case "assert_called":
		w.compare(less, zeroOf("int"), count, 0, line, s)
	case "assert_not_called":
		w.compare(equal, count, zeroOf("int"), 0, line, s)
	default:
		w.compare(equal, count, syntax.Expr{{Kind: syntax.Number, Text: "1"}}, 0, line, s)
	}
	return name != "assert_called_once_with"
}
