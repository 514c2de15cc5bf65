package main

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"runplan/engine"
	"runplan/engine/plan"
)

var planCommand = &command{
	name:    "plan",
	args:    "PLAN",
	summary: "Check a plan and show what would run, in what order",
	examples: []string{
		"runplan plan docs/plans/auth.md",
		"runplan plan specs/001-login --batch phase --json",
	},
	setup: func(flags *pflag.FlagSet) action {
		options, policies := planFlags(flags), policyFlag(flags)
		return func(ctx context.Context, term *console, args []string) error {
			if len(args) != 1 {
				return usagef("name one plan, as in `runplan plan plan.md`.")
			}
			return showPlan(ctx, term, engine.Options{Plan: args[0], PlanOptions: *options, Policies: *policies})
		}
	},
}

func showPlan(ctx context.Context, term *console, o engine.Options) error {
	p, warnings, err := engine.CheckPlan(ctx, o)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		term.note("warning: " + warning)
	}
	return term.show(p, drawPlan(p))
}

// planFlags declares the flags that say how a plan is read.
func planFlags(flags *pflag.FlagSet) *plan.Options {
	var o plan.Options
	flags.StringVar(&o.Format, "format", "", "read the plan as `NAME`: "+strings.Join(plan.Formats(), ", "))
	flags.StringVar(&o.Tag, "tag", "", "read the list `TAG` of a Task Master file")
	flags.Func("batch", "give one agent each `phase` whole", func(unit string) error {
		if o.Batch = unit == "phase"; !o.Batch {
			return usagef(`the only unit is "phase"`)
		}
		return nil
	})
	return &o
}
