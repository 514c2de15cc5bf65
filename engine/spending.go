package engine

import (
	"time"

	"runplan/engine/internal/journal"
	"runplan/engine/internal/record"
	"runplan/engine/internal/step"
)

// spending is what a task's agents have used in every start of the run. Unlike
// its ladders, it does not begin again when the task starts afresh.
type spending struct {
	usd  float64
	time time.Duration
}

func (s spending) plus(ended record.Dispatched) spending {
	return spending{s.usd + ended.CostUSD, s.time + time.Duration(ended.Seconds*float64(time.Second))}
}

// book counts what a cancelled dispatch had spent towards the budgets.
func (m *machine) book(spec step.Spec, spent float64) []journal.Record {
	t := m.byID[spec.Facts.Task.ID]
	t.CostUSD += spent
	m.costUSD += spent
	sent := spec.Facts.Agent
	m.record(t, record.AgentEnded, "", record.Dispatched{
		Step: spec.Name, Agent: sent.Name, Role: sent.Role, Tier: sent.Tier, Attempt: spec.Dispatch.Attempt, Failed: true, Cancelled: true, CostUSD: spent,
	})
	return m.flush().Records
}
