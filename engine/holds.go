package engine

import (
	"maps"
	"slices"
	"strings"
	"time"

	"runplan/builtins"
	"runplan/engine/internal/record"
)

// What a hold can be on, besides an agent or a task.
const (
	onQueue  = "the queue"
	onStarts = "new tasks"
)

// shortestHold keeps a zero backoff from spinning.
const shortestHold = 50 * time.Millisecond

// hold is a pause that costs no task a rung. When its time is up, one task
// tries again; the hold is lifted only once that task gets past its trouble.
type hold struct {
	stopped  record.Stopped // why, for the tasks that it leaves pending
	until    time.Time
	forever  bool
	renewals int
	trying   *task
}

func onAgent(name string) string { return "agent " + name }

func isOnAgent(on string) bool { return strings.HasPrefix(on, onAgent("")) }

func (h *hold) inForce(now time.Time) bool { return h != nil && (h.forever || now.Before(h.until)) }

// holdTarget reads a hold rung's "on", whose default depends on the step.
// An agent can be held only over a failure after which an agent is picked anew.
func holdTarget(rung builtins.Rung, f *failure) string {
	switch {
	case f.Redo == stageLease && (rung.On == "agent" || rung.On == "" && f.Step == builtins.StepDispatch):
		return onAgent(f.facts.Agent.Name)
	case rung.On == "task" && f.facts.Task.ID != "":
		return "task " + f.facts.Task.ID
	case rung.On == "starts" || rung.On == "" && f.Step == builtins.StepLease:
		return onStarts
	}
	return onQueue
}

// setHold begins or renews a hold. A length of zero follows the backoff.
func (m *machine) setHold(on string, why record.Stopped, length time.Duration, forever bool) *hold {
	if !m.stuck {
		m.stuck, m.stuckSince = true, m.now
	}
	forever = forever || m.now.Sub(m.stuckSince) > m.facts.Settings.MaxHold
	h, said := m.holds[on]
	if !said {
		h = &hold{}
		m.holds[on] = h
	}
	// Tasks that were under way when the hold began do not lengthen its backoff.
	if length == 0 && !h.inForce(m.now) {
		if backoff := m.facts.Settings.Backoff; len(backoff) > 0 {
			length = backoff[min(h.renewals, len(backoff)-1)]
		}
		h.renewals++
	}
	if until := m.now.Add(max(length, shortestHold)); until.After(h.until) {
		h.until = until
	}
	said = said && h.stopped.FailClass == why.FailClass
	h.stopped, h.forever, h.trying = why, h.forever || forever, nil
	kind, detail := record.HoldSet, record.Hold{On: on, FailClass: why.FailClass, Message: why.Message, Next: m.advise(nil, why.Next)}
	if said {
		kind = record.HoldRenewed
	}
	if !h.forever {
		detail.Until = h.until
	}
	m.record(nil, kind, "", detail)
	return h
}

// liftHoldsOf ends the holds that t was trying: it has got past them.
func (m *machine) liftHoldsOf(t *task) {
	for _, on := range m.heldTargets() {
		switch h := m.holds[on]; {
		case h.trying != t || h.forever:
		case !isOnAgent(on):
			m.lift(on)
		default:
			// Only the agent's own answer lifts its hold.
			h.trying = nil
		}
	}
}

func (m *machine) lift(on string) {
	m.record(nil, record.HoldLift, "", record.Hold{On: on, FailClass: m.holds[on].stopped.FailClass})
	delete(m.holds, on)
	m.moved = true
}

// progressed starts the time that max_hold bounds anew.
func (m *machine) progressed() { m.stuck, m.stuckSince = false, m.now }

func (m *machine) heldTargets() []string {
	if len(m.holds) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(m.holds))
}

// nextWake is the next time at which a wait or a hold ends. It leaves out a
// hold that would keep the run from progress for longer than max_hold.
func (m *machine) nextWake() time.Time {
	var wake time.Time
	consider := func(at time.Time) {
		if at.After(m.now) && (wake.IsZero() || at.Before(wake)) {
			wake = at
		}
	}
	for _, t := range m.active {
		consider(t.NotBefore)
	}
	for _, h := range m.holds {
		if !h.forever && (len(m.running) > 0 || h.until.Sub(m.stuckSince) <= m.facts.Settings.MaxHold) {
			consider(h.until)
		}
	}
	return wake
}
