package worker

import (
	"context"
	"slices"

	"runplan/builtins"
	"runplan/engine/internal/step"
)

// provision installs the dependencies of each toolchain that a worktree uses.
func (w *Worker) provision(ctx context.Context, spec step.Spec, ws *workspace) (step.Outcome, error) {
	o := begin(spec, builtins.StepProvision)
	if !slices.ContainsFunc(w.Policy.Toolchains, func(t builtins.Toolchain) bool { return t.Install != "" }) {
		return o, nil
	}
	used, err := w.toolchains(ctx, ws.commit)
	if err != nil {
		return o, err
	}
	for _, toolchain := range used {
		if toolchain.Install == "" {
			continue
		}
		o.Facts.Toolchain = builtins.ToolchainFacts{Name: toolchain.Name, Dir: "."}
		if err := ws.shell(ctx, &o, toolchain.Install, "provision", spec.Facts.Settings.GateTimeout); o.Failed || err != nil {
			return o, err
		}
	}
	return o, nil
}

// DetectGates lists the gates that a commit's toolchains offer.
func (w *Worker) DetectGates(ctx context.Context, commit string) ([]step.GateCommand, error) {
	used, err := w.toolchains(ctx, commit)
	var gates []step.GateCommand
	for _, toolchain := range used {
		for _, gate := range toolchain.Gates {
			gates = append(gates, step.GateCommand{Name: gate.Name, Run: gate.Run, Kind: builtins.GateCommand, Detected: true})
		}
	}
	return gates, err
}

func (w *Worker) toolchains(ctx context.Context, commit string) ([]builtins.Toolchain, error) {
	files, err := w.Repo.Files(ctx, commit)
	return slices.DeleteFunc(slices.Clone(w.Policy.Toolchains), func(t builtins.Toolchain) bool {
		return !slices.ContainsFunc(t.Detect, func(file string) bool { return slices.Contains(files, file) })
	}), err
}
