package config

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// command is one simple shell command.
type command struct {
	words       []string
	ignored     bool // its failure does not fail what runs it
	tested      bool // it is the condition of an if
	conditional bool // it may not be run
}

var (
	shellToken     = regexp.MustCompile(`#[^\n]*|\d*[<>]+&?\s*[^\s;&|)]*|&>\s*\S+|\|\||&&|[;|&\n()]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\$\([^)]*\)|\\.|[^\s;|&()<>])+`)
	assignment     = regexp.MustCompile(`^\w+=`)
	numberVariable = regexp.MustCompile(`(?m)^\s*(?:export |readonly )?(\w+)="?(?:\$\{\w+:-)?([1-9][\d.]*)\}?"?\s*$`)
	variableUse    = regexp.MustCompile(`\$(?:\w+|\{\w+\})`)
	errorExit      = regexp.MustCompile(`(?m)^#!.* -\w*e`)
	wrappers       = []string{"npx", "bunx", "exec", "env", "time", "cross-env", "command", "{", "}", "uv", "poetry", "pipenv", "run", "python", "python3", "-m", "c8", "nyc", "coverage"}
	separators     = []string{"||", "&&", ";", "|", "&", "\n", "(", ")"}
)

// program is what a command runs, seen through npx, env and their like.
func (c command) program() string {
	if rest := c.unwrapped(); len(rest) > 0 {
		return strings.TrimSuffix(path.Base(rest[0]), ".js")
	}
	return ""
}

func (c command) unwrapped() []string {
	words := c.words
	for len(words) > 1 && (assignment.MatchString(words[0]) || slices.Contains(wrappers, words[0]) || words[1] == "exec" ||
		len(words) < len(c.words) && strings.HasPrefix(words[0], "-")) {
		if len(words) > 2 && (floors.MatchString(words[0]) || words[0] == "--reporter") {
			words = words[1:]
		}
		words = words[1:]
	}
	return words
}

// script is the file that a command runs, if it runs one.
func (c command) script() string {
	words := c.unwrapped()
	for len(words) > 1 && (words[0] == "sh" || words[0] == "bash" || words[0] == "." || strings.HasPrefix(words[0], "-")) {
		words = words[1:]
	}
	if len(words) == 0 {
		return ""
	}
	return path.Clean(words[0])
}

// passedOn is what follows "--" in a call to another script.
func (c command) passedOn() []string {
	if i := slices.Index(c.words, "--"); i >= 0 {
		return c.words[i+1:]
	}
	return nil
}

// step is a command and the operator that follows it.
type step struct {
	words []string
	then  string
}

func steps(script string) []step {
	var all []step
	var words []string
	for _, token := range shellToken.FindAllString(strings.ReplaceAll(withNumbers(script), "\\\n", " ")+"\n", -1) {
		switch {
		case slices.Contains(separators, token) && len(words) > 0:
			all, words = append(all, step{words, token}), nil
		case token == "||" && len(all) > 0: // after a subshell
			all[len(all)-1].then = token
		case !slices.Contains(separators, token) && !isRedirectOrComment(token):
			words = append(words, strings.NewReplacer(`"`, "", "'", "").Replace(token))
		}
	}
	return all
}

// withNumbers writes out the variables that hold a number, such as a threshold.
func withNumbers(script string) string {
	numbers := map[string]string{}
	for _, m := range numberVariable.FindAllStringSubmatch(script, -1) {
		numbers[m[1]] = m[2]
	}
	return variableUse.ReplaceAllStringFunc(script, func(use string) string { return cmp.Or(numbers[strings.Trim(use, "${}")], use) })
}

func isRedirectOrComment(token string) bool {
	return token[0] == '#' || strings.IndexAny(strings.TrimLeft(token, "&012"), "<>") == 0
}

