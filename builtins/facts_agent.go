package builtins

import "time"

// The roles that an agent can be seated in.
const (
	RoleImplementer = "implementer"
	RoleFixer       = "fixer"
	RoleMerger      = "merger"
	RoleReviewer    = "reviewer"
	RoleDiagnoser   = "diagnoser"
)

// The tiers of a seat.
const (
	TierStandard = "standard"
	TierHigh     = "high"
)

// AgentFacts describes one dispatch: who was sent, and how it ended.
type AgentFacts struct {
	Name         string `expr:"name" doc:"The agent block's name, or the wrapper's path."`
	Role         string `expr:"role" enum:"implementer,fixer,merger,reviewer,diagnoser" doc:"The seat that it is in."`
	Tier         string `expr:"tier" enum:"standard,high" doc:"The tier asked for."`
	Tries        int    `expr:"tries" doc:"How often this agent has been tried for this call, this time included."`
	HasNext      bool   `expr:"has_next" doc:"Another agent follows it in the seat's chain."`
	FailedBefore string `expr:"failed_before" ref:"class" doc:"The class of the failure on which the previous task gave this agent up, unless it has worked since."`

	Status  string        `expr:"status" doc:"What it reported: completed, error, blocked, already-done or needs-deps; empty if nothing."`
	Summary string        `expr:"summary" doc:"Its own account of what it did."`
	Verdict string        `expr:"verdict" doc:"A reviewer's approve or reject; empty if it gave none."`
	Session string        `expr:"session" doc:"The CLI's session id."`
	CostUSD float64       `expr:"cost_usd" doc:"What this dispatch cost, where the agent says."`
	ResetIn time.Duration `expr:"reset_in" doc:"How long until its usage limit lifts, where the CLI says."`
}
