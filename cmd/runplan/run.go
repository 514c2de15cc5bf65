package main

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"runplan/engine"
	"runplan/engine/fault"
	"runplan/engine/report"
)

var runCommand = &command{
	name:    "run",
	args:    "PLAN [flags]",
	summary: "Run a plan, or resume its run (the word run may be left out)",
	examples: []string{
		"runplan plan.md",
		"runplan plan.md --gate 'make check' --jobs 2 --budget-usd 20",
		"runplan plan.md --policy policies/ --agent ./my-wrapper",
	},
	setup: func(flags *pflag.FlagSet) action {
		var o engine.Options
		policies := policyFlag(flags)
		flags.StringVar(&o.Agent, "agent", "", "an agent block's `NAME`, or a wrapper's path, for every seat")
		flags.StringArrayVar(&o.Gates, "gate", nil, "a shell `COMMAND` that replaces the policy's gates (repeats)")
		flags.IntVar(&o.Jobs, "jobs", 0, "run `N` agents at once (default: settings.jobs)")
		flags.StringVar(&o.Name, "name", "", "call the run `RUN` (default: from the plan)")
		flags.StringVar(&o.Base, "base", "", "start from `REF` (default: HEAD)")
		flags.StringVar(&o.Only, "only", "", "run only `TASK`, and what it needs")
		reading := planFlags(flags)
		flags.BoolVar(&o.DryRun, "dry-run", false, "rehearse with no agent: pre-flight, the base's gates, the schedule")
		flags.BoolVar(&o.Offline, "offline", false, "forbid repairs that go online")
		flags.BoolVar(&o.AllowRedBase, "allow-red-base", false, "start though a gate is red; tasks must still turn it green")
		flags.BoolVar(&o.AllowUnverified, "allow-unverified", false, "land work though there is no gate")
		flags.Float64Var(&o.BudgetUSD, "budget-usd", 0, "start nothing more once agents have cost `N` dollars")
		flags.BoolVar(&o.Push, "push", false, "push the integration branch at the end, without force")
		flags.BoolVar(&o.ApproveFullAccess, "approve-full-access", false, "let agent CLIs run in their full-access mode")
		return func(ctx context.Context, term *console, args []string) error {
			if err := checkRunUsage(flags, o, args); err != nil {
				return err
			}
			o.Plan, o.PlanOptions, o.Policies = args[0], *reading, *policies
			result, err := engine.Run(ctx, withProgress(o, term))
			if err != nil {
				return err
			}
			return showResult(term, result, o.DryRun)
		}
	},
}

func checkRunUsage(flags *pflag.FlagSet, o engine.Options, args []string) error {
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	switch {
	case len(args) != 1:
		return usagef("name one plan to run, as in `runplan plan.md`; there are %d here.", len(args))
	case flags.Changed("jobs") && o.Jobs < 1:
		return usagef("--jobs is %d. Give 1 or more.", o.Jobs)
	case flags.Changed("budget-usd") && (o.BudgetUSD <= 0 || math.IsNaN(o.BudgetUSD) || math.IsInf(o.BudgetUSD, 0)):
		return usagef("--budget-usd is %v. Give an amount above 0, or leave it out for no cap.", o.BudgetUSD)
	case slices.ContainsFunc(o.Gates, blank):
		return usagef("--gate is empty, and would pass anything. Give a command, or use --allow-unverified.")
	}
	for _, name := range []string{"agent", "name", "base", "only"} {
		if flags.Changed(name) && blank(flags.Lookup(name).Value.String()) {
			return usagef("--%s is empty. Give a value, or leave it out.", name)
		}
	}
	return nil
}

func withProgress(o engine.Options, term *console) engine.Options {
	o.Progress = func(line string) { term.note(time.Now().Format(time.TimeOnly) + " " + line) }
	return o
}

func showResult(term *console, result *engine.Result, dryRun bool) error {
	switch err := term.show(result, report.Text(result)); {
	case err != nil:
		return err
	case result.Interrupted:
		return exitCode(fault.ExitInterrupted)
	case result.NeedsPerson() && !dryRun:
		return errAttention
	}
	return nil
}
