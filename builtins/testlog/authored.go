package testlog

import (
	"regexp"
	"slices"
	"strings"
)

// A system's error in a test's own words is evidence only where the test passes
// it on, as in "open the store: …". In "the error was not wrapped: …" the test
// met the error on purpose, and complains of something else.
var (
	ownWords  = regexp.MustCompile(`^(?:\S+\.go:\d+: |Failed: |(?:Runtime)?Error: |(?:java\.lang\.\w*)?Exception: |error: ['"]|FAIL\w*(?::| \S+:) |[✗✘❌] )?(.*?)(?:: |\w+ E[A-Z]{4,} )`)
	plainWord = regexp.MustCompile(`(?:^| )[A-Za-z][a-z'-]*\b`)
	reproach  = regexp.MustCompile(`(?i)\b(?:not|never|no|wrong|bad|unexpected|unhandled|raw|lost|leak\w*|swallowed|ignored|escaped)\b`)
	finite    = regexp.MustCompile(`(?i)^\S+ (?:(?:is|was|has|gave|\w+ed) |\w+[^siu]s (?:(?:the|a|its|\w+ing) |\w+$))`)
	operation = regexp.MustCompile(`(?i)^(?:\w+ing|connect|dial|open|create|make|start|run|exec|spawn|build|generate|write|save|read|load|fetch|get|ping|query|listen|bind|set ?up|init|install|migrate)\b`)
	// clause says what something did or is, whatever verb it starts with.
	clause  = regexp.MustCompile(`(?i)^(?:\S+ ){1,2}(?:swallowed|dropped|ignored|leaked|hid|lost|kept|ate) |^\w+ = (?:\d+|ok|true|false)\b|\b(?:although|despite|even though|is wrong)\b|\bmissing .*\b(?:in|from) (?:the )?(?:message|error|output)`)
	attempt = regexp.MustCompile(`(?i)^(?:called|\w+ (?:the|to)|no \w+ (?:at|on)) |\b(?:set ?up|connection)$|` +
		`\b(?:failed|cannot|can't|could not|couldn't|unable|unavailable|unreachable|missing|required?s?|needs?)\b|` +
		`\b(?:not|be) (?:start|come up|respond|reachable|running|available|ready|up|installed|found|set|permitted|writable|defined)\b|\bis .*\b(?:running|up|down|installed)\b|` +
		`(?:returned|unexpected|with|an?|got) (?:an )?error$|\berror (?:=|while|\w+ing)|^\S+(?: \S+)? error$|\bno (?:space|such|route)\b`)

	systemError = regexp.MustCompile(`^[#\s]*(?:Error: (?:\w+ )?E[A-Z]{3,}\b|(?:Exception in thread \S+ )?java\.(?:io|net|nio)\.)`)
	testFrame   = regexp.MustCompile(`^[#\s]+at .*(?:[./_](?:test|spec)\.[cm]?[jt]sx?:|(?:Tests?|Fake\w*|Stub\w*)\.java:)`)
)

// complains reports whether a line opens with a test's own complaint.
func complains(line string) bool {
	m := ownWords.FindStringSubmatch(line)
	if m == nil {
		return false
	}
	opening := strings.TrimSpace(literal.ReplaceAllString(m[1], ""))
	switch words := len(plainWord.FindAllString(opening, -1)); {
	case clause.MatchString(opening):
		return true
	case words < 2 || attempt.MatchString(opening):
		return false
	case reproach.MatchString(opening) || finite.MatchString(opening):
		return true
	default: // a label is short, and a little longer if it names an operation
		return words > 5 || words > 3 && !operation.MatchString(opening)
	}
}

// scriptComplains is for a line outside any test, which may be any tool's.
func scriptComplains(line string) bool {
	opening, _, _ := strings.Cut(line, ": ")
	return (startsWith(line, "FAIL", "✗", "✘", "❌", "java.lang.") || clause.MatchString(opening)) && complains(line)
}

// forged returns a system's error whose stack starts in a test, where no real
// one does.
func forged(lines []string) []string {
	if slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "Caused by: ") }) {
		return nil // the test only wrapped it
	}
	for i := 1; i < len(lines); i++ {
		if systemError.MatchString(lines[i-1]) && testFrame.MatchString(lines[i]) {
			return []string{strings.TrimSpace(lines[i-1])}
		}
	}
	return nil
}
