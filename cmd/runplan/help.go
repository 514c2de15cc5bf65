package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"
)

// showHelp answers a command line that names nothing to do.
func showHelp(term *console, args []string) error {
	if len(args) > 1 && args[0] == "help" {
		if cmd, _, err := findCommand(args[1:]); err == nil && cmd != nil {
			flags, _ := cmd.flags(term)
			term.print(cmd.help(flags))
			return nil
		}
	}
	asked := slices.ContainsFunc(args, func(arg string) bool { return arg == "help" || arg == "--help" || arg == "-h" })
	if !asked {
		return usagef("name a plan to run, as in `runplan plan.md`.\n\n%s", overview())
	}
	term.print(overview())
	return nil
}

func overview() string {
	var b strings.Builder
	b.WriteString("runplan runs an implementation plan with coding agents while nobody watches.\n\n")
	b.WriteString("Usage:\n  runplan PLAN [flags]\n  runplan COMMAND [arguments]\n\nCommands:\n")
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, cmd := range commands() {
		_, _ = fmt.Fprintf(table, "  %s\t%s\n", cmd.name, cmd.summary)
	}
	_ = table.Flush()
	b.WriteString("\n`runplan COMMAND --help` shows a command's flags. `runplan demo` shows a whole run.\n")
	return b.String()
}

func (c *command) help(flags *pflag.FlagSet) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\nUsage:\n  %s\n\nFlags:\n%s", c.summary, strings.TrimSpace("runplan "+c.name+" "+c.args), flags.FlagUsages())
	if len(c.examples) > 0 {
		fmt.Fprintf(&b, "\nExamples:\n  %s\n", strings.Join(c.examples, "\n  "))
	}
	return b.String()
}
