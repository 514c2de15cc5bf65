package cli

import (
	"context"

	"github.com/spf13/pflag"
)

// groups adds, to a program's own commands, those with which it describes itself.
func (p *Program) groups() []Group {
	return append(p.Groups[:len(p.Groups):len(p.Groups)], Group{Title: "About", Commands: []*Command{
		{
			Name: "version", Summary: "Print the version, as --version does",
			Examples: []string{p.Name + " version --json"},
			Setup:    noArguments(p.showVersion),
		},
		{
			Name: "man", Summary: "Print the man page",
			Examples: []string{p.Name + " man >" + p.Name + ".1"},
			Setup: noArguments(func(term *Console) error {
				page := p.manPage()
				return term.Show(map[string]string{"page": page}, page)
			}),
		},
		{
			Name: "completion", Args: "bash|zsh|fish", Summary: "Print a shell's completion script",
			Examples: []string{p.Name + " completion fish >~/.config/fish/completions/" + p.Name + ".fish"},
			Setup:    func(*pflag.FlagSet) Action { return p.showCompletion },
		},
	}})
}

func noArguments(act func(*Console) error) func(*pflag.FlagSet) Action {
	return func(flags *pflag.FlagSet) Action {
		return func(_ context.Context, term *Console, args []string) error {
			if len(args) > 0 {
				return Usagef("%s takes no argument, and was given %q.", flags.Name(), args[0])
			}
			return act(term)
		}
	}
}
