package git_test

import (
	"testing"

	"runplan/engine/internal/git/gittest"
)

func TestRestoreAndRewriteTouchOnlyTheirPaths(t *testing.T) {
	repo := gittest.New(t, `mkdir -p docs/plans; echo old > docs/plans/p.md; chmod +x docs/plans/p.md; save base
		echo code > code; save wanted
		mkdir done; mv docs/plans/p.md done; save moved
		git checkout -q wanted; echo new > docs/plans/p.md; save ticked`)
	ctx := t.Context()
	restored := must(repo.Restore(ctx, "moved", "base", []string{"docs/plans/p.md", "done/p.md"}))
	equal(t, "restored", restored, must(repo.Tree(ctx, "wanted")))
	rewritten := must(repo.Rewrite(ctx, "wanted", map[string][]byte{"docs/plans/p.md": []byte("new\n")}))
	equal(t, "rewritten", rewritten, must(repo.Tree(ctx, "ticked")))
}
