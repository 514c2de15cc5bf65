package main

import (
	"context"

	"github.com/spf13/pflag"

	"runplan/cmd/internal/cli"
	"runplan/engine/fleet"
)

var runCommand = &cli.Command{
	Name:    "run",
	Args:    "PLAN --remote REMOTE [flags]",
	Summary: "Run a plan, or resume its run, with the agents and gates on workers",
	Examples: []string{
		"runplan-fleet run plan.md --remote origin --jobs 30",
		"runplan-fleet run plan.md --remote origin --address temporal.internal:7233 --agent claude",
	},
	Setup: func(flags *pflag.FlagSet) cli.Action {
		meeting, running := fleetFlags(flags), cli.RunFlags(flags)
		return func(ctx context.Context, term *cli.Console, args []string) error {
			o, err := running(args)
			if err != nil {
				return err
			}
			where, err := meeting()
			if err != nil {
				return err
			}
			joined, leave, err := fleet.Join(where)
			if err != nil {
				return err
			}
			defer leave()
			o.Fleet = joined
			result, err := cli.Watch(ctx, term, o)
			if err != nil {
				return err
			}
			return cli.ShowResult(term, result, o.DryRun)
		}
	},
}
