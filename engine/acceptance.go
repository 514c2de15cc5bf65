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

// trial is a task's acceptance commands on one commit.
type trial struct {
	commit   string
	commands string // joined by NUL
}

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
		for _, doubt := range a.Doubts() {
			r.note(record.Note{Topic: record.TopicAcceptance, Message: a.Task + ": " + doubt})
		}
	}
	for _, command := range slices.Sorted(maps.Keys(m.gates.onTip)) {
		if failing := m.gates.onTip[command].Failing; len(failing) > 0 {
			r.note(record.Note{Topic: record.TopicTolerated, Message: fmt.Sprintf("These tests of `%s` still fail, as on the base: %s.", command, strings.Join(failing, ", "))})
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
		commands := strings.Join(m.byID[a.Task].Accept, "\x00")
		trials = append(trials, trial{before, commands}, trial{m.tip, commands})
	}
	passed := r.runTrials(ctx, m, trials)
	for i, a := range audit.Commands {
		atEnd, ran := passed[trials[2*i+1]][a.Command]
		audit.Commands[i].PassedBefore, audit.Commands[i].FailsAtEnd = passed[trials[2*i]][a.Command], ran && !atEnd
	}
	return audit
}

// runTrials says whether each command passed, and leaves out any that could
// not be run.
func (r *runner) runTrials(ctx context.Context, m *machine, trials []trial) map[trial]map[string]bool {
	passed := map[trial]map[string]bool{}
	jobs := make(chan struct{}, max(m.facts.Settings.GateJobs, 1))
	var running sync.WaitGroup
	for i, t := range trials {
		tree, err := r.repo.Tree(ctx, t.commit)
		if passed[t] != nil || err != nil || ctx.Err() != nil {
			continue
		}
		results, spec := map[string]bool{}, m.trialSpec(t, tree, i+1)
		passed[t] = results
		jobs <- struct{}{}
		running.Go(func() {
			defer func() { <-jobs }()
			for _, gate := range r.do(ctx, spec, nil).Gates {
				results[gate.Run] = gate.Passed
			}
		})
	}
	running.Wait()
	return passed
}

func (m *machine) trialSpec(t trial, tree string, serial int) step.Spec {
	g := &step.Gate{Commit: t.commit, KeepGoing: true}
	for command := range strings.SplitSeq(t.commands, "\x00") {
		g.Gates = append(g.Gates, step.GateCommand{Name: command, Run: command, Kind: builtins.GateAccept, Timeout: m.gateTimeout(command)})
	}
	g.Passed, _ = m.gates.passedOn(tree)
	spec := step.Spec{Name: layout.StepName("_acceptance", serial, "trial"), Facts: m.facts, Gate: g}
	spec.Facts.Step = builtins.StepGate
	return spec
}
