package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"
)

// showHelp answers a command line that names nothing to do.
func (p *Program) showHelp(term *Console, args []string) error {
	if len(args) > 1 && args[0] == "help" {
		if cmd, _, err := p.find(append(args[1:], "--help")); err != nil {
			return err
		} else if cmd != nil {
			term.Print(p.help(cmd))
			return nil
		}
	}
	asked := slices.ContainsFunc(args, func(arg string) bool { return arg == "help" || arg == "--help" || arg == "-h" })
	if asked {
		term.Print(p.overview())
		return nil
	}
	flags := p.leadingFlags()
	flags.Bool("version", false, "")
	flags.Bool("help", false, "")
	switch err := flags.Parse(args); {
	case err != nil:
		return Usagef("%v. %s`%s --help` lists the commands.", err, flagMeant(flags, err), p.Name)
	case p.Default == nil:
		return Usagef("name a command.\n\n%s", p.overview())
	}
	return Usagef("name a plan to run, as in `%s plan.md`.\n\n%s", p.Name, p.overview())
}

func (p *Program) overview() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\nUsage:\n", p.Summary)
	if p.Default != nil {
		fmt.Fprintf(&b, "  %s %s\n", p.Name, p.Default.Args)
	}
	fmt.Fprintf(&b, "  %s COMMAND [arguments]\n", p.Name)
	width := 0
	for _, cmd := range p.Commands() {
		width = max(width, len(cmd.Name))
	}
	for _, group := range p.groups() {
		fmt.Fprintf(&b, "\n%s:\n", group.Title)
		for _, cmd := range group.Commands {
			fmt.Fprintf(&b, "  %-*s  %s\n", width, cmd.Name, cmd.Summary)
		}
	}
	fmt.Fprintf(&b, "\n`%s COMMAND --help` shows a command's flags and examples.\n", p.Name)
	return b.String()
}

func (p *Program) help(c *Command) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\nUsage:\n  %s\n\nFlags:\n%s", c.Summary, p.usage(c), flagTable(c.Flags()))
	if len(c.Examples) > 0 {
		fmt.Fprintf(&b, "\nExamples:\n  %s\n", strings.Join(c.Examples, "\n  "))
	}
	return b.String()
}

func flagTable(flags *pflag.FlagSet) string {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	flags.VisitAll(func(flag *pflag.Flag) {
		if written, usage := describeFlag(flag); !flag.Hidden {
			_, _ = fmt.Fprintf(table, "  %s\t%s\n", written, usage)
		}
	})
	_ = table.Flush()
	return b.String()
}

// describeFlag gives a flag as it is written, such as "-C, --directory DIR", and what it does.
func describeFlag(flag *pflag.Flag) (written, usage string) {
	value, usage := pflag.UnquoteUsage(flag)
	if written = "--" + flag.Name; flag.NoOptDefVal == "" {
		written += " " + value
	}
	if flag.Shorthand != "" {
		written = "-" + flag.Shorthand + ", " + written
	}
	if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, flag.DefValue) {
		usage += " (default: " + flag.DefValue + ")"
	}
	return written, usage
}

func (p *Program) usage(c *Command) string {
	return strings.TrimSpace(p.Name + " " + c.Name + " " + c.Args)
}
