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

// Audit returns the latest.
func (l *Ledger) Audit() Audit { return l.audit }
