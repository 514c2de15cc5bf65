package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

var exitStatuses = [][2]string{
	{"0", "Everything landed, or the check holds."},
	{"4", "Finished, and something needs a person."},
	{"3", "Refused before any work."},
	{"2", "Bad usage, plan or policy."},
	{"1", "Not a git repository, a corrupt journal, or an internal error."},
	{"130", "Interrupted. The same command goes on from there."},
}

var places = [][2]string{
	{".runplan/*.hcl", "The repository's policy."},
	{"$XDG_CONFIG_HOME/runplan/*.hcl", "Your policy for every repository."},
	{".git/runplan/RUN/", "A run's journal and logs."},
	{"$RUNPLAN_HOME", "Worktrees. The default is runplan in the XDG state folder."},
}

// manPage writes the command table as roff.
func (p *Program) manPage() string {
	var b strings.Builder
	put := func(format string, texts ...string) {
		escaped := make([]any, len(texts))
		for i, text := range texts {
			escaped[i] = roff(text)
		}
		fmt.Fprintf(&b, format+"\n", escaped...)
	}
	const item = ".TP\n\\fB%s\\fR\n%s"

	put(".TH %s 1 \"\" \"%s\" \"User Commands\"\n.nh\n.ad l", strings.ToUpper(p.Name), p.Name+" "+Version())
	put(".SH NAME\n%s \\- %s\n.SH SYNOPSIS", p.Name, strings.TrimSuffix(strings.TrimPrefix(p.Summary, p.Name+" "), "."))
	if p.Default != nil {
		put("\\fB%s\\fR %s\n.br", p.Name, p.Default.Args)
	}
	put("\\fB%s\\fR COMMAND [arguments]\n.SH OPTIONS\nEvery command takes these.", p.Name)
	putFlag := func(flag *pflag.Flag) {
		written, usage := describeFlag(flag)
		put(item, written, usage)
	}
	shared := sharedFlags()
	shared.VisitAll(putFlag)
	for _, group := range p.groups() {
		put(".SH %s", strings.ToUpper(group.Title))
		for _, cmd := range group.Commands {
			put(".SS %s\n%s.", p.usage(cmd), cmd.Summary)
			cmd.Flags().VisitAll(func(flag *pflag.Flag) {
				if shared.Lookup(flag.Name) == nil && !flag.Hidden {
					putFlag(flag)
				}
			})
			put(".PP\n.RS 4\n.EX")
			for _, example := range cmd.Examples {
				put("%s", example)
			}
			put(".EE\n.RE")
		}
	}
	put(".SH EXIT STATUS")
	for _, status := range exitStatuses {
		put(item, status[0], status[1])
	}
	put(".SH FILES")
	for _, place := range places {
		put(item, place[0], place[1])
	}
	return b.String()
}

// roff keeps text from being read as a request, and commands fit to paste.
func roff(text string) string {
	text = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "`", `\(ga`, "~", `\(ti`, "…", "...").Replace(text)
	if strings.HasPrefix(text, ".") {
		return `\&` + text
	}
	return text
}
