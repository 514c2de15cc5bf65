package engine

import (
	"cmp"
	"slices"

	"runplan/builtins"
	"runplan/engine/internal/record"
	"runplan/engine/internal/step"
)

// stopped explains a failure to a person, under its own class or the one given.
func (m *machine) stopped(t *task, f *failure, as string) record.Stopped {
	class := m.policy.Class(cmp.Or(as, f.Class))
	return record.Stopped{
		Task: t.id(), FailClass: cmp.Or(as, f.Class), Log: f.Log, RetryKey: t.RetryKey(cmp.Or(as, f.Class)),
		Message:  cmp.Or(f.facts.Failure.Message, class.Summary),
		Evidence: slices.Concat(f.facts.Failure.Evidence, f.Notes, t.builtOn(f)),
		Next:     cmp.Or(class.Next, m.policy.Class(f.Class).Next, "Read the evidence, mend the cause, and run `runplan retry RUN TASK --from-work`."),
	}
}

// stop notes why a task will not land by itself. A free failure does not
// lengthen the row of unlanded tasks.
func (m *machine) stop(t *task, why record.Stopped, free bool) {
	why.Message = t.withDenials(why.Message)
	t.Why, t.Streak = &why, t.streakBefore()
	if !free {
		t.Streak++
	}
}

func (m *machine) quarantine(t *task, why record.Stopped, free bool) {
	m.stop(t, why, free)
	m.send(t, stageRescue)
}

// abort quarantines a task for a fault that no rule is asked about.
func (m *machine) abort(t *task, message string) {
	for _, id := range m.flights(func(f *flight) bool { return f.task == t }) {
		m.cancel(id)
	}
	m.dequeue(t)
	t.probing, t.heldBy = nil, ""
	why := record.Stopped{Task: t.id(), FailClass: builtins.ClassUnknown, Message: message, Next: m.policy.Class(builtins.ClassUnknown).Next}
	m.record(t, record.Decided, "", record.Decision{
		Step: builtins.StepInternal, FailClass: why.FailClass, Message: message, Action: builtins.ActionQuarantine, Rung: -1,
		Facts: builtins.EncodeFacts(builtins.Facts{Step: builtins.StepInternal, Error: message}),
	})
	m.quarantine(t, why, false)
}

// rescue puts a stopped task's work on a branch, and only then calls it quarantined.
func (m *machine) rescue(t *task) {
	if t.chore != nil {
		m.choreFailed(t)
		return
	}
	m.keepWork(t, func() {
		why := *t.Why
		why.Next, t.retry = m.advise(t, why.Next), nil
		m.record(t, record.TaskQuarantined, record.StateQuarantined, why)
		m.end(t, quarantined)
		m.settleCarried()
	})
}

// keepWork rescues a task's work, with what an agent that was cut short had added.
func (m *machine) keepWork(t *task, then func()) {
	rescue := &step.Rescue{Commit: t.unlanded(), Branch: m.name.RescueBranch(t.ID, m.now)}
	if t.Stage != stageRescue {
		rescue.Commit = cmp.Or(rescue.Commit, t.Interrupted)
	}
	if t.isMidDispatch() && t.Conflict == nil && writesWork(t.call().Step) {
		rescue.Attempt = t.call().Step
	}
	if rescue.Commit == "" && rescue.Attempt == "" {
		then()
		return
	}
	m.run(t, unlimited, step.Spec{Rescue: rescue}, func(o step.Outcome) {
		t.Why.Work, t.Interrupted = cmp.Or(o.Rescued, rescue.Commit), cmp.Or(o.Written, t.Interrupted)
		if o.Failed {
			m.note(t, builtins.ClassUnknown, "Its work is at "+cmp.Or(rescue.Commit, m.name.Attempts()+rescue.Attempt)+", but no rescue branch could be made: "+o.Facts.Error)
		}
		then()
	})
}

