package main

import (
	"context"

	"github.com/spf13/pflag"

	"runplan/cmd/internal/cli"
)

var runCommand = &cli.Command{
	Name:    "run",
	Args:    "PLAN [flags]",
	Summary: "Run a plan, or resume its run (the word run may be left out)",
	Examples: []string{
		"runplan plan.md",
		"runplan plan.md --gate 'make check' --jobs 2 --budget-usd 20",
		"runplan plan.md --policy policies/ --agent ./my-wrapper",
	},
	Setup: func(flags *pflag.FlagSet) cli.Action {
		parsed := cli.RunFlags(flags)
		return func(ctx context.Context, term *cli.Console, args []string) error {
			options, err := parsed(args)
			if err != nil {
				return err
			}
			result, err := cli.Watch(ctx, term, options)
			if err != nil {
				return err
			}
			return cli.ShowResult(term, result, options.DryRun)
		}
	},
}
