package main

import (
	"github.com/spf13/pflag"

	"runplan/cmd/internal/cli"
	"runplan/engine/steer"
)

var pauseCommand = &cli.Command{
	Name:     steer.Pause,
	Args:     "[RUN]",
	Summary:  "Start no more agents; those at work finish, and their work lands",
	Examples: []string{"runplan pause"},
	Setup:    func(flags *pflag.FlagSet) cli.Action { return cli.Steer(flags, steer.Pause, nil) },
}

var resumeCommand = &cli.Command{
	Name:     steer.Resume,
	Args:     "[RUN] [flags]",
	Summary:  "End a pause or a hold, or go on with a run that was stopped",
	Examples: []string{"runplan resume", "runplan resume nightly --budget-usd 40"},
	Setup:    func(flags *pflag.FlagSet) cli.Action { return cli.Steer(flags, steer.Resume, nil) },
}

var stopCommand = &cli.Command{
	Name:     steer.Stop,
	Args:     "[RUN]",
	Summary:  "End a run now, with its work saved and a report",
	Examples: []string{"runplan stop"},
	Setup:    func(flags *pflag.FlagSet) cli.Action { return cli.Steer(flags, steer.Stop, nil) },
}

var skipCommand = &cli.Command{
	Name:     steer.Skip,
	Args:     "[RUN] TASK",
	Summary:  "Leave a task out, with those that need it; its work is rescued",
	Examples: []string{"runplan skip t3"},
	Setup:    func(flags *pflag.FlagSet) cli.Action { return cli.Steer(flags, steer.Skip, nil) },
}

var retryCommand = &cli.Command{
	Name:    steer.Retry,
	Args:    "[RUN] TASK [flags]",
	Summary: "Give a task that did not land another go, in a live run or an ended one",
	Examples: []string{
		"runplan retry t3 --hint 'The schema is in db/schema.sql'",
		"runplan retry t3 --from-work",
		"runplan retry nightly t3 --accept-test-changes",
	},
	Setup: func(flags *pflag.FlagSet) cli.Action { return cli.Steer(flags, steer.Retry, nil) },
}
