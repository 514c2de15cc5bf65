package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/spf13/pflag"

	"runplan/engine/fault"
)

// command is one thing that runplan can be asked to do.
type command struct {
	name     string // one word, or two as in "policy check"
	args     string // what follows the name in its usage line
	summary  string
	examples []string
	// setup declares the command's own flags, and returns what to do once
	// they are parsed.
	setup func(*pflag.FlagSet) action
}

type action func(ctx context.Context, term *console, args []string) error

// flags returns the command's own flags beside those that every command has.
func (c *command) flags(term *console) (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	act := c.setup(flags)
	flags.StringVarP(&term.dir, "directory", "C", "", "run as if started in `DIR`")
	flags.BoolVar(&term.json, "json", term.json, "print one JSON document on stdout")
	return flags, act
}

func policyFlag(flags *pflag.FlagSet) *[]string {
	return flags.StringArray("policy", nil, "a policy file or folder at `PATH`, layered over the rest (repeats)")
}

// findCommand takes the command's name out of args. Without one, the first
// word is a plan to run. A nil command asks for help.
func findCommand(args []string) (*command, []string, error) {
	at := firstWord(args)
	if at < 0 {
		return nil, args, nil
	}
	if args[at] == "help" {
		return nil, args[at:], nil
	}
	var family []string
	for _, cmd := range commands() {
		name := strings.Fields(cmd.name)
		if end := at + len(name); end <= len(args) && slices.Equal(args[at:end], name) {
			return cmd, slices.Concat(args[:at], args[end:]), nil
		}
		if name[0] == args[at] {
			family = append(family, cmd.name)
		}
	}
	if len(family) > 0 {
		if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
			return nil, args, nil
		}
		return nil, nil, usagef("say which: %s.", strings.Join(family, ", "))
	}
	if meant := nearestCommand(args[at]); meant != "" {
		return nil, nil, usagef("there is no command or plan called %q. Did you mean `runplan %s`?", args[at], meant)
	}
	return runCommand, args, nil
}

// firstWord finds the first argument that is neither a flag nor its value.
// Flags that stand before a command's name are those of run.
func firstWord(args []string) int {
	flags, _ := runCommand.flags(&console{})
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			return i
		}
		if flag := flags.Lookup(strings.TrimPrefix(args[i], "--")); args[i] == "-C" || flag != nil && flag.NoOptDefVal == "" {
			i++
		}
	}
	return -1
}

// nearestCommand returns the command that a word which is no file resembles.
func nearestCommand(word string) string {
	if _, err := os.Stat(word); err == nil || strings.ContainsAny(word, "./") {
		return ""
	}
	for _, cmd := range commands() {
		if name := strings.Fields(cmd.name)[0]; levenshtein.Distance(word, name, nil) <= 2 {
			return name
		}
	}
	return ""
}

func usagef(format string, args ...any) error {
	return fault.Invalid("usage", fmt.Errorf(format, args...))
}
