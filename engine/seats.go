package engine

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"runplan/builtins"
	"runplan/engine/internal/agent"
	"runplan/rules"
)

// seats says which chain of agents plays each role.
type seats struct {
	only    string // from --agent: it takes every seat
	wrapper bool   // only is an executable's path, not an agent block
	found   string // the first known CLI on PATH, for seats that the policy leaves empty
}

// findSeats resolves --agent, or looks for a CLI where the policy names none.
func findSeats(policy *rules.Policy, flag string) (seats, error) {
	if _, known := policy.Agent(flag); known {
		return seats{only: flag}, nil
	}
	if flag != "" {
		path, err := findWrapper(flag)
		if err != nil {
			return seats{}, fmt.Errorf("--agent %s is neither an agent block (%s) nor an executable file: %w", flag, agentNames(policy), err)
		}
		return seats{only: path, wrapper: true}, nil
	}
	for _, block := range policy.Agents {
		if launch, err := agent.Prepare(block, policy.Facts()); err == nil && agent.Installed(launch) {
			return seats{found: block.Name}, nil
		}
	}
	return seats{}, nil
}

func findWrapper(name string) (string, error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if _, err = exec.LookPath(path); err != nil && !strings.Contains(name, "/") {
		if onPath, missing := exec.LookPath(name); missing == nil {
			return onPath, nil
		}
	}
	return path, err
}

func agentNames(policy *rules.Policy) string {
	var names []string
	for _, block := range policy.Agents {
		names = append(names, block.Name)
	}
	return strings.Join(names, ", ")
}

// chain lists the agents for a role at a tier, the preferred one first.
func (s seats) chain(policy *rules.Policy, role, tier string) []string {
	if s.only != "" {
		return []string{s.only}
	}
	seat, declared := policy.Seat(role)
	if !declared {
		seat, declared = policy.Seat(builtins.RoleImplementer)
	}
	switch {
	case declared && tier == builtins.TierHigh && len(seat.High) > 0:
		return seat.High
	case declared:
		return seat.Standard
	case s.found != "":
		return []string{s.found}
	}
	return nil
}

func (s seats) launch(policy *rules.Policy, f builtins.Facts) (agent.Launch, error) {
	if s.wrapper {
		return agent.Wrapper(s.only), nil
	}
	block, _ := policy.Agent(f.Agent.Name)
	return agent.Prepare(block, f)
}

// lapse is the last time that a task gave an agent up.
type lapse struct {
	task  *task
	class string
}

// remaining is the part of a call's chain that it has not given up.
func (m *machine) remaining(c *call) []string {
	chain := m.seats.chain(m.policy, c.Role, c.Tier)
	return chain[max(0, min(c.Skip, len(chain)-1)):]
}

// availableAgent returns the first agent of a call's chain that is not held.
// Once a hold's time is up, one task at a time may try that agent.
func (m *machine) availableAgent(t *task, c *call) string {
	for _, name := range m.remaining(c) {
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
	chain := m.remaining(c)
	f := builtins.AgentFacts{
		Name: c.Agent, Role: c.Role, Tier: cmp.Or(c.Tier, builtins.TierStandard), Tries: c.Tries,
		HasNext: len(chain) > 0 && chain[len(chain)-1] != c.Agent,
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
	for _, name := range m.remaining(c) {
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
	return seated && t.chore == nil && !t.Reviewed
}

func (m *machine) askForReview(t *task) {
	t.Calls = append(t.Calls, call{Role: builtins.RoleReviewer, Tier: builtins.TierStandard, Prompt: builtins.RoleReviewer})
	m.send(t, stageLease)
}
