package testlog

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	// Each captures a file, a line and a message.
	diagnostics = []*regexp.Regexp{
		regexp.MustCompile(`^(?:vet: )?(\S+\.[a-zA-Z]\w*):(\d+):\d+:? +(?:- )?(.+)`),       // go, gcc, clang, ruff, tsc --pretty
		regexp.MustCompile(`^(\S+\.[a-zA-Z]\w*):(\d+): ((?:fatal )?error\b.+)`),            // javac, mypy
		regexp.MustCompile(`^(\S+\.[a-zA-Z]\w*)\((\d+),\d+\): (error .+)`),                 // tsc, dotnet
		regexp.MustCompile(`^\[ERROR\] (\S+\.[a-zA-Z]\w*):\[(\d+),\d+\] (.+)`),             // Maven
		regexp.MustCompile(`^()(\d+):\d+ +(error +.+)`),                                    // eslint, under the file's name
		regexp.MustCompile(`^()()((?:Syntax|Indentation|Tab)Error: .+|error\[E\d+\]: .+)`), // Python, node, rustc
	}
	rustPlace   = regexp.MustCompile(`^--> (\S+):(\d+):\d+`)
	pythonPlace = regexp.MustCompile(`^File "(.*)", line (\d+)`)
	lonePath    = regexp.MustCompile(`^(\S+\.\w+)(?::(\d+))?$`)
)

// diagnostic reads a compiler's or linter's line, or returns nil.
func diagnostic(line string) *Failure {
	for _, form := range diagnostics {
		if m := form.FindStringSubmatch(line); m != nil {
			return &Failure{File: strings.TrimPrefix(m[1], "./"), Line: number(m[2]), Message: m[3]}
		}
	}
	return nil
}

// compileErrors finds diagnostics, whose place some tools put on another line.
func compileErrors(lines []string) []Failure {
	var found []Failure
	var above Failure
	previous := ""
	for _, line := range lines {
		line = strings.TrimSpace(strings.TrimPrefix(line, "# "))
		if d := diagnostic(line); d != nil && !startsWith(d.Message, "warning", "note") {
			if d.File == "" {
				d.File, d.Line = above.File, cmp.Or(d.Line, above.Line)
			}
			found = append(found, *d)
		} else if m := rustPlace.FindStringSubmatch(line); m != nil && strings.HasPrefix(previous, "error") {
			if diagnostic(previous) != nil {
				found = found[:len(found)-1]
			}
			found = append(found, Failure{File: m[1], Line: number(m[2]), Message: previous})
		} else {
			for _, form := range []*regexp.Regexp{pythonPlace, lonePath} {
				if m := form.FindStringSubmatch(line); m != nil {
					above = Failure{File: m[1], Line: number(m[2])}
				}
			}
		}
		previous = line
	}
	return found
}
