package engine

import (
	"slices"
	"testing"
	"time"

	"runplan/engine/internal/record"
	"runplan/engine/plan"
)

func TestPanicInTheMachineCostsOneTask(t *testing.T) {
	tasks := []plan.Task{{ID: "t1"}, {ID: "t2"}}
	w := newWorld(map[string]*fate{"t1": {}, "t2": {}})
	now := time.Unix(1e9, 0)
	m := newMachine(simulatedSetup(shippedPolicy(t), tasks, 2, 2), w.branch, now)
	m.reconcile(readHistory(nil), w.reality())

	var ledger record.Ledger
	ledger.Add(record.New(now, record.RunStart, "", "", record.Start{Tasks: []record.Task{{ID: "t1"}, {ID: "t2"}}}))
	out := m.tick(now)
	for running := out.Start; !out.Done; running = append(running[1:], out.Start...) {
		spec := running[0]
		if spec.Change != nil && spec.Facts.Task.ID == "t1" {
			m.byID["t1"].Edit = nil // which the handling of this step relies on
		}
		out = m.stepEnded(now, spec.ID, w.do(spec))
		for _, r := range out.Records {
			ledger.Add(r)
		}
	}

	got := ledger.Summary()
	if !slices.Equal(got.Landed, []string{"t2"}) || len(got.Quarantined) != 1 || got.Quarantined[0].FailClass != "unknown" || got.Quarantined[0].Work == "" {
		t.Errorf("got %+v", got)
	}
}
