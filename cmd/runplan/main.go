// Command runplan runs an implementation plan with coding agents, unattended.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"

	"runplan/engine/fault"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A run must outlive a closed terminal or pipe. Unlike Ignore, Notify
	// leaves the signals' defaults to child processes.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE, syscall.SIGHUP)
	term := newConsole(os.Stdout, os.Stderr, os.Args[1:])
	code := term.finish(ctx, execute(ctx, term, os.Args[1:]))
	stop()
	os.Exit(code)
}

// exitCode ends a command that has already said all it has to say.
type exitCode int

func (exitCode) Error() string { return "the command's output says what is wrong" }

// errAttention ends a command whose output shows something that needs a person.
const errAttention = exitCode(fault.ExitAttention)

func execute(ctx context.Context, term *console, args []string) error {
	cmd, args, err := findCommand(args)
	if err != nil {
		return err
	}
	if cmd == nil {
		return showHelp(term, args)
	}
	flags, act := cmd.flags(term)
	switch err := flags.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		term.print(cmd.help(flags))
		return nil
	case err != nil:
		return usagef("%v. `runplan %s --help` lists the flags.", err, cmd.name)
	}
	if term.dir != "" {
		if err := os.Chdir(term.dir); err != nil {
			return usagef("-C: %v. Name the folder of a git repository.", err)
		}
	}
	return act(ctx, term, flags.Args())
}
