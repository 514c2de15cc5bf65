package engine

import (
	"cmp"
	"fmt"
	"slices"

	"runplan/builtins"
	"runplan/engine/internal/record"
)

// acceptFindings keeps what the guard found in an edit that the checks let by.
func (t *task) acceptFindings(f builtins.Facts) {
	if t.Edit.From == t.Base {
		t.Guard = builtins.GuardFacts{} // the edit is the whole of its work
	}
	t.Guard.FewerTests = t.Guard.FewerTests || f.Guard.FewerTests
	for _, finding := range f.Guard.Findings {
		if !slices.Contains(t.Guard.Findings, finding) {
			t.Guard.Findings = append(t.Guard.Findings, finding)
		}
	}
}

// reweigh judges an entry's green gates again, now that it is next to land:
// the entries ahead of it may have mended a tolerated test, or added tests.
func (m *machine) reweigh(e *entry) {
	o := cmp.Or(e.gated, e.failure)
	if e.stepID != 0 || o == nil || o.Failed || e.merged == nil || e.onto != m.tip || e.task.chore != nil {
		return
	}
	admitted, lost := m.gates.weigh(o.Gates)
	if !admitted {
		e.gated, e.failure, m.moved = nil, nil, true
		return
	}
	o.Facts.Gate.LostTests, o.Facts.Guard = lost, builtins.GuardFacts{}
	for _, member := range m.withCarried(e.task) {
		o.Facts.Guard.FewerTests = o.Facts.Guard.FewerTests || member.Guard.FewerTests
		o.Facts.Guard.Findings = append(o.Facts.Guard.Findings, member.Guard.Findings...)
	}
	if lost > 0 && m.objects(e.task, o.Facts) {
		e.gated, e.failure = nil, o
	}
}

// noteWeakenings lists in the report what a landed task did to the tests.
func (m *machine) noteWeakenings(t *task) {
	for _, f := range t.Guard.Findings {
		m.note(t, record.TopicWeakened, fmt.Sprintf("Landed with %s at %s:%d.\nbefore: %s\nafter:  %s",
			f.Kind, f.File, f.Line, cmp.Or(f.Before, "(nothing)"), cmp.Or(f.After, "(gone)")))
	}
}
