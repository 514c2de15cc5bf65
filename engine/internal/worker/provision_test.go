package worker

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"runplan/engine/internal/git"
	"runplan/engine/internal/slot"
	"runplan/engine/internal/step"
	"runplan/engine/policy"
)

// BenchmarkProvision sets checking out and provisioning a slot against npm ci,
// on the scratch npm project that make bench leaves in $RUNPLAN_TOOLS.
func BenchmarkProvision(b *testing.B) {
	dir := filepath.Join(os.Getenv("RUNPLAN_TOOLS"), "bench-project")
	if _, err := os.Stat(dir); err != nil {
		b.Skip("run make bench")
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
	seconds := func(do func()) float64 {
		start := time.Now()
		do()
		return time.Since(start).Seconds()
	}
	provision := func() *workspace {
		spec := step.Spec{Name: "bench", Facts: loaded.Facts()}
		ws, err := w.enter(b.Context(), spec, "HEAD", false)
		if err != nil {
			b.Fatal(err)
		}
		if o, err := w.provision(b.Context(), spec, ws); err != nil || o.Failed {
			b.Fatal(err, o.Facts.Output)
		}
		if _, err := os.Stat(filepath.Join(ws.Dir, "node_modules", "express", "package.json")); err != nil {
			b.Fatal(err)
		}
		return ws
	}
	install := func(network string) {
		npm := exec.Command("npm", "ci", network, "--no-audit", "--no-fund")
		npm.Dir = dir
		if out, err := npm.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
	install("--prefer-offline") // npm's cache may have been emptied
	var ofNpm [3][]float64
	for range 5 {
		if err := os.RemoveAll(filepath.Join(dir, "node_modules")); err != nil {
			b.Fatal(err)
		}
		npm := seconds(func() { install("--offline") })
		w.Slots = slot.NewPool(repo, b.TempDir())
		var first *workspace
		fresh := seconds(func() { first = provision() })
		cloned := seconds(func() { provision().leave() })
		first.leave()
		reused := seconds(func() { provision().leave() })
		for i, took := range []float64{fresh, cloned, reused} {
			ofNpm[i] = append(ofNpm[i], took/npm)
		}
		if err := w.Slots.Close(); err != nil {
			b.Fatal(err)
		}
	}
	for i, kind := range []string{"fresh", "cloned", "reused"} {
		slices.Sort(ofNpm[i])
		fmt.Printf("  a %-6s slot / npm ci --offline  %.3f (%.3f to %.3f)\n", kind, ofNpm[i][2], ofNpm[i][0], ofNpm[i][4])
	}
}
