package config

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// entryPoints hold the recipes that gates usually call.
var entryPoints = []string{"Makefile", "makefile", "GNUmakefile", "justfile", "Justfile", "package.json"}

// checkProgram goes by name too, since a gate may well run the product itself.
var checkProgram = regexp.MustCompile(`(?i)(?:^|[/_.-])(?:checks?|ci|gates?|verify|smoke|selftest|accept(?:ance)?)(?:[_-][^./]*)?\.(?:py|[cm]?[jt]s)$`)

// IsCheckProgram reports whether a file is Python or JavaScript that a gate runs for its checks.
func IsCheckProgram(file string, gates []string) bool {
	return checkProgram.MatchString(file) && slices.ContainsFunc(parseShell(strings.Join(gates, "\n"), true), func(c command) bool { return c.checkProgram() == file })
}

func (c command) checkProgram() string {
	if i := slices.IndexFunc(c.words, checkProgram.MatchString); i >= 0 {
		return path.Clean(c.words[i])
	}
	return ""
}

// MayBeReached reports whether [Reached] could list a file of this name.
func MayBeReached(file string) bool { return mayBeScript(file) || checkProgram.MatchString(file) }

// Reached returns a command for each script, whatever its name, through which
// the gates or the project's own checks get to a checker. text returns "" for a
// file that does not exist.
func Reached(gates []string, text func(file string) string) []string {
	checks := map[string]bool{} // by script
	var follow func(commands []command) bool
	follow = func(commands []command) (found bool) {
		for _, c := range commands {
			script := c.script()
			if program := c.checkProgram(); program != "" {
				script, checks[program] = program, true
			} else if _, seen := checks[script]; !seen && mayBeScript(script) {
				checks[script] = false // in case it calls itself
				checks[script] = follow(parseShell(plain(text(script)), false))
			}
			found = found || checks[script] || c.role() != "" && !c.compares()
		}
		return found
	}
	for _, gate := range gates {
		follow(parseShell(gate, true))
	}
	for _, file := range entryPoints {
		docs := documents{file: read(file, plain(text(file)), nil)}
		for _, name := range docs[file].gates(gates) {
			follow(docs.expand(file, name))
		}
	}
	var commands []string
	for _, script := range slices.Sorted(maps.Keys(checks)) {
		if checks[script] {
			commands = append(commands, "'"+script+"'")
		}
	}
	return commands
}
