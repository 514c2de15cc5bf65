package land

import (
	"slices"

	"runplan/builtins"
	"runplan/engine/internal/journal"
	"runplan/engine/internal/record"
	"runplan/engine/internal/step"
)

// past is what landing needs from a run's journal.
type past struct {
	start     record.Start
	green     map[string]bool    // the trees on which the gates passed
	gates     []step.GateCommand // each as it last ended on the run's branch
	delivered []record.Delivered
}

func (l *landing) readPast(records []journal.Record) {
	var ledger record.Ledger
	var earlier record.Start
	l.past.green = map[string]bool{}
	for _, r := range records {
		ledger.Add(r)
		switch r.Kind {
		case record.RunStart:
			earlier, l.past.start = l.past.start, record.Detail[record.Start](r)
		case record.RunRefused:
			if earlier.Run != "" { // the gates and policy of a refused start judged no work
				l.past.start = earlier
			}
		case record.TaskLanded, record.ChoreDone:
			l.past.add(record.Detail[record.Landed](r).Gated)
		case record.RunLanded:
			l.past.delivered = append(l.past.delivered, record.Detail[record.Delivered](r))
		}
	}
	summary := ledger.Summary()
	l.Result = Result{Run: summary.Run, Branch: summary.Branch, Landed: summary.Landed, LeftOut: []string{}, Gates: []string{}, Notes: []string{}}
	for _, task := range summary.Tasks {
		if task.Status != record.StatusLanded {
			l.LeftOut = append(l.LeftOut, task.ID)
		}
	}
}

func (p *past) add(gated record.Gated) {
	p.green[gated.Tree] = true
	for _, gate := range gated.Gates {
		at := slices.IndexFunc(p.gates, func(known step.GateCommand) bool { return known.Run == gate.Run })
		switch {
		case gate.Kind != builtins.GateCommand:
		case at < 0:
			p.gates = append(p.gates, gate)
		default:
			gate.Tally.Seen = gate.Tally.Seen || p.gates[at].Tally.Seen
			p.gates[at] = gate
		}
	}
}
