package engine

import (
	"fmt"
	"slices"

	"runplan/builtins"
	"runplan/engine/internal/record"
	"runplan/engine/plan"
)

// schedule starts every task that may start: as soon as its own predecessors
// have ended, with no barrier between waves.
func (m *machine) schedule() {
	if m.advanceOpening() || m.facts.Run.DryRun {
		return
	}
	for i := 0; i < len(m.ready); {
		t := m.ready[i]
		if why := m.whySkip(t); why != "" || t.aside != nil {
			m.ready = slices.Delete(m.ready, i, i+1)
			m.skip(t, why)
			continue
		}
		if !m.roomToStart() {
			return
		}
		bundles, free := m.bundlesFor(t)
		if !free || m.sharesFile(t) || !t.accepted() && m.availableAgent(t, implementerCall(t)) == "" {
			i++
			continue
		}
		m.ready = slices.Delete(m.ready, i, i+1)
		m.begin(t, bundles)
	}
}

// waitingPerJob keeps agents from running far ahead of the gates: work that
// waits long to land is work on a stale tip.
const waitingPerJob = 4

func (m *machine) roomToStart() bool {
	settings := m.facts.Settings
	return !m.paused && m.free(agentJobs) && len(m.queue) < waitingPerJob*(settings.Jobs+settings.GateJobs) &&
		m.holds[onQueue] == nil && m.holds[onStarts] == nil
}

func (m *machine) whySkip(t *task) string {
	for _, need := range t.needs {
		if need.status == quarantined || need.status == skipped {
			return fmt.Sprintf("It needs %s, which did not land.", need.ID)
		}
	}
	if t.blockers == 0 && t.retry == nil && t.streakBefore() >= m.facts.Settings.MaxUnlanded {
		return fmt.Sprintf("It comes after %s in a row that did not land.", record.Count(m.facts.Settings.MaxUnlanded, "task"))
	}
	return ""
}

func (m *machine) sharesFile(t *task) bool {
	return slices.ContainsFunc(m.active, func(other *task) bool { return plan.Overlap(t.Files, other.Files) })
}

func implementerCall(t *task) *call {
	c := &call{Role: builtins.RoleImplementer, Tier: t.Tier, Prompt: builtins.RoleImplementer}
	if c.Tier == "" {
		c.Tier = builtins.TierStandard
	}
	return c
}

func (m *machine) begin(t *task, bundles []*task) {
	t.Digest, t.work = t.textDigest(), work{Base: m.tip, Work: m.tip}
	t.Calls = []call{*implementerCall(t)}
	m.activate(t, stageLease)
	if len(bundles) > 0 {
		m.takeOn(t, bundles)
	}
	if t.fromWork() {
		m.takeUpWork(t)
	}
	m.advanceTask(t)
}

func (m *machine) activate(t *task, next stage) {
	t.status = active
	m.active = append(m.active, t)
	m.send(t, next)
}

// end takes a task out of play, and readies those that waited only for it.
func (m *machine) end(t *task, how status) {
	first := t.status == unstarted || t.status == active
	t.status, m.moved = how, true
	m.progressed()
	m.active, m.carried = without(m.active, t), without(m.carried, t)
	if how == carried {
		m.carried = append(m.carried, t)
	}
	m.liftHoldsOf(t)
	if !first || how == pending {
		return
	}
	for _, next := range t.unblocks {
		if next.blockers--; next.blockers == 0 && next.status == unstarted {
			m.makeReady(next)
		}
	}
}

func (m *machine) makeReady(t *task) {
	at, _ := slices.BinarySearchFunc(m.ready, t, byUrgency)
	m.ready = slices.Insert(m.ready, at, t)
}

// block has those that waited for a task that had ended wait for it again.
func (m *machine) block(t *task) {
	for _, next := range t.unblocks {
		if next.blockers++; next.blockers == 1 {
			m.ready = without(m.ready, next)
		}
	}
}
