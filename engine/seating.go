package engine

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"runplan/builtins"
	"runplan/engine/internal/record"
)

// lapse is the last time that a task gave an agent up.
type lapse struct {
	task  *task
	class string
}

// remaining is the part of a call's chain that it has not given up.
func (m *machine) remaining(t *task, c *call) []string {
	chain := m.seats.chainFor(m.policy, c.Role, c.Tier, t.Agent)
	return chain[max(0, min(c.Skip, len(chain)-1)):]
}

// availableAgent returns the first agent of a call's chain that is not held.
// Once a hold's time is up, one task at a time may try that agent.
func (m *machine) availableAgent(t *task, c *call) string {
	for _, name := range m.remaining(t, c) {
		if h := m.holds[onAgent(name)]; h == nil || !h.inForce(m.now) && (h.trying == nil || h.trying == t) {
			return name
		}
	}
	return ""
}

func (m *machine) seat(t *task, c *call, name string) {
	if c.Agent != name {
		c.Agent, c.Tries = name, 0
	}
	if h := m.holds[onAgent(name)]; h != nil {
		h.trying = t
	}
}

func (m *machine) agentFacts(t *task, c *call) builtins.AgentFacts {
	chain := m.remaining(t, c)
	f := builtins.AgentFacts{
		Name: c.Agent, Role: c.Role, Tier: cmp.Or(c.Tier, builtins.TierStandard), Tries: c.Tries,
		HasNext: len(chain) > 0 && chain[len(chain)-1] != c.Agent,
	}
	f.Continues = c.From != "" && t.Work != c.From
	// The first fixer is better off knowing what the implementer knew.
	if editor := t.Editor; c.Role == builtins.RoleFixer && editor.Role == builtins.RoleImplementer && editor.Name == c.Agent {
		f.Resume, f.CostUSD, f.InputTokens, f.OutputTokens = editor.Session, editor.CostUSD, editor.InputTokens, editor.OutputTokens
	}
	if last := m.gaveUp[c.Agent]; last != nil && last.task != t {
		f.FailedBefore = last.class
	}
	return f
}

// giveUpAgent moves a task's call on to the agents after the one that failed.
func (m *machine) giveUpAgent(t *task, f *failure) {
	c := t.call()
	m.gaveUp[c.Agent] = &lapse{t, f.Class}
	for _, name := range m.remaining(t, c) {
		if c.Skip++; name == c.Agent {
			break
		}
	}
}

// agentWorks clears an agent's record: it has answered.
func (m *machine) agentWorks(name string) {
	delete(m.gaveUp, name)
	if h := m.holds[onAgent(name)]; h != nil && !h.inForce(m.now) {
		m.lift(onAgent(name))
	}
}

// wantsReview reports whether a task's green work must be reviewed before it lands.
func (m *machine) wantsReview(t *task) bool {
	_, seated := m.policy.Seat(builtins.RoleReviewer)
	return seated && t.chore == nil && !t.Reviewed && !t.accepted()
}

func (m *machine) askForReview(t *task) {
	t.Calls = append(t.Calls, call{Role: builtins.RoleReviewer, Tier: builtins.TierStandard, Prompt: builtins.RoleReviewer})
	m.send(t, stageLease)
}

// withDenials adds what the task's agent was not allowed to do, which may be
// the real cause of any failure.
func (t *task) withDenials(message string) string {
	if len(t.Editor.Denied) == 0 {
		return message
	}
	return fmt.Sprintf("%s %s was denied %s; settings.allowed_commands says what it may run without bubblewrap.",
		message, t.Editor.Name, strings.Join(t.Editor.Denied, ", "))
}

// countdowns says how long each held agent has left: every five minutes, and
// every minute near the end.
func (m *machine) countdowns(now time.Time) []string {
	var lines []string
	for _, on := range m.heldTargets() {
		h := m.holds[on]
		if minutes := int(h.until.Sub(now).Round(time.Minute).Minutes()); !h.forever && minutes > 0 && (minutes < 5 || minutes%5 == 0) {
			lines = append(lines, fmt.Sprintf("run: %s to go until %s is tried again (%s)", record.Count(minutes, "minute"), on, h.stopped.FailClass))
		}
	}
	return lines
}