// parseShell reads a script into its commands, and works out whose failures
// count. stopsOnError says that it runs under set -e.
func parseShell(script string, stopsOnError bool) []command {
	stopsOnError = stopsOnError || errorExit.MatchString(script)
	all := steps(script)
	var commands []command
	depth, exited := 0, false
	for i, s := range all {
		words, tested := s.words, false
		for len(words) > 0 && slices.Contains([]string{"if", "elif", "then", "else", "do", "while", "!", "{"}, words[0]) {
			if words[0] == "if" {
				depth++
			}
			tested, words = tested || words[0] == "if" || words[0] == "!", words[1:]
		}
		afterOr := i > 0 && all[i-1].then == "||"
		switch {
		case len(words) == 0:
		case words[0] == "fi":
			depth--
		case words[0] == "set" && len(words) > 1 && (strings.Contains(words[1], "e") || slices.Contains(words, "errexit")):
			stopsOnError = words[1][0] == '-'
		case words[0] == "exit" && (len(words) == 1 || words[1] == "0") && !afterOr:
			exited = true
		default:
			counts := failureCounts(all[i:], stopsOnError && !tested, strings.Contains(script, "pipefail")) || tested && failsLater(all[i:])
			commands = append(commands, command{words: words, tested: tested, ignored: !counts, conditional: exited || afterOr || depth > 0 && !tested})
		}
	}
	return commands
}

// failureCounts reports whether the failure of the first step fails the script.
func failureCounts(rest []step, stopsOnError, pipefail bool) bool {
	for i, s := range rest {
		switch {
		case s.then == "&" || s.then == "|" && !pipefail:
			return false
		case s.then == "||":
			return failsLater(rest[i+1:min(i+4, len(rest))]) && !slices.Contains([]string{"true", ":"}, rest[i+1].words[0])
		case s.then != "&&" && s.then != "|":
			last := !slices.ContainsFunc(rest[i+1:], func(later step) bool { return !slices.Contains([]string{"fi", "done", "}"}, later.words[0]) })
			return stopsOnError || last || strings.Contains(strings.Join(rest[i+1].words, " "), "$?")
		}
	}
	return true
}

// failsLater reports whether some step ends in failure, or records one.
func failsLater(rest []step) bool {
	return slices.ContainsFunc(rest, func(s step) bool {
		i := slices.Index(s.words, "exit")
		return i >= 0 && i+1 < len(s.words) && s.words[i+1] != "0" || slices.Contains([]string{"false", "die", "fail"}, s.words[0]) ||
			len(s.words) == 1 && assignment.MatchString(s.words[0]) && !strings.HasSuffix(s.words[0], "=0")
	})
}

var (
	makeVariable = regexp.MustCompile(`^(?:export )?(\w+)\s*([:?+]?)=\s*(.*)`)
	makeUse      = regexp.MustCompile(`\$[({](\w+)[)}]`)
	makeRule     = regexp.MustCompile(`^([^\s:#=][^:#=]*)::?([^;#]*)(?:;(.*))?`)
)

// parseMakefile reads each target as a recipe, its prerequisites included.
func parseMakefile(text string) map[string][]command {
	text = strings.ReplaceAll(text, "\\\n", " ")
	variables := map[string]string{"MAKE": "make"}
	expand := func(s string) string {
		return makeUse.ReplaceAllStringFunc(s, func(use string) string { return variables[use[2:len(use)-1]] })
	}
	recipes := map[string][]command{}
	var targets []string
	add := func(line string) {
		line = strings.TrimSpace(expand(line))
		shell := strings.TrimLeft(line, "@-+ ")
		for _, c := range parseShell(shell, false) {
			c.ignored = c.ignored || strings.Contains(line[:len(line)-len(shell)], "-") || strings.Contains(text, ".IGNORE")
			for _, target := range targets {
				recipes[target] = append(recipes[target], c)
			}
		}
	}
	for line := range strings.SplitSeq(text, "\n") {
		if m := makeVariable.FindStringSubmatch(line); m != nil {
			if m[2] == "+" {
				m[3] = "$(" + m[1] + ") " + m[3]
			}
			value := expand(m[3])
			variables[m[1]] = value[:min(len(value), 4096)]
		} else if m := makeRule.FindStringSubmatch(line); m != nil {
			targets = strings.Fields(m[1])
			for _, target := range targets {
				recipes[target] = slices.Clip(recipes[target])
			}
			for _, needed := range strings.Fields(m[2]) {
				add("make " + needed)
			}
			add(m[3])
		} else if line != "" && line[0] <= ' ' {
			add(line)
		}
	}
	return recipes
}