// isMidDispatch reports whether an agent was sent whose work has not been handed
// back: it is still at work, or runplan itself failed at that step.
func (t *task) isMidDispatch() bool {
	lost := func(f *failure) bool { return f.Step == builtins.StepInternal && f.Redo == stageDispatch }
	return len(t.Calls) > 0 && (t.Stage == stageDispatch || slices.ContainsFunc(t.Failures, lost))
}

func (m *machine) skip(t *task, why string) {
	if t.aside != nil {
		m.endAside(t)
		return
	}
	m.stop(t, record.Stopped{Task: t.ID, Message: why}, false)
	m.record(t, record.TaskSkipped, "", t.Why)
	m.end(t, skipped)
	m.settleCarried()
}

// whenIdle is reached when no step is running and none can start now.
func (m *machine) whenIdle() {
	waiting := len(m.active)+len(m.ready) > 0 && !m.facts.Run.DryRun && !m.stopping
	switch {
	case m.out.Done:
	case waiting && (m.paused || !m.nextWake().IsZero()):
	case len(m.active) == 0 && len(m.holds) == 0 && len(m.carried) > 0 && !m.stopping:
		// Its successors wait, through their needs, for it to land.
		m.dropCarried(m.carried[0].bundle())
	case len(m.active)+len(m.carried) > 0:
		m.leaveUnfinished()
	case len(m.closing) > 0 && !m.facts.Run.DryRun:
		m.beginChore(m.closing[0])
		m.closing = m.closing[1:]
	default:
		m.finish()
	}
}

// leaveUnfinished sets aside the tasks that a hold has stopped in mid-flight.
// Their checkpoints stay, so the next start goes on with them.
func (m *machine) leaveUnfinished() {
	why := m.heldBecause()
	m.queue, m.trials, m.ready, m.opening, m.windingUp = nil, nil, nil, nil, true
	for _, t := range slices.Concat(m.active, m.carried) {
		kept := t.Why
		t.Why = &record.Stopped{Task: t.id(), FailClass: why.FailClass, Message: why.Message, Evidence: why.Evidence, Next: m.advise(nil, why.Next)}
		t.status = pending
		m.keepWork(t, func() {
			if t.chore == nil {
				m.out.Records = append(m.out.Records, record.New(m.now, record.TaskPending, t.ID, "", t.Why))
			}
			t.Why = kept
		})
	}
	m.active, m.carried, m.moved = nil, nil, true
}

// heldBecause explains the hold that keeps the most from running.
func (m *machine) heldBecause() record.Stopped {
	if m.stopping {
		return stoppedByHand()
	}
	for _, on := range slices.Concat([]string{onQueue, onStarts}, m.heldTargets()) {
		if h := m.holds[on]; h != nil {
			return h.stopped
		}
	}
	return record.Stopped{FailClass: builtins.ClassUnknown, Message: "The task was not started.", Next: "Run `runplan resume RUN`."}
}

// finish accounts for the tasks that never started.
func (m *machine) finish() {
	m.out.Done = true
	if m.facts.Run.DryRun || m.refusal != nil {
		m.out.Refusal = m.refusal
		return
	}
	for again := true; again; {
		again = false
		for _, t := range m.tasks {
			if why := m.whySkip(t); t.status == unstarted && (why != "" || t.aside != nil) {
				m.skip(t, why)
				again = true
			}
		}
	}
	m.leavePending(m.heldBecause(), func(t *task) bool { return t.status == unstarted })
	m.ready, m.moved = nil, false
}

func (m *machine) leavePending(why record.Stopped, which func(*task) bool) {
	for _, t := range m.tasks {
		if which(t) && t.aside == nil {
			detail := record.Stopped{Task: t.ID, FailClass: why.FailClass, Message: why.Message, Next: m.advise(nil, why.Next)}
			m.out.Records = append(m.out.Records, record.New(m.now, record.TaskPending, t.ID, "", detail))
		}
	}
}
