package worker

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"sync"

	"runplan/engine/internal/agent"
	"runplan/engine/internal/process"
	"runplan/engine/internal/step"
	"runplan/engine/internal/store"
	"runplan/engine/internal/toolchain"
)

// sharedStores keeps a run from building on edits to the user's package stores.
type sharedStores struct {
	store.Watch
	recall sync.Once
	built  sync.Map // buildCache -> the count of changes when it was last used
}

// buildCache names the caches of one toolchain in one slot.
type buildCache struct {
	slot, toolchain, dir string
	gates                bool
}

// installWatched installs, from stores that hold no edit.
func (w *Worker) installWatched(ctx context.Context, spec step.Spec, p *provisioning, o *step.Outcome) error {
	unlisted, err := w.coverStores(ctx, spec, p, o)
	if err != nil || o.Failed {
		return err
	}
	if err = p.install(ctx, o); err != nil || o.Failed {
		return err // a cold store fails a listing too
	}
	for _, name := range unlisted {
		w.stores.Tell("Edits to the shared store of " + name + " may go unnoticed, because its `unpacked` command fails.")
	}
	return nil
}

// coverStores undoes edits to the stores, and watches what the project uses
// there. It reports in o an edit that cannot be undone, and names the
// toolchains that could not list their folders.
func (w *Worker) coverStores(ctx context.Context, spec step.Spec, p *provisioning, o *step.Outcome) (unlisted []string, err error) {
	changes := w.stores.Sweep()
	spared := []string{w.Repo.Root, w.Repo.CommonDir, w.SlotsDir, p.ws.Dir}
	for _, f := range p.toolchains {
		if !f.BuildsFromStore() {
			continue
		}
		w.stores.recall.Do(w.recallKilledAgents)
		edited := w.stores.Cover(f.Key, spared, func() []string {
			lines, result, failed := p.runner.Unpacked(ctx, f)
			if p.ran, err = true, errors.Join(err, failed); result.Exit != 0 {
				unlisted = append(unlisted, f.Name)
			}
			return lines
		})
		if edited != nil {
			fail(o, f, toolchain.Result{Result: process.Result{Exit: 1, Output: edited.Error()}})
		}
		// A manager takes its store to be constant, and would not rebuild what it made from an edit.
		last, _ := w.stores.built.Swap(buildCache{p.ws.Dir, f.Name, f.Dir, spec.Gate != nil}, changes)
		if changes > 0 && last != changes {
			err = errors.Join(err, p.ws.remove(f.Caches))
		}
	}
	return unlisted, err
}

// recallKilledAgents distrusts what changed after an earlier start's agent that
// never ended: the stamps that would have shown its edits died with that start.
func (w *Worker) recallKilledAgents() {
	logs := os.DirFS(w.logs(""))
	prompts, _ := fs.Glob(logs, "*/*/"+agent.PromptFile) // the pattern is valid
	for _, prompt := range prompts {
		if info, err := fs.Stat(logs, prompt); err == nil && !w.Finished(path.Dir(prompt)) {
			w.stores.Expose(info.ModTime())
		}
	}
}

func (ws *workspace) remove(dirs []string) error {
	root, err := os.OpenRoot(ws.Dir)
	if err != nil {
		return err
	}
	for _, dir := range dirs {
		err = errors.Join(err, root.RemoveAll(dir))
	}
	return errors.Join(err, root.Close())
}

// gatesOnIntactStores runs the gates again if a store changed under them, as
// another task's agent can make it. It does so once: the gates may be the cause.
func (w *Worker) gatesOnIntactStores(ctx context.Context, spec step.Spec) (step.Outcome, error) {
	before := w.stores.Sweep()
	o, err := w.allGates(ctx, spec)
	if w.stores.Sweep() != before && err == nil {
		o, err = w.allGates(ctx, spec)
		w.stores.Sweep()
	}
	return o, err
}

// storeNotes ends a step. It undoes what an agent or a repair did to the stores, however it ended.
func (w *Worker) storeNotes(spec step.Spec) (notes []step.Note) {
	if spec.Dispatch != nil || spec.Repair != nil {
		w.stores.Sweep()
	} else if spec.Gate == nil {
		return nil
	}
	for _, message := range w.stores.Notes() {
		notes = append(notes, step.Note{Topic: "store", Message: message})
	}
	return notes
}
