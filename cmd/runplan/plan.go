package main

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"runplan/engine"
	"runplan/engine/draft"
	"runplan/engine/plan"
)

var planCommand = &command{
	name:    "plan",
	args:    "PLAN [flags]",
	summary: "Check a plan and show what would run, or draft a new one",
	examples: []string{
		"runplan plan docs/plans/auth.md",
		"runplan plan specs/001-login --batch phase --json",
		"runplan plan --new 'add rate limits to the API' limits.md",
	},
	setup: func(flags *pflag.FlagSet) action {
		var o engine.Options
		reading, policies := planFlags(flags), policyFlag(flags)
		goal := flags.String("new", "", "have an agent draft a plan for `GOAL`, and save it as PLAN (default: named for the goal)")
		flags.StringVar(&o.Agent, "agent", "", "with --new: an agent block's `NAME`, or a wrapper's path")
		return func(ctx context.Context, term *console, args []string) error {
			drafting := flags.Changed("new")
			if drafting && len(args) == 0 {
				args = []string{draft.Path(*goal)}
			}
			if len(args) != 1 {
				return usagef("name one plan, as in `runplan plan plan.md`.")
			}
			o.Plan, o.PlanOptions, o.Policies = args[0], *reading, *policies
			if drafting {
				return draftPlan(ctx, term, *goal, withProgress(o, term))
			}
			return showPlan(ctx, term, o)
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

func draftPlan(ctx context.Context, term *console, goal string, o engine.Options) error {
	if strings.TrimSpace(goal) == "" {
		return usagef("--new is empty. Say what the plan is for.")
	}
	o.Progress("plan: asking an agent for a draft")
	if err := draft.Write(ctx, goal, o); err != nil {
		return err
	}
	defer term.note("Wrote " + o.Plan + ". Read it, then start it with `runplan " + o.Plan + "`.")
	return showPlan(ctx, term, o)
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
