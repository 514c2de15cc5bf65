package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"runplan/builtins"
	"runplan/engine/internal/layout"
	"runplan/engine/internal/record"
	"runplan/engine/internal/step"
)

// trial is one acceptance command on one commit.
type trial struct{ commit, command string }

// auditGreen says what a green branch does not: which acceptance commands
// prove nothing or have stopped passing, and which tests are still tolerated.
func (r *runner) auditGreen(ctx context.Context, m *machine) {
	audit := r.ledger.Audit()
	if audit.Tip != m.tip || len(audit.Commands) != len(r.landedCommands(m)) {
		if audit = r.tryAcceptance(ctx, m); ctx.Err() != nil {
			return
		}
		if len(audit.Commands) > 0 {
			r.append(record.New(time.Now(), record.AcceptanceAudited, "", "", audit))
		}
	}
	for _, a := range audit.Commands {
		if a.PassedBefore {
			r.note(record.Note{Topic: "acceptance", Message: fmt.Sprintf("%s: `%s` passed before the change too, so it proves nothing.", a.Task, a.Command)})
		}
		if a.FailsAtEnd {
			r.note(record.Note{Topic: "acceptance", Message: fmt.Sprintf("%s: `%s` passed when the task landed, and no longer passes at the end of the run.", a.Task, a.Command)})
		}
	}
	for _, command := range slices.Sorted(maps.Keys(m.gates.onTip)) {
		if failing := m.gates.onTip[command].Failing; len(failing) > 0 {
			r.note(record.Note{Topic: "tolerated", Message: fmt.Sprintf("These tests of `%s` still fail, as on the base: %s.", command, strings.Join(failing, ", "))})
		}
	}
}

func (r *runner) landedCommands(m *machine) []record.Acceptance {
	var commands []record.Acceptance
	for _, result := range r.ledger.Summary().Tasks {
		if t := m.byID[result.ID]; t != nil && result.Commit != "" {
			for _, command := range t.Accept {
				commands = append(commands, record.Acceptance{Task: t.ID, Command: command, Commit: result.Commit})
			}
		}
	}
	return commands
}

// tryAcceptance runs each landed task's commands on the commit before its own,
// and on the tip. It waits until the end so as not to slow the queue.
func (r *runner) tryAcceptance(ctx context.Context, m *machine) record.Audit {
	audit := record.Audit{Tip: m.tip, Commands: r.landedCommands(m)}
	var trials []trial
	for _, a := range audit.Commands {
		before, _ := r.repo.Resolve(ctx, a.Commit+"^")
		trials = append(trials, trial{before, a.Command}, trial{m.tip, a.Command})
	}
	passed := r.runTrials(ctx, m, trials)
	for i := range audit.Commands {
		atEnd, ran := passed[trials[2*i+1]]
		audit.Commands[i].PassedBefore, audit.Commands[i].FailsAtEnd = passed[trials[2*i]], ran && !atEnd
	}
	return audit
}

// runTrials leaves out of its answer a trial that could not be run.
func (r *runner) runTrials(ctx context.Context, m *machine, trials []trial) map[trial]bool {
	passed, seen := map[trial]bool{}, map[trial]bool{}
	jobs := make(chan struct{}, max(m.facts.Settings.GateJobs, 1))
	var running sync.WaitGroup
	var mu sync.Mutex
	for i, t := range trials {
		tree, err := r.repo.Tree(ctx, t.commit)
		if seen[t] || err != nil || ctx.Err() != nil {
			continue
		}
		seen[t] = true
		spec := step.Spec{Name: layout.StepName("_acceptance", i+1, "trial"), Facts: m.facts, Gate: &step.Gate{
			Commit: t.commit, Gates: []step.GateCommand{{Name: t.command, Run: t.command, Kind: builtins.GateAccept, Timeout: m.gateTimeout(t.command)}},
		}}
		spec.Facts.Step = builtins.StepGate
		spec.Gate.Passed, _ = m.gates.passedOn(tree)
		jobs <- struct{}{}
		running.Go(func() {
			o := r.worker.Do(ctx, spec)
			<-jobs
			mu.Lock()
			defer mu.Unlock()
			if len(o.Gates) > 0 {
				passed[t] = !o.Failed
			}
		})
	}
	running.Wait()
	return passed
}
