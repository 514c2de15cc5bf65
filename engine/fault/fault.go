// Package fault is the error that ends a command: a failure class, a message
// for a person, and the exit code that scripts rely on.
package fault

import (
	"errors"

	"runplan/builtins/capability"
)

// The exit codes of every command.
const (
	ExitOK          = 0
	ExitFatal       = 1
	ExitInvalid     = 2
	ExitRefused     = 3
	ExitAttention   = 4
	ExitInterrupted = 130
)

// Error says why a command could not do its work.
type Error struct {
	Class string
	Exit  int
	Err   error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Fatal reports a repository or journal that cannot be used.
func Fatal(class string, err error) error { return &Error{class, ExitFatal, err} }

// Invalid reports bad usage, a bad plan or a bad policy.
func Invalid(class string, err error) error { return &Error{class, ExitInvalid, err} }

// Refused reports a run that was turned down before any work.
func Refused(class string, err error) error { return &Error{class, ExitRefused, err} }

// From returns the Error in err's chain. Any other error is an internal one.
func From(err error) *Error {
	// Whoever met it took it for a policy that does not load.
	if mismatch, ok := errors.AsType[*capability.MismatchError](err); ok {
		return &Error{capability.Mismatch, ExitRefused, mismatch}
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return &Error{known.Class, known.Exit, err}
	}
	return &Error{"unknown", ExitFatal, err}
}
