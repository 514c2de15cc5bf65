package engine

import (
	"slices"

	"runplan/builtins"
	"runplan/engine/internal/record"
	"runplan/engine/internal/step"
)

// The task pipeline:
//
//	lease -> dispatch -> change -> queue (merge -> gate -> review -> land)
//
// Every step is judged by the policy. One that fails goes to ladder.go, whose
// action sends the task to the stage that comes next.

func (m *machine) advanceTasks() {
	if len(m.opening) > 0 {
		m.advanceTask(m.opening[0]) // resumed tasks wait for it too
		return
	}
	for _, t := range slices.Clone(m.active) {
		m.advanceTask(t)
	}
}

// advanceTask starts a task's next step, if nothing stands in its way.
func (m *machine) advanceTask(t *task) {
	if t.status != active || t.inFlight || t.withdrawn || m.now.Before(t.NotBefore) || m.holds[t.heldBy].inForce(m.now) || t.rival.isContesting() {
		return
	}
	t.heldBy, t.rival = "", nil
	m.guard(t, func() {
		switch {
		case t.probing != nil:
			m.probe(t)
		case t.Stage == stageStack:
			m.stack(t)
		case t.Stage == stageLease:
			m.lease(t)
		case t.Stage == stageDispatch:
			m.dispatch(t)
		case t.Stage == stageRepair:
			m.repair(t)
		case t.Stage == stageChore:
			m.editForChore(t)
		case t.Stage == stageChange:
			m.change(t)
		case t.Stage == stageQueue:
			m.enqueue(t)
		case t.Stage == stageRescue:
			m.rescue(t)
		default:
			panic("no such stage: " + t.Stage)
		}
	})
}

// send says what a task does next.
func (m *machine) send(t *task, next stage) {
	t.Stage, t.inFlight, m.moved = next, false, true
}

// run starts a task's step if its pool has room. If not, the task asks again.
func (m *machine) run(t *task, p pool, spec step.Spec, then func(step.Outcome)) {
	if p != unlimited && !m.free(p) {
		return
	}
	if spec.Facts.Run.Name == "" {
		spec.Facts = m.factsOf(t)
	}
	t.inFlight = true
	m.start(t, p, spec, func(o step.Outcome) {
		t.inFlight = false
		then(o)
	})
}

// change looks at what the last edit did, for the checks to judge.
func (m *machine) change(t *task) {
	spec := step.Spec{Facts: m.factsOf(t), Change: &step.Change{Base: t.Base, From: t.Edit.From, Work: t.Work}}
	spec.Facts.Change = builtins.ChangeFacts{By: t.Edit.By}
	if t.Edit.Call != nil {
		spec.Facts.Failure = t.failureFacts(t.Edit.Call.SentBy)
	}
	for _, pick := range t.Carried {
		member := m.byID[pick.Task]
		spec.Change.Also = slices.Concat(spec.Change.Also, member.Files, member.Change.Files)
	}
	if t.Conflict != nil {
		spec.Change.Conflict, spec.Change.Own = &t.Conflict.Conflict, step.Pick{Base: t.Conflict.Own.Base, Commit: t.Conflict.Own.Work}
	}
	m.run(t, unlimited, spec, func(o step.Outcome) {
		if !o.Failed {
			t.Change = o.Facts.Change
		}
		if m.judge(t, o) {
			t.acceptFindings(o.Facts)
			m.editAccepted(t)
		}
	})
}

// edited notes that a task's work has been handed back, changed or not.
func (m *machine) edited(t *task, e edit) {
	e.Before = t.Change
	t.Edit, t.Excused = &e, nil
	m.send(t, stageChange)
}

// editAccepted moves on from an edit that the checks have no more to say about.
func (m *machine) editAccepted(t *task) {
	unchanged := t.Work == t.Edit.Undo.Work
	if c := t.Edit.Call; unchanged && c != nil && t.failure(c.SentBy) != nil {
		// The same tree would only fail the same way.
		m.rungFailed(t, c.SentBy, "The "+c.who()+" left no change that could be kept.")
		return
	}
	if t.Conflict != nil && !unchanged {
		t.settleStack()
		t.Conflict = nil
		t.Solved++
	}
	if !unchanged {
		t.Reviewed = false
	}
	if len(t.Calls) > 0 {
		m.send(t, stageLease)
	} else {
		m.send(t, stageQueue)
	}
}

// repair runs the repair that a rung asked for.
func (m *machine) repair(t *task) {
	if !m.free(gateJobs) {
		return
	}
	var f *failure
	for _, open := range t.Failures {
		if open.Due {
			f = open
		}
	}
	from := t.startingPoint()
	spec := step.Spec{Name: t.nextStepName("repair"), Facts: m.rungFacts(t, f), Repair: &step.Repair{Base: from.Base, From: from.Work, Use: f.Use}}
	m.run(t, gateJobs, spec, func(o step.Outcome) {
		if o.Facts.Error != "" {
			m.fail(t, o)
			return
		}
		switch f.Due = false; {
		case o.Failed:
			m.rungFailed(t, f.Class, repairNote(f.Use, o))
		case o.Commit == from.Work && t.Conflict == nil:
			m.send(t, f.Redo)
		default:
			undo := t.work
			t.work, t.Work = from, o.Commit
			m.edited(t, edit{By: "repair", From: from.Work, Undo: undo})
		}
	})
}

// startingPoint is the work that a rung edits: in a conflict, the marked one.
func (t *task) startingPoint() work {
	if t.Conflict != nil && t.Work == t.Conflict.Own.Work {
		return t.Conflict.Marked
	}
	return t.work
}

// stepPassed closes the failures of a step that has now gone well.
func (m *machine) stepPassed(t *task, name string) {
	t.Failures = slices.DeleteFunc(t.Failures, func(f *failure) bool {
		if f.Step != name || t.isAnswering(f) {
			return false
		}
		if f.Action != "" {
			m.record(t, record.TaskRepaired, record.StateRepaired, record.Repaired{Task: t.id(), FailClass: f.Class, Action: f.Action, Use: f.Use})
		}
		if f.Held {
			m.liftHoldsOf(t)
		}
		return true
	})
}

// isAnswering reports whether a rung for f is still under way.
func (t *task) isAnswering(f *failure) bool {
	if t.Stage == stageChange && t.Edit.Call != nil && t.Edit.Call.SentBy == f.Class && t.Work == t.Edit.Undo.Work {
		return true
	}
	return slices.ContainsFunc(t.Calls, func(c call) bool { return c.SentBy == f.Class })
}
