package suite

import (
	"regexp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

var (
	hole         = regexp.MustCompile(`\$\{[^{}]*\}`)
	surroundings = regexp.MustCompile(`(?:\b|_)(?i:port|te?mp\w*|dir)\b|[a-z](?:Port|Dir)\b|(?i:server|localhost)|127\.0`)
	plainPattern = regexp.MustCompile(`^(\^?)((?:[^\\.*+?()\[\]{}|^$]|\\\W)+)(\$?)$`)
	escaped      = regexp.MustCompile(`\\(\W)`)
	// textTests say whether a text satisfies a relation to another.
	textTests = map[string]func(text, part string) bool{contains: strings.Contains, startsWith: strings.HasPrefix, endsWith: strings.HasSuffix}
)

func isText(e syntax.Expr) bool {
	return len(e) == 1 && e[0].Kind == syntax.String
}

// filledIn resolves the holes of a template. Those that say where the test's
// surroundings are may change, and are left blank.
func (w *walker) filledIn(template syntax.Node, s *scope) syntax.Node {
	template.Text = hole.ReplaceAllStringFunc(template.Text, func(text string) string {
		defer w.forgetChecks(len(w.suite.Checks))
		value := w.resolve(syntax.Parse(w.language, text[2:len(text)-1]), s)
		switch {
		case surroundings.MatchString(text + value.String()), size(value, maxCounted*10) == maxCounted*10, len(value.String()) > maxGrowth:
			return "${}"
		case isConstant(value):
			return value[0].Text
		}
		return "${" + value.String() + "}"
	})
	return template
}

// concatenated writes "a" + 1 + "b" as "a1b".
func concatenated(e syntax.Expr) syntax.Expr {
	if len(e) < 3 || e[0].Kind != syntax.String {
		return e
	}
	var text strings.Builder
	for _, part := range e.Split("+") {
		if !isConstant(part) || text.Len() > maxGrowth {
			return e
		}
		text.WriteString(part[0].Text)
	}
	return reasonText(text.String())
}

// byPattern writes a match against plain text, anchored or not, as the relation
// that it is.
func byPattern(pattern syntax.Expr) (string, syntax.Expr) {
	if len(pattern) == 2 && pattern[0].Is("escape") { // Python's re.escape
		return contains, pattern[1].Kids
	}
	if !isText(pattern) || pattern[0].Pattern && !isRegexp(pattern) {
		return matches, pattern
	}
	text := pattern[0].Text
	if isRegexp(pattern) {
		text = text[1 : len(text)-1]
	}
	m := plainPattern.FindStringSubmatch(text)
	if m == nil {
		return matches, reasonText(text)
	}
	return map[string]string{"": contains, "^": startsWith, "$": endsWith, "^$": equal}[m[1]+m[3]], reasonText(escaped.ReplaceAllString(m[2], "$1"))
}

// isRegexp reports whether e is JavaScript's /pattern/, without flags.
func isRegexp(e syntax.Expr) bool {
	return isText(e) && e[0].Pattern && strings.HasSuffix(e[0].Text, "/")
}

// saysMoreOfText reports whether a relation to the value now implies the
// earlier relation to old, which was about part of a text or a list.
func (c Change) saysMoreOfText(relation string, now syntax.Expr, earlier string, old syntax.Expr) bool {
	if items, isList := elements(now); isList {
		return relation == equal && earlier == contains && slices.ContainsFunc(items, func(item syntax.Expr) bool { return c.same(old, item) })
	}
	if _, hasKey := selectFrom(now, old.At(0).Text); hasKey {
		return relation == equal && earlier == contains
	}
	if !isText(old) || !isText(now) || now[0].Pattern {
		return false
	}
	if earlier == matches {
		pattern, err := regexp.Compile(old[0].Text)
		return relation == equal && err == nil && pattern.MatchString(now[0].Text) ||
			relation == matches && !strings.Contains(now[0].Text, "|") && strings.Trim(now[0].Text, "^$") == strings.Trim(old[0].Text, "^$") && strings.Contains(now[0].Text, old[0].Text)
	}
	test := textTests[earlier]
	return test != nil && test(now[0].Text, old[0].Text) && (relation == equal || relation == earlier || earlier == contains && textTests[relation] != nil)
}
