package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"runplan/builtins"
	"runplan/engine/internal/record"
	"runplan/engine/internal/step"
)

// gateBook is what a run has learned about its gates, each known by its command.
type gateBook struct {
	detected  []step.GateCommand  // offered by a tree that the branch has had
	passed    map[string][]string // by tree
	everGreen map[string]bool
	took      map[string]time.Duration // on its first run
}

func newGateBook() gateBook {
	return gateBook{passed: map[string][]string{}, everGreen: map[string]bool{}, took: map[string]time.Duration{}}
}

// learn notes results, so that no gate passes twice on one tree.
func (b *gateBook) learn(tree string, results []step.GateResult) {
	for _, result := range results {
		if result.Passed {
			b.pass(tree, result.Run)
		}
		if _, known := b.took[result.Run]; !known && !result.Skipped {
			b.took[result.Run] = result.Duration
		}
	}
}

func (b *gateBook) pass(tree, command string) {
	if !slices.Contains(b.passed[tree], command) {
		b.passed[tree] = append(b.passed[tree], command)
	}
}

// onBranch notes the gates of a tree that the branch points at. A detected one
// stays from then on, whatever later trees delete.
func (b *gateBook) onBranch(gated record.Gated, results []step.GateResult) {
	for _, gate := range gated.Gates {
		b.pass(gated.Tree, gate.Run)
		b.everGreen[gate.Run] = b.everGreen[gate.Run] || gate.Kind != builtins.GateAccept
		b.keep(gate)
	}
	for _, result := range results {
		b.keep(result.GateCommand)
	}
}

func (b *gateBook) keep(gate step.GateCommand) {
	if gate.Detected && !slices.ContainsFunc(b.detected, func(known step.GateCommand) bool { return known.Run == gate.Run }) {
		b.detected = append(b.detected, gate)
	}
}

func passedGates(results []step.GateResult) []step.GateCommand {
	gates := []step.GateCommand{}
	for _, result := range results {
		if result.Passed {
			gates = append(gates, result.GateCommand)
		}
	}
	return gates
}

// gateCommands lists the gates that are in force for the run as a whole.
func (s setup) gateCommands(detected []step.GateCommand) []string {
	var commands []string
	for _, gate := range s.declared {
		commands = append(commands, gate.Run)
	}
	for _, gate := range detected {
		if s.detect && !slices.Contains(commands, gate.Run) {
			commands = append(commands, gate.Run)
		}
	}
	return commands
}

// gateSpec asks for every gate that applies to a task's merged tree, and then
// for the acceptance commands of all that would land with it.
func (m *machine) gateSpec(t *task, merged step.Merged) (step.Spec, error) {
	facts := m.factsOf(t)
	facts.Step = builtins.StepGate
	if t.chore != nil && t.chore.baseline {
		facts.Step = builtins.StepBaseline
	}
	var gates []step.GateCommand
	for _, gate := range m.declared {
		applies, err := m.gateApplies(gate, t, facts)
		if err != nil {
			return step.Spec{}, fmt.Errorf("gate %q at %s: %w", gate.Name, gate.Origin(), err)
		}
		if applies {
			gates = append(gates, step.GateCommand{Name: gate.Name, Run: gate.Run, Kind: builtins.GateCommand})
		}
	}
	if m.detect {
		gates = append(gates, m.gates.detected...)
	}
	for _, member := range m.withCarried(t) {
		for _, command := range member.Accept {
			gates = append(gates, step.GateCommand{Name: command, Run: command, Kind: builtins.GateAccept})
		}
	}
	for i := range gates {
		gates[i].Timeout = m.gateTimeout(gates[i].Run)
	}
	return step.Spec{Name: t.nextStepName("gate"), Facts: facts, Gate: &step.Gate{
		Commit: merged.Commit, Gates: gates, Detect: m.detect,
		Passed: slices.Clone(m.gates.passed[merged.Tree]), Excused: slices.Clone(t.Excused),
	}}, nil
}

// gateApplies asks a gate's condition about each task that would land.
func (m *machine) gateApplies(gate builtins.Gate, t *task, facts builtins.Facts) (bool, error) {
	for _, member := range m.withCarried(t) {
		facts.Task, facts.Change = m.taskFacts(member), member.Change
		if applies, err := gate.When.Holds(facts); applies || err != nil {
			return applies, err
		}
	}
	return false, nil
}

func (m *machine) withCarried(t *task) []*task {
	var all []*task
	for _, pick := range t.Carried {
		all = append(all, m.byID[pick.Task])
	}
	return append(all, t)
}

func (m *machine) gateTimeout(command string) time.Duration {
	return cmp.Or(m.facts.Settings.GateTimeout, max(builtins.ShortestGateTimeout, 3*m.gates.took[command]))
}

// probing is a failure whose rules want to know more before they decide.
type probing struct {
	failure *failure
	gate    *step.GateCommand // nil where there is nothing to probe
	commit  string
}

func (m *machine) gateFailed(t *task, o step.Outcome, merged step.Merged) {
	m.gotAsFarAs(t, o.Facts.Step)
	red := o.Gates[len(o.Gates)-1].GateCommand
	o.Facts.Gate.EverGreen = m.gates.everGreen[red.Run]
	m.classify(t, &probing{failure: &failure{facts: o.Facts, Log: o.Log, Tree: merged.Tree}, gate: &red, commit: merged.Commit})
}

// probe runs the failed gate once more: on the same tree, or on the tip.
func (m *machine) probe(t *task) {
	if !m.free(gateJobs) {
		return
	}
	p := t.probing
	f := p.failure
	name := f.probed[len(f.probed)-1]
	commit, answer := p.commit, &f.facts.Rerun
	if name == builtins.ProbeTip {
		commit, answer = m.tip, &f.facts.Tip
	}
	spec := step.Spec{Name: t.nextStepName(name), Facts: m.factsOf(t), Gate: &step.Gate{Commit: commit, Gates: []step.GateCommand{*p.gate}}}
	spec.Facts.Step = f.facts.Step
	m.run(t, gateJobs, spec, func(o step.Outcome) {
		if len(o.Gates) > 0 {
			*answer = builtins.ProbeFacts{Ran: true, Passed: !o.Failed, Exit: o.Facts.Exit, Output: o.Facts.Output}
		}
		m.classify(t, p)
	})
}

// excuseGate lets a red gate by. Only one that passed on a rerun counts as
// green; the policy is not offered the others where a promise depends on them.
func (m *machine) excuseGate(t *task, f *failure) {
	if !f.facts.Rerun.Passed {
		t.Excused = append(t.Excused, f.facts.Gate.Command)
		return
	}
	m.gates.pass(f.Tree, f.facts.Gate.Command)
	m.record(t, record.TaskRepaired, record.StateRepaired, record.Repaired{Task: t.id(), FailClass: f.Class, Action: builtins.ActionProceed})
}
