package main

import (
	"context"
	"os"

	"github.com/spf13/pflag"

	"runplan/engine/audit"
)

var triageCommand = &command{
	name:    "triage",
	summary: "Say from a saved log whether the code, the machine or dependencies failed",
	examples: []string{
		"runplan triage --log test.log --exit 1",
		"go test ./... 2>&1 | runplan triage --log - --json",
	},
	setup: func(flags *pflag.FlagSet) action {
		extra := policyFlag(flags)
		path := flags.String("log", "", "the failed command's output, in `FILE`; - is stdin")
		exit := flags.Int("exit", 1, "its exit code `N`")
		ran := flags.String("command", "", "the command `CMD` itself, for rules that ask")
		return func(_ context.Context, term *console, args []string) error {
			if *path == "" || len(args) > 0 {
				return usagef("name the log with --log, as in `runplan triage --log test.log --exit 1`.")
			}
			if *exit == 0 {
				return usagef("a command that exits 0 has not failed; give --exit the code that it failed with.")
			}
			p, err := policyInForce(*extra)
			if err != nil {
				return err
			}
			log := os.Stdin
			if *path != "-" {
				if log, err = os.Open(*path); err != nil {
					return usagef("the log cannot be read: %v", err)
				}
				defer func() { _ = log.Close() }()
			}
			diagnosis, err := audit.Triage(p, log, *exit, *ran)
			if err != nil {
				return usagef("the log cannot be read: %v", err)
			}
			return term.show(diagnosis, diagnosis.Text())
		}
	},
}
