package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"runplan/cmd/internal/cli"
	"runplan/engine/steer"
)

var pauseCommand = &cli.Command{
	Name:     steer.Pause,
	Args:     "[RUN]",
	Summary:  "Start no more agents; those at work finish, and their work lands",
	Examples: []string{"runplan pause"},
	Setup:    func(flags *pflag.FlagSet) cli.Action { return steering(flags, &steer.Order{Verb: steer.Pause}) },
}

var resumeCommand = &cli.Command{
	Name:     steer.Resume,
	Args:     "[RUN] [flags]",
	Summary:  "End a pause or a hold, or go on with a run that was stopped",
	Examples: []string{"runplan resume", "runplan resume nightly --budget-usd 40"},
	Setup:    func(flags *pflag.FlagSet) cli.Action { return steering(flags, &steer.Order{Verb: steer.Resume}) },
}

var stopCommand = &cli.Command{
	Name:     steer.Stop,
	Args:     "[RUN]",
	Summary:  "End a run now, with its work saved and a report",
	Examples: []string{"runplan stop"},
	Setup:    func(flags *pflag.FlagSet) cli.Action { return steering(flags, &steer.Order{Verb: steer.Stop}) },
}

var skipCommand = &cli.Command{
	Name:     steer.Skip,
	Args:     "[RUN] TASK",
	Summary:  "Leave a task out, with those that need it; its work is rescued",
	Examples: []string{"runplan skip t3"},
	Setup:    func(flags *pflag.FlagSet) cli.Action { return steering(flags, &steer.Order{Verb: steer.Skip}) },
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
	Setup: func(flags *pflag.FlagSet) cli.Action {
		order := &steer.Order{Verb: steer.Retry}
		flags.StringVar(&order.Hint, "hint", "", "`TEXT` that the task's agents are told")
		flags.BoolVar(&order.FromWork, "from-work", false, "go on from its rescue branch, with your commits on it")
		flags.BoolVar(&order.AcceptTestChanges, "accept-test-changes", false, "gate and land its rescue branch as it is, with no agent")
		return steering(flags, order)
	},
}

func steering(flags *pflag.FlagSet, order *steer.Order) cli.Action {
	flags.DurationVar(&order.Wait, "wait", 30*time.Second, "wait at most `TIME` for a live run's answer")
	start := pflag.NewFlagSet("start", pflag.ContinueOnError)
	options := cli.RunFlags(start)
	if order.Verb == steer.Resume || order.Verb == steer.Retry {
		for _, name := range restartFlags {
			flags.AddFlag(start.Lookup(name))
		}
		cli.PlainFlag(flags)
	}
	return func(ctx context.Context, term *cli.Console, args []string) (err error) {
		if err := nameTarget(order, args); err != nil {
			return err
		}
		if order.Options, err = options([]string{"the run's own"}); err != nil {
			return err
		}
		order.Online = start.Changed("offline") && !order.Options.Offline
		reply, err := steer.Send(ctx, ".", *order)
		if err != nil {
			return err
		}
		if given := changedFlags(start); given != "" && reply.Live {
			reply.Warnings = append(reply.Warnings, "The run is live, and keeps the flags that it was started with. Not used: "+given+".")
		}
		return showReply(ctx, term, reply)
	}
}

// restartFlags are those of run that do not say which run it is.
var restartFlags = strings.Fields("agent gate policy jobs budget-usd offline allow-red-base allow-unverified push approve-full-access")

func changedFlags(flags *pflag.FlagSet) string {
	var names []string
	for _, name := range restartFlags {
		if flags.Changed(name) {
			names = append(names, "--"+name)
		}
	}
	return strings.Join(names, ", ")
}

func nameTarget(order *steer.Order, args []string) error {
	if order.Verb == steer.Skip || order.Verb == steer.Retry {
		if len(args) == 0 || len(args) > 2 {
			return cli.Usagef("name one task, as in `runplan %s t3` or `runplan %[1]s RUN t3`.", order.Verb)
		}
		order.Task, args = args[len(args)-1], args[:len(args)-1]
	}
	switch order.Run = strings.Join(args, ""); {
	case len(args) > 1:
		return cli.Usagef("name one run, or none for the one that is live.")
	case len(args) == 1 && order.Run == "":
		return cli.Usagef("the run's name is empty. Give one, or leave it out.")
	case order.Wait < 0:
		return cli.Usagef("--wait is %v. Give 0 or more.", order.Wait)
	}
	return nil
}

func showReply(ctx context.Context, term *cli.Console, reply *steer.Reply) error {
	for _, warning := range reply.Warnings {
		term.Note("warning: " + warning)
	}
	if reply.Start == nil {
		return attentionIf(!reply.Done, term.Show(reply, reply.Message+"\n"))
	}
	result, err := cli.Watch(ctx, term, *reply.Start)
	if err != nil {
		return err
	}
	return cli.ShowResult(term, result, false)
}
