package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"runplan/engine/fault"
)

// Command is one thing that a program can be asked to do.
type Command struct {
	Name     string // one word, or two as in "policy check"
	Args     string // what follows the name in its usage line
	Summary  string
	Examples []string
	// Setup declares the command's own flags, and returns what to do once
	// they are parsed.
	Setup func(*pflag.FlagSet) Action
}

// Action carries out a command, given the arguments that are not flags.
type Action func(ctx context.Context, term *Console, args []string) error

// Flags returns the command's own flags beside those that every command has.
func (c *Command) Flags() *pflag.FlagSet {
	flags, _ := c.flags(&Console{})
	return flags
}

func (c *Command) flags(term *Console) (*pflag.FlagSet, Action) {
	flags := pflag.NewFlagSet(c.Name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	act := c.Setup(flags)
	flags.StringVarP(&term.dir, "directory", "C", "", "run as if started in `DIR`")
	flags.BoolVar(&term.JSON, "json", term.JSON, "print one JSON document on stdout")
	return flags, act
}

// sharedFlags returns the flags that every command has.
func sharedFlags() *pflag.FlagSet {
	return (&Command{Setup: func(*pflag.FlagSet) Action { return nil }}).Flags()
}

// ExitCode ends a command that has already said all it has to say.
type ExitCode int

func (ExitCode) Error() string { return "the command's output says what is wrong" }

// ErrAttention ends a command whose output shows something that needs a person.
const ErrAttention = ExitCode(fault.ExitAttention)

// Usagef refuses a command line.
func Usagef(format string, args ...any) error {
	return fault.Invalid("usage", fmt.Errorf(format, args...))
}
