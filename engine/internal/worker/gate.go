package worker

import (
	"context"
	"slices"
	"strconv"

	"runplan/builtins"
	"runplan/engine/internal/step"
)

// gate runs gates in order, until one fails. The spec's facts say whether this
// is the step "gate" or "baseline".
func (w *Worker) gate(ctx context.Context, spec step.Spec) (step.Outcome, error) {
	g, passed := spec.Gate, begin(spec, spec.Facts.Step)
	gates, err := w.gatesFor(ctx, spec)
	if err != nil {
		return passed, err
	}
	for i, gate := range gates {
		// An acceptance command gets none of a gate's excuses.
		known := slices.Contains(g.Passed, gate.Run) || gate.Kind != builtins.GateAccept && slices.Contains(g.Tolerated, gate.Run)
		switch {
		case slices.ContainsFunc(passed.Gates, func(r step.GateResult) bool { return r.Run == gate.Run && r.Passed && !r.Skipped && r.Tally.Exit == 0 }):
		case known || excused(spec, gate):
			passed.Gates = append(passed.Gates, step.GateResult{GateCommand: gate, Passed: known, Skipped: true})
		default:
			o, err := w.oneGate(ctx, spec, gate, "gate-"+strconv.Itoa(i+1))
			if len(o.Gates) > 0 {
				o.Gates = append(passed.Gates, o.Gates...)
			}
			if o.Notes = append(passed.Notes, o.Notes...); o.Failed || err != nil {
				return o, err
			}
			passed = o
		}
	}
	return passed, nil
}

// oneGate gives a gate a clean checkout of its own, so that it judges the very
// tree that would land, and ends as it would in a probe.
func (w *Worker) oneGate(ctx context.Context, spec step.Spec, gate step.GateCommand, log string) (step.Outcome, error) {
	o := begin(spec, spec.Facts.Step)
	o.Facts.Gate = builtins.GateFacts{Name: gate.Name, Command: gate.Run, Kind: gate.Kind}
	if tally, ok := w.cachedBaseline(ctx, spec, gate); ok {
		gate.Tally = tally
		o.Gates = []step.GateResult{{GateCommand: gate, Passed: true}}
		return o, nil
	}
	ws, err := w.enter(ctx, spec, spec.Gate.Commit, false)
	if err != nil {
		return o, err
	}
	defer ws.leave()
	if unready, err := w.provision(ctx, spec, ws); unready.Failed || err != nil {
		return unready, err
	}
	tests, err := w.runTests(ctx, ws, &o, gate, log)
	if err != nil {
		return o, err
	}
	gate.Tally = tallyOf(o, tests)
	if o.Failed && gate.Kind != builtins.GateAccept && spec.Gate.OnTip[gate.Run].Admits(gate.Tally) {
		o.Failed, o.Facts.Exit = false, 0
	}
	o.Gates = []step.GateResult{{GateCommand: gate, Passed: !o.Failed, Duration: o.Duration}}
	if o.Failed {
		return o, w.describeFailure(ctx, spec, gate, tests, &o.Facts)
	}
	w.cacheBaseline(ctx, spec, gate)
	o.Notes = append(o.Notes, w.registerFlakes(spec, gate)...)
	return o, nil
}

// excused never lets a task's tree past a gate: only acceptance commands, and
// the base, can be let by red.
func excused(spec step.Spec, gate step.GateCommand) bool {
	return slices.Contains(spec.Gate.Excused, gate.Run) && (gate.Kind == builtins.GateAccept || spec.Facts.Step == builtins.StepBaseline)
}

// gatesFor adds the gates that a tree brings with it, ahead of the acceptance
// commands, and lists each once.
func (w *Worker) gatesFor(ctx context.Context, spec step.Spec) ([]step.GateCommand, error) {
	all := slices.Clone(spec.Gate.Gates)
	if spec.Gate.Detect {
		offered, err := w.DetectGates(ctx, spec.Gate.Commit)
		if err != nil {
			return nil, err
		}
		for i := range offered {
			offered[i].Timeout = spec.Gate.Timeout
		}
		accepts := slices.IndexFunc(all, func(gate step.GateCommand) bool { return gate.Kind == builtins.GateAccept })
		if accepts < 0 {
			accepts = len(all)
		}
		all = slices.Insert(all, accepts, offered...)
	}
	var gates []step.GateCommand
	for _, gate := range all {
		if !slices.ContainsFunc(gates, func(listed step.GateCommand) bool { return listed.Run == gate.Run && listed.Kind == gate.Kind }) {
			gates = append(gates, gate)
		}
	}
	return gates, nil
}
