package worker

import (
	"context"
	"errors"

	"runplan/builtins"
	"runplan/engine/internal/step"
)

// repair runs a repair block in a task's worktree, and commits what it changed.
func (w *Worker) repair(ctx context.Context, spec step.Spec) (step.Outcome, error) {
	block, _ := w.Policy.Repair(spec.Repair.Use)
	o := begin(spec, spec.Facts.Step)
	ws, err := w.enter(ctx, spec, spec.Repair.From, true)
	if err != nil {
		return o, err
	}
	defer ws.leave()
	// A worktree that cannot be provisioned may be what the repair is for.
	if spec.Facts.Step != builtins.StepProvision {
		_, err = w.provision(ctx, spec, ws)
	}
	if err == nil {
		err = ws.shell(ctx, &o, block.Run, "repair", spec.Facts.Settings.GateTimeout)
	}
	commit, unsaved := w.snapshot(ctx, ws, spec.Name)
	o.Commit = commit
	return o, errors.Join(err, unsaved)
}
