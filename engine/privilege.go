package engine

import (
	"context"
	"fmt"
	"slices"

	"runplan/builtins"
	"runplan/engine/internal/process"
	"runplan/engine/internal/record"
	"runplan/engine/internal/sandbox"
)

// surveyPrivileges settles what agents and gates may touch, and finds what the
// pre-flight checks need to know about that.
func (r *runner) surveyPrivileges(ctx context.Context) {
	r.facts.Sandbox = r.worker.Confine(ctx)
	r.seats.writable = sandbox.Resolve(slices.Concat(r.facts.Settings.Caches, r.facts.Settings.Writable), r.worker.Env)
	r.facts.Run.BilledKeys = r.billedKeys(func(key string) bool { return process.Getenv(r.worker.Env, key) != "" })
	for _, t := range r.plan.Tasks {
		// Plans written for other tools name their own kinds of agent.
		if _, known := askedAgent(r.policy, t.Agent); t.Agent != "" && !known && r.seats.only == "" {
			message := fmt.Sprintf("Tasks that ask for the agent %q get the seat's: no agent block has that name.", t.Agent)
			if note := (record.Note{Topic: builtins.StepPlan, Message: message}); !slices.Contains(r.warnings, note) {
				r.warnings = append(r.warnings, note)
			}
		}
	}
}

func (r *runner) billedKeys(isSet func(key string) bool) (keys []string) {
	for _, name := range distinctAgents(r.chains()) {
		block, _ := r.policy.Agent(name)
		for _, key := range block.BilledKeys {
			if isSet(key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// protection says what confines the run's agents and gates, for its report.
func protection(f builtins.Facts) string {
	switch {
	case f.Sandbox.Active && f.Settings.Sandbox == builtins.SandboxStrict:
		return "bubblewrap, with no network for gates"
	case f.Sandbox.Active:
		return "bubblewrap"
	}
	why := "settings.sandbox is off"
	if f.Sandbox.Problem != "" {
		why = f.Sandbox.Problem
	}
	if f.Run.ApproveFullAccess {
		return "none (" + why + "), and the CLIs have full access"
	}
	return "none (" + why + "); only a CLI's own permissions apply"
}
