package record

// AcceptanceAudited is the kind of record whose detail is an Audit.
const AcceptanceAudited = "acceptance.audited"

// Audit is what the landed tasks' acceptance commands were worth, when the
// branch was at Tip.
type Audit struct {
	Tip      string       `json:"tip"`
	Commands []Acceptance `json:"commands"`
}

// Acceptance is a command that passed when its task landed, as Commit.
type Acceptance struct {
	Task         string `json:"task"`
	Command      string `json:"command"`
	Commit       string `json:"commit"`
	PassedBefore bool   `json:"passedBefore"` // and so proves nothing
	FailsAtEnd   bool   `json:"failsAtEnd"`
}

// Doubts says why the command is not the proof that it seems.
func (a Acceptance) Doubts() (doubts []string) {
	if a.PassedBefore {
		doubts = append(doubts, "`"+a.Command+"` passed before the change too, so it proves nothing.")
	}
	if a.FailsAtEnd {
		doubts = append(doubts, "`"+a.Command+"` passed when the task landed, and no longer passes at the end of the run.")
	}
	return doubts
}

// Audit returns the latest.
func (l *Ledger) Audit() Audit { return l.audit }
