package worker

import (
	"context"
	"slices"
	"strconv"

	"runplan/builtins"
	"runplan/builtins/scope"
	"runplan/engine/internal/step"
)

// gate runs gates on a clean checkout, in order, until one fails. The spec's
// facts say whether this is the step "gate" or "baseline".
func (w *Worker) gate(ctx context.Context, spec step.Spec) (step.Outcome, error) {
	g, o := spec.Gate, begin(spec, spec.Facts.Step)
	gates, err := w.gatesFor(ctx, spec)
	if err != nil {
		return o, err
	}
	var ws *workspace
	for i, gate := range gates {
		if passed := slices.Contains(g.Passed, gate.Run); passed || excused(spec, gate) {
			o.Gates = append(o.Gates, step.GateResult{GateCommand: gate, Passed: passed, Skipped: true})
			continue
		}
		if ws == nil {
			if ws, err = w.enter(ctx, spec, g.Commit, false); err != nil {
				return o, err
			}
			defer ws.leave()
			if unready, err := w.provision(ctx, spec, ws); unready.Failed || err != nil {
				return unready, err
			}
		}
		o.Facts.Gate = builtins.GateFacts{Name: gate.Name, Command: gate.Run, Kind: gate.Kind}
		if err := ws.shell(ctx, &o, gate.Run, "gate-"+strconv.Itoa(i+1), gate.Timeout); err != nil {
			return o, err
		}
		o.Gates = append(o.Gates, step.GateResult{GateCommand: gate, Passed: !o.Failed, Duration: o.Duration})
		if o.Failed {
			files, err := w.Repo.Files(ctx, g.Commit)
			o.Facts.Failure.Files = scope.Named(o.Facts.Output, files)
			return o, err
		}
	}
	return o, nil
}

// excused never lets a task's tree past a gate: only acceptance commands, and
// the base, can be let by red.
func excused(spec step.Spec, gate step.GateCommand) bool {
	return slices.Contains(spec.Gate.Excused, gate.Run) && (gate.Kind == builtins.GateAccept || spec.Facts.Step == builtins.StepBaseline)
}

// gatesFor adds the gates that a tree brings with it, ahead of the acceptance
// commands, and lists each command once.
func (w *Worker) gatesFor(ctx context.Context, spec step.Spec) ([]step.GateCommand, error) {
	all := slices.Clone(spec.Gate.Gates)
	if spec.Gate.Detect {
		offered, err := w.DetectGates(ctx, spec.Gate.Commit)
		if err != nil {
			return nil, err
		}
		for i := range offered {
			offered[i].Timeout = spec.Facts.Settings.GateTimeout
		}
		accepts := slices.IndexFunc(all, func(gate step.GateCommand) bool { return gate.Kind == builtins.GateAccept })
		if accepts < 0 {
			accepts = len(all)
		}
		all = slices.Insert(all, accepts, offered...)
	}
	var gates []step.GateCommand
	for _, gate := range all {
		if !slices.ContainsFunc(gates, func(listed step.GateCommand) bool { return listed.Run == gate.Run }) {
			gates = append(gates, gate)
		}
	}
	return gates, nil
}
