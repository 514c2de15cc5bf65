package journal

import (
	"errors"

	"runplan/builtins"
	"runplan/engine/fault"
)

// Fault gives the error of a run's journal, or of its lock, its class and exit code.
func Fault(err error) error {
	if _, corrupt := errors.AsType[*CorruptError](err); corrupt {
		return fault.Fatal(builtins.ClassJournalCorrupt, err)
	}
	if _, active := errors.AsType[*ActiveError](err); active {
		return fault.Refused(builtins.ClassRunActive, err)
	}
	return err
}
