package main

import (
	"context"

	"github.com/spf13/pflag"

	"runplan/cmd/internal/cli"
	"runplan/engine"
	"runplan/engine/fleet"
	"runplan/engine/steer"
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
		start, parsed := starter(flags), cli.RunFlags(flags)
		return func(ctx context.Context, term *cli.Console, args []string) error {
			o, err := parsed(args)
			if err != nil {
				return err
			}
			return start(ctx, term, o)
		}
	},
}

var resumeCommand = &cli.Command{
	Name:     steer.Resume,
	Args:     "[RUN] --remote REMOTE [flags]",
	Summary:  "As runplan resume, but a run that has ended goes on with the fleet",
	Examples: []string{"runplan-fleet resume --remote origin"},
	Setup:    func(flags *pflag.FlagSet) cli.Action { return cli.Steer(flags, steer.Resume, starter(flags)) },
}

var retryCommand = &cli.Command{
	Name:     steer.Retry,
	Args:     "[RUN] TASK --remote REMOTE [flags]",
	Summary:  "As runplan retry, but a run that has ended goes on with the fleet",
	Examples: []string{"runplan-fleet retry t3 --remote origin --from-work"},
	Setup:    func(flags *pflag.FlagSet) cli.Action { return cli.Steer(flags, steer.Retry, starter(flags)) },
}

// starter declares the fleet's flags, and starts runs on the fleet that they name.
func starter(flags *pflag.FlagSet) cli.Starter {
	meeting := fleetFlags(flags)
	return func(ctx context.Context, term *cli.Console, o engine.Options) error {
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
}
