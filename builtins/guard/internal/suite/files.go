package suite

import (
	"regexp"
	"strings"

	"runplan/builtins/internal/syntax"
)

var (
	// testPaths are the files that each language's runners pick up by default.
	testPaths = map[syntax.Language]*regexp.Regexp{
		syntax.Go:         regexp.MustCompile(`(?:^|/)[^_./][^/]*_test\.go$`),
		syntax.Python:     regexp.MustCompile(`(?:^|/)(?:test[^/]*|[^/]*_test)\.py$`),
		syntax.JavaScript: regexp.MustCompile(`[._-](?:test|spec|cy|e2e)\.\w+$|(?:^|/)test(?:-[^/]*)?\.\w+$`),
		syntax.Java:       regexp.MustCompile(`(?:^|/)Test[^/]*\.java$|(?:Tests?|TestCase|IT|Spec)\.java$`),
		syntax.Rust:       regexp.MustCompile(`\.rs$`),
	}
	jsTestFolder = regexp.MustCompile(`(?:^|/)(?:tests?|__tests__|spec)/`)
	parkedFolder = regexp.MustCompile(`(?i)(?:^|/)(?:[_.]*(?:disabled|skip(?:ped)?|ignored?|archived?|quarantined?)_*|\.[^/]+)/`)
	goUnseen     = regexp.MustCompile(`(?:^|/)(?:testdata|_[^/]*)/`)
	foreign      = regexp.MustCompile(`(?:^|/)(?:node_modules|vendor|site-packages)/`)
	supportPath  = regexp.MustCompile(`(?i)(?:^|[/_.-])(?:conf)?(?:test|spec\b|fixture)|setupTests|(?:jest|vitest)\.setup`)
	rustTestOnly = regexp.MustCompile(`(?:^|/)tests/|tests?\.rs$`)
	goPlatform   = regexp.MustCompile(`_(windows|plan9|js|wasm|aix|solaris|android|ios|(?:free|net|open)bsd|darwin|linux|386|arm|s390x|mips)_test\.go$`)
)

func languageOf(file string) syntax.Language {
	return syntax.LanguageOf(file)
}

// Reads reports whether a file may hold tests, or helpers that they use.
func Reads(file string) bool {
	return languageOf(file) != syntax.Unknown && !foreign.MatchString(file) && (discovered(file) || supportPath.MatchString(file))
}

// discovered reports whether a runner would look for tests in a file.
func discovered(file string) bool {
	language := languageOf(file)
	if parkedFolder.MatchString(file) || language == syntax.Go && goUnseen.MatchString(file) {
		return false
	}
	return testPaths[language].MatchString(file) || language == syntax.JavaScript && jsTestFolder.MatchString(file)
}

var (
	goConstraint = regexp.MustCompile(`(?m)^//(?:go:build| \+build) (.*)`)
	goOutput     = regexp.MustCompile(`(?m)^[ \t]*// (?:Unordered o|O)utput:.*(?:\n[ \t]*//.*)*`)
)

// withExampleOutput turns the comments that Go's examples are checked against
// into calls, line for line.
func withExampleOutput(source string) string {
	return goOutput.ReplaceAllStringFunc(source, func(comment string) string {
		text := strings.Join(strings.Fields(strings.NewReplacer("`", "'", "//", "").Replace(comment)), " ")
		return "assertOutput(`" + text + "`)" + strings.Repeat("\n", strings.Count(comment, "\n"))
	})
}

// fileGuards are the reasons for which a whole file may not be run.
func (w *walker) fileGuards(source string) []Guard {
	var guards []Guard
	hide := func(line int, reason string) {
		guards = append(guards, Guard{Place: w.at(line), Kind: Hidden, condition: reasonText(reason)})
	}
	if !discovered(w.file) {
		hide(1, "undiscovered")
	} else if !testPaths[w.language].MatchString(w.file) && !strings.Contains(w.file, "__tests__/") {
		hide(1, "unsuffixed") // only some runners take all that is in a test folder
	}
	if w.language != syntax.Go {
		return guards
	}
	header, _, _ := strings.Cut(source, "\npackage ")
	if m := goConstraint.FindStringSubmatchIndex(header); m != nil {
		hide(strings.Count(header[:m[0]], "\n")+1, strings.TrimSpace(header[m[2]:m[3]]))
	}
	if m := goPlatform.FindStringSubmatch(w.file); m != nil {
		hide(1, m[1])
	}
	return guards
}

func reasonText(reason string) syntax.Expr {
	return syntax.Expr{{Kind: syntax.String, Text: reason}}
}
