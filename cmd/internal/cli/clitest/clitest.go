// Package clitest holds the command lines in the manual, the help and the
// pack's advice against a program's real commands and flags.
package clitest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"runplan/cmd/internal/cli"
)

// CheckQuoted fails for each quoted command line that the program would not understand.
func CheckQuoted(t *testing.T, p *cli.Program, root string) {
	checked := 0
	check := func(where, line string) {
		for _, args := range Invocations(p.Name, line) {
			checked++
			if problem := Problem(p, args); problem != "" {
				t.Errorf("%s: `%s`: %s", where, line, problem)
			}
		}
	}
	for _, pattern := range []string{"README.md", "docs/*.md", "policies/*.hcl", "builtins/*.hcl"} {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, line := range Quoted(string(text)) {
				check(filepath.Base(path), line)
			}
		}
	}
	for _, cmd := range p.Commands() {
		if len(cmd.Examples) == 0 {
			t.Errorf("the help of %s has no example", cmd.Name)
		}
		for _, example := range cmd.Examples {
			check("the help of "+cmd.Name, example)
		}
	}
	if checked == 0 {
		t.Errorf("no command line of %s was found under %s", p.Name, root)
	}
}

// Problem says why a program would not understand a command line, or is "".
func Problem(p *cli.Program, args []string) string {
	if len(args) == 1 && isFamily(p, args[0]) || len(args) > 0 && placeholder.MatchString(args[0]) {
		return ""
	}
	cmd, rest, err := p.Parse(args)
	switch {
	case err != nil && !strings.Contains(err.Error(), "flag needs an argument") && !namesPlaceholder.MatchString(err.Error()):
		return err.Error()
	case cmd != nil && cmd == p.Default && len(rest) > 0 && !strings.ContainsAny(rest[0], "./$") && !placeholder.MatchString(rest[0]):
		return rest[0] + " is neither a command nor the path of a plan"
	}
	return ""
}

func isFamily(p *cli.Program, word string) bool {
	for _, cmd := range p.Commands() {
		if strings.HasPrefix(cmd.Name, word+" ") {
			return true
		}
	}
	return false
}

var (
	placeholder      = regexp.MustCompile(`^([A-Z]+|…)$`)
	namesPlaceholder = regexp.MustCompile(`^invalid argument "[A-Z]+"`)
	fence            = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	span             = regexp.MustCompile("`([^`]+)`")
	token            = regexp.MustCompile(`#.*|\$\(|[|&;()]+|\d?[<>]+|(?:"[^"]*"|'[^']*'|\$\{[^}]*\}|\\.|[^\s|&;()<>])+`)
	prefix           = regexp.MustCompile(`^(\w+=.*|\$|-|run:|if|then|do|!|time|nohup)$`)
)

// Quoted returns a text's code spans, and the lines of its shell and YAML blocks.
func Quoted(text string) []string {
	var lines []string
	for _, block := range fence.FindAllStringSubmatch(text, -1) {
		for line := range strings.Lines(strings.ReplaceAll(block[2], "\\\n", " ")) {
			if language := block[1]; language == "sh" || language == "yaml" || strings.HasPrefix(line, "$ ") {
				lines = append(lines, strings.TrimSpace(line))
			}
		}
	}
	for _, code := range span.FindAllStringSubmatch(fence.ReplaceAllString(text, ""), -1) {
		lines = append(lines, strings.ReplaceAll(code[1], "\n", " "))
	}
	return lines
}

// Invocations returns the arguments of each call of a program in a line of
// shell. The brackets of a synopsis are dropped.
func Invocations(program, line string) [][]string {
	var calls [][]string
	starting, inside := true, false
	for _, word := range token.FindAllString(strings.ReplaceAll(line, `\|`, "/"), -1) {
		switch {
		case word == "$(" || strings.ContainsAny(word[:1], "|&;()"):
			starting, inside = true, false
		case word[0] == '#' || strings.ContainsAny(word[len(word)-1:], "<>"):
			starting, inside = false, false
		case inside:
			calls[len(calls)-1] = append(calls[len(calls)-1], strings.Trim(word, `[]"'`))
		case starting && (word == program || strings.HasSuffix(word, "bin/"+program)):
			calls, starting, inside = append(calls, nil), false, true
		case !prefix.MatchString(word):
			starting = false
		}
	}
	return calls
}
