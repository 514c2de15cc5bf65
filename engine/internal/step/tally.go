package step

import (
	"time"

	"runplan/builtins/testlog"
)

// Tally is what one run of a gate said of its tests.
type Tally struct {
	Exit int `json:"exit,omitempty"`
	// Failing names the tests that failed. It is set only if nothing else did.
	Failing []string `json:"failing,omitempty"`
	// Empty says that the runner found no test, and that nothing else failed.
	Empty bool          `json:"empty,omitempty"`
	Seen  bool          `json:"seen,omitempty"` // some test ran, or on the branch, ever has
	Ran   int           `json:"ran,omitempty"`  // 0 if the runner does not count
	Took  time.Duration `json:"took,omitempty"`
}

// Admits reports whether a run of a gate counts as green on a branch whose tip
// has this tally. These are the only excuses: tests that fail on the tip too,
// and finding no test before there has ever been one.
func (tip Tally) Admits(run Tally) bool {
	if run.Exit == 0 || run.Empty && !tip.Seen {
		return true
	}
	return len(run.Failing) > 0 && run.Exit <= tip.Exit && len(testlog.Unexcused(run.Failing, tip.Failing)) == 0
}

// Lost returns how many fewer tests a run had than the tip.
func (tip Tally) Lost(run Tally) int {
	if run.Empty && tip.Seen {
		return max(tip.Ran, 1)
	}
	return max(tip.Ran-run.Ran, 0)
}
