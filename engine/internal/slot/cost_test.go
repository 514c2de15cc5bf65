package slot_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"runplan/engine/internal/git/gittest"
)

// BenchmarkTask compares the git work of one task, from checkout to landing,
// with a plain loop of worktree add, commit and merge that gates nothing.
func BenchmarkTask(b *testing.B) {
	for _, folders := range []int{1, 200} {
		repo := gittest.New(b, fmt.Sprintf(`for d in $(seq %d); do mkdir $d; for f in $(seq 50); do echo $d $f >$d/$f; done; done; save base`, folders))
		task := 0
		b.Run(fmt.Sprint(50*folders, "-files/plain"), func(b *testing.B) {
			for b.Loop() {
				task++
				gittest.Sh(b, repo.Root, fmt.Sprintf(`git worktree add -q -b t%d ~/w; touch ~/w/t%[1]d; git -C ~/w add -A; git -C ~/w commit -qm t
					git merge -q --no-ff -m t t%[1]d; git worktree remove ~/w`, task))
			}
		})
		b.Run(fmt.Sprint(50*folders, "-files/slot"), func(b *testing.B) {
			pool, _ := newPool(b, repo)
			ctx, tip := b.Context(), must(repo.Resolve(b.Context(), "base"))
			must(0, repo.SetRef(ctx, "refs/heads/run", tip, "start"))
			must(pool.Acquire(ctx, tip, "")).Release()
			for b.Loop() {
				task++
				s := must(pool.Acquire(ctx, tip, keepRef))
				must(0, os.WriteFile(filepath.Join(s.Dir, fmt.Sprint("t", task)), nil, 0o666))
				work, _, err := s.Snapshot(ctx, tip, "work")
				s.Release()
				landed := must(repo.Commit(ctx, must(repo.Pick(ctx, tip, must(work, err), tip)).Tree, tip, "task"))
				must(pool.Acquire(ctx, landed, "")).Release()
				must(0, repo.SwapRef(ctx, "refs/heads/run", tip, landed, "land"))
				tip = landed
			}
		})
	}
}
