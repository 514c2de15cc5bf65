package engine

import (
	"runplan/builtins"
	"runplan/engine/internal/step"
)

// proof is what a task's acceptance commands did before its change.
type proof struct {
	Tried, Passed bool
}

// owesProof reports whether a task's acceptance must be tried before its agent.
func (m *machine) owesProof(t *task) bool {
	return m.facts.Settings.TestFirstProof && len(t.Accept) > 0 && t.Attempts == 0 && !t.Proof.Tried
}

// prove runs a task's acceptance commands on the commit that it starts from.
func (m *machine) prove(t *task) {
	if !m.free(gateJobs) {
		return
	}
	spec := step.Spec{Name: t.nextStepName("proof"), Facts: m.factsOf(t), Gate: &step.Gate{Commit: t.Work}}
	spec.Facts.Step = builtins.StepGate
	for _, command := range t.Accept {
		spec.Gate.Gates = append(spec.Gate.Gates, step.GateCommand{Name: command, Run: command, Kind: builtins.GateAccept, Timeout: m.gateTimeout(command)})
	}
	m.run(t, gateJobs, spec, func(o step.Outcome) {
		if o.Failed && len(o.Gates) == 0 {
			m.fail(t, o) // they did not run, which proves nothing
			return
		}
		t.Proof = proof{Tried: true, Passed: !o.Failed}
		m.send(t, stageLease)
	})
}
