package suite

import (
	"regexp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

// reshapes names the links that change what the later ones look at.
var reshapes = regexp.MustCompile(`^(?:ignoring|comparingOnly|extracting|filteredOn|using\w*Comparator)`)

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
			w.mustThrow(w.action(subject, s), line, s)
			subject = syntax.NewWord(lastError)
		case reshapes.MatchString(l.name):
			subject = slices.Concat(subject, op("."), syntax.NewCall(l.name, joined(l.args)))
		case !l.called && strings.HasPrefix(l.name, "to"): // a matcher that is only named checks nothing
		case slices.Contains(fluentFiller, l.name) && i < len(rest)-1:
		case w.language == syntax.Java && len(l.args) == 0 && strings.HasPrefix(l.name, "is") && matcherNamed(l.name).relation == "":
			w.require(slices.Concat(w.resolve(subject, s), op("."), syntax.NewCall(l.name, nil)), !negate, line, s)
		default:
			subject, name := aboutMessage(subject, jestAliases.Replace(l.name))
			if l.name = name; w.callCount(subject, l, negate, line, s) {
				continue
			}
			m := matcherNamed(l.name)
			if l.name == "toEqual" && l.arg(0).Has("{") {
				m.slack = ignoresUndefined
			}
			if negate {
				m.relation, l.name = opposite(m.relation), "not "+l.name
			}
			w.match(l.name, m, append([]syntax.Expr{subject}, l.args...), line, s)
		}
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
			w.emit(s, e[i].Line, Check{relation: holds, operands: []syntax.Expr{response, expected}})
		}
	}
	return true
}
