package main

import (
	"context"

	"github.com/spf13/pflag"

	"runplan/engine/audit"
)

var guardCommand = &command{
	name:    "guard",
	summary: "Find tests and gates that the working tree has weakened",
	examples: []string{
		"runplan guard",
		"runplan guard --base origin/main --allow legacy/ --json",
	},
	setup: func(flags *pflag.FlagSet) action {
		extra := policyFlag(flags)
		var o audit.GuardOptions
		flags.StringVar(&o.Base, "base", "HEAD", "compare with where HEAD parted from `REF`")
		flags.StringArrayVar(&o.Gates, "gate", nil, "guard the scripts that `CMD` runs, too (repeats)")
		flags.StringArrayVar(&o.Allow, "allow", nil, "let the file, folder or glob `PATH` change (repeats)")
		return func(ctx context.Context, term *console, args []string) error {
			if len(args) > 0 {
				return usagef("guard takes no argument; name a commit with --base.")
			}
			p, err := policyInForce(*extra)
			if err != nil {
				return err
			}
			inspection, err := audit.Guard(ctx, p, ".", o)
			if err != nil {
				return err
			}
			return attentionIf(len(inspection.Findings) > 0, term.show(inspection, inspection.Text()))
		}
	},
}
