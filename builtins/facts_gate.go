package builtins

// The kinds of gate.
const (
	GateCommand  = "command"
	GateAccept   = "accept"
	GateHook     = "hook"
	GateLockfile = "lockfile"
)

// The probes that a rule can ask for.
const (
	ProbeRerun = "rerun"
	ProbeTip   = "tip"
)

// GateFacts describes the gate whose result is being judged.
type GateFacts struct {
	Name      string `expr:"name" doc:"Its name; for --gate and acceptance commands, the command."`
	Command   string `expr:"command" doc:"Its shell command."`
	Kind      string `expr:"kind" enum:"command,accept,hook,lockfile" doc:"Where it comes from."`
	EverGreen bool   `expr:"ever_green" doc:"It has passed on the integration branch, the base included."`
}

// ProbeFacts is the result of a probe.
type ProbeFacts struct {
	Ran    bool   `expr:"ran" doc:"The probe was run."`
	Passed bool   `expr:"passed" doc:"The gate passed."`
	Exit   int    `expr:"exit" doc:"Its exit code."`
	Output string `expr:"output" doc:"Its output."`
}
