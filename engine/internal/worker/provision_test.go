package worker

import (
	"os"
	"testing"

	"runplan/engine/internal/git"
	"runplan/engine/internal/slot"
	"runplan/engine/internal/step"
	"runplan/engine/policy"
)

// BenchmarkProvision checks out and provisions HEAD of the repository at
// $RUNPLAN_BENCH_PROJECT, whose packages must be in this machine's stores.
func BenchmarkProvision(b *testing.B) {
	dir := os.Getenv("RUNPLAN_BENCH_PROJECT")
	if dir == "" {
		b.Skip("RUNPLAN_BENCH_PROJECT names no project")
	}
	repo, err := git.Open(b.Context(), dir)
	if err != nil {
		b.Fatal(err)
	}
	defer repo.Close()
	loaded, err := policy.Load(repo.Root, nil)
	if err != nil {
		b.Fatal(err)
	}
	w := &Worker{Repo: repo, Policy: loaded, State: b.TempDir(), Env: git.Environ()}
	provision := func(b *testing.B) {
		spec := step.Spec{Name: "bench", Facts: loaded.Facts()}
		ws, err := w.enter(b.Context(), spec, "HEAD", false)
		if err != nil {
			b.Fatal(err)
		}
		defer ws.leave()
		if o, err := w.provision(b.Context(), spec, ws); err != nil || o.Failed {
			b.Fatal(err, o.Facts.Output)
		}
	}
	slots := b.TempDir()
	b.Run("fresh", func(b *testing.B) {
		for b.Loop() {
			w.Slots = slot.NewPool(repo, slots)
			provision(b)
		}
	})
	b.Run("reused", func(b *testing.B) {
		provision(b)
		for b.Loop() {
			provision(b)
		}
	})
}
