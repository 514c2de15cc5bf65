package main

import (
	"context"
	"os"

	"github.com/spf13/pflag"

	"runplan/cmd/internal/cli"
	"runplan/engine/audit"
)

var triageCommand = &cli.Command{
	Name:    "triage",
	Summary: "Say from a saved log whether the code, the machine or dependencies failed",
	Examples: []string{
		"runplan triage --log test.log --exit 1",
		"go test ./... 2>&1 | runplan triage --log - --json",
	},
	Setup: func(flags *pflag.FlagSet) cli.Action {
		extra := cli.PolicyFlag(flags)
		path := flags.String("log", "", "the failed command's output, in `FILE`; - is stdin")
		exit := flags.Int("exit", 1, "its exit code `N`")
		ran := flags.String("command", "", "the command `CMD` itself, for rules that ask")
		return func(_ context.Context, term *cli.Console, args []string) error {
			if *path == "" || len(args) > 0 {
				return cli.Usagef("name the log with --log, as in `runplan triage --log test.log --exit 1`.")
			}
			if *exit == 0 {
				return cli.Usagef("a command that exits 0 has not failed; give --exit the code that it failed with.")
			}
			p, err := policyInForce(*extra)
			if err != nil {
				return err
			}
			log := os.Stdin
			if *path != "-" {
				if log, err = os.Open(*path); err != nil {
					return cli.Usagef("the log cannot be read: %v", err)
				}
				defer func() { _ = log.Close() }()
			}
			diagnosis, err := audit.Triage(p, log, *exit, *ran)
			if err != nil {
				return cli.Usagef("the log cannot be read: %v", err)
			}
			return term.Show(diagnosis, diagnosis.Text())
		}
	},
}
