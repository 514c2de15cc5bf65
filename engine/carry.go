package engine

import (
	"slices"
	"strings"

	"runplan/builtins"
	"runplan/engine/internal/record"
	"runplan/engine/internal/step"
)

// A carried task is red, and waits for a later task to start from its work.
// With the tasks that it had itself taken on, it forms a bundle; a bundle is
// taken on whole, and lands with the task that turns it green.

// carry lets go of a red task for its successor to take on.
func (m *machine) carry(t *task) {
	m.send(t, stageQueue)
	m.record(t, record.TaskCarried, "", t.Why)
	m.end(t, carried)
	m.settleCarried()
}

// bundlesFor returns the last task of each bundle that t would start from. It
// is not free to start while another task has one of them, or while it needs a
// carried task that would not land with it.
func (m *machine) bundlesFor(t *task) (bundles []*task, free bool) {
	if len(m.carried) == 0 {
		return nil, true
	}
	for _, before := range t.unlandedBefore() {
		if before.status != carried {
			continue
		}
		if before.bundle().status != carried {
			return nil, false
		}
		bundles = append(bundles, before.bundle())
	}
	for _, need := range t.needs {
		if need.status == carried && !slices.Contains(bundles, need.bundle()) {
			return nil, false
		}
	}
	return inPlanOrder(bundles), true
}

func (t *task) bundle() *task {
	if t.carrier != nil {
		return t.carrier
	}
	return t
}

func (m *machine) takeOn(t *task, bundles []*task) {
	for _, last := range bundles {
		t.Carried = append(t.Carried, m.picks(last)...)
	}
	m.linkCarriers()
	m.send(t, stageStack)
}

// stack puts the carried work on the tip, for the implementer to start from.
func (m *machine) stack(t *task) {
	merge := &step.Merge{Onto: m.tip, Picks: t.Carried}
	m.run(t, agentJobs, step.Spec{Merge: merge}, func(o step.Outcome) {
		stacked := work{Carried: o.Merged.Picks, Base: o.Merged.Commit, Work: o.Merged.Commit}
		if o.Merged.Conflict != nil {
			t.Conflict = &conflict{*o.Merged.Conflict, stacked, t.work}
		}
		if m.judge(t, o) {
			t.work = stacked
			m.send(t, stageLease)
		}
	})
}

// settleStack gives the resolution of a conflict in stacked work to the carried
// task, whose commit would otherwise land with the markers.
func (t *task) settleStack() {
	if marked := t.Conflict.Marked; marked.Base == marked.Work && len(t.Carried) > 0 {
		t.Carried = slices.Clone(t.Carried)
		t.Carried[len(t.Carried)-1].Commit, t.Base = t.Work, t.Work
	}
}

// builtOn says, where a red gate may be none of a task's doing, whose it may be.
func (t *task) builtOn(f *failure) []string {
	if f.Step != builtins.StepGate || len(t.Carried) == 0 {
		return nil
	}
	var ids []string
	for _, pick := range t.Carried {
		ids = append(ids, pick.Task)
	}
	return []string{"It was built on the red work of " + strings.Join(ids, ", ") + ", and gated together with that."}
}

// linkCarriers points each carried task at the outermost task that has it.
func (m *machine) linkCarriers() {
	for _, t := range m.carried {
		t.carrier = nil
	}
	for _, t := range slices.Concat(m.carried, m.active) {
		for _, pick := range t.Carried {
			if member := m.byID[pick.Task]; member.carrier == nil || len(t.Carried) > len(member.carrier.Carried) {
				member.carrier = t
			}
		}
	}
}

// settleCarried quarantines the bundles that no task is left to take on.
func (m *machine) settleCarried() {
	m.linkCarriers()
	for _, t := range m.carried {
		if t.carrier == nil && !m.hasSuccessor(t) {
			m.dropCarried(t)
			return
		}
	}
}

// dropCarried makes a carried task active again, to be quarantined. Those that
// wait for it go back to waiting until it is.
func (m *machine) dropCarried(t *task) {
	m.carried = without(m.carried, t)
	t.status = active
	m.active = append(m.active, t)
	m.block(t)
	m.send(t, stageRescue)
}

// hasSuccessor reports whether a task that has not started comes after t, or
// after a task that t has taken on, with no landed task between.
func (m *machine) hasSuccessor(t *task) bool {
	next := slices.Clone(t.follows)
	for _, pick := range t.Carried {
		next = append(next, m.byID[pick.Task].follows...)
	}
	for seen := map[*task]bool{t: true}; len(next) > 0; next = next[1:] {
		switch after := next[0]; {
		case after.status == unstarted && after.aside == nil:
			return true
		case after.status != landed && !seen[after]:
			seen[after] = true
			next = append(next, after.follows...)
		}
	}
	return false
}
