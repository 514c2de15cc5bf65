package engine

import (
	"slices"

	"runplan/engine/internal/record"
	"runplan/engine/internal/step"
	"runplan/engine/plan"
)

// chore is work of the runner's own. It goes through the ladders, the gates
// and the queue like a task, but gets no agent, and no commit if it changes
// nothing.
type chore struct {
	subject  string   // of its commit
	packages []string // that it adds
	// edit returns the step that makes the change on a commit. Without one,
	// the chore changes only what repairs change.
	edit func(from string) step.Spec
	// baseline marks the chore that gates the tip as it was found.
	baseline bool
	// idle marks a chore that has no need of the gates if it changes nothing.
	idle bool
}

func newChore(id, title string, c chore) *task {
	return &task{Task: plan.Task{ID: id, Title: title}, chore: &c}
}

// planChores lists what the runner does before the first task and after the last.
func (m *machine) planChores() {
	m.planTicks()
	if !slices.ContainsFunc(m.tasks, func(t *task) bool { return t.status != landed }) {
		return
	}
	m.opening = append(m.opening, newChore("_base", "the base", chore{subject: "runner repair: lockfile sync", baseline: true}))
	m.opening = append(m.opening, m.depsChores()...)
}

// advanceOpening runs the opening chores one by one, and reports whether tasks
// must still wait for them.
func (m *machine) advanceOpening() bool {
	if len(m.opening) > 0 && m.opening[0].status == unstarted {
		m.beginChore(m.opening[0])
	}
	return len(m.opening) > 0 || m.refusal != nil
}

func (m *machine) beginChore(t *task) {
	t.work = work{Base: m.tip, Work: m.tip}
	if t.chore.edit != nil {
		m.activate(t, stageChore)
	} else {
		m.activate(t, stageQueue)
	}
}

func (m *machine) editForChore(t *task) {
	if !m.free(gateJobs) {
		return
	}
	spec := t.chore.edit(t.Work)
	spec.Name = t.nextStepName("edit")
	m.run(t, gateJobs, spec, func(o step.Outcome) {
		switch {
		case !m.judge(t, o):
		case t.chore.idle && o.Commit == t.Work:
			m.end(t, landed)
		default:
			t.Work = o.Commit
			m.send(t, stageQueue)
		}
	})
}

func (m *machine) choreDone(t *task, gated record.Gated) {
	m.record(t, record.ChoreDone, "", record.Landed{Gated: gated, Title: t.Title, Packages: t.chore.packages})
	m.end(t, landed)
	m.opening = without(m.opening, t)
}

// choreFailed refuses the run if no task has started. Later, it is only reported.
func (m *machine) choreFailed(t *task) {
	m.end(t, quarantined)
	if !slices.Contains(m.opening, t) {
		m.note(t, t.Why.FailClass, t.Title+" was left out. "+t.Why.Message)
		return
	}
	m.refusal = t.Why
	m.opening, m.closing, m.ready, m.active, m.carried = nil, nil, nil, nil, nil
}
