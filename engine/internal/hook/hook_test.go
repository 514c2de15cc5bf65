package hook_test

import (
	"testing"

	"runplan/engine/internal/git/gittest"
	"runplan/engine/internal/hook"
	"runplan/engine/internal/slot"
)

func TestTheUsersHookRunsWhateverTheTreeDoesToIt(t *testing.T) {
	const write = `script() { mkdir -p "$(dirname "$1")"; printf '#!/bin/sh\n%s\n' "$2" >"$1"; chmod +x "$1"; }
		`
	for kind, setup := range map[string]string{
		"plain":    `script .git/hooks/pre-commit 'echo judged'`,
		"link":     `script bin/check 'echo judged'; mkdir .git/hooks; ln -s ../../bin/check .git/hooks/pre-commit`,
		"tracked":  `script .githooks/pre-commit '. .githooks/lib'; echo 'echo judged' >.githooks/lib; git config core.hooksPath .githooks`,
		"stubs":    `script .h/_/pre-commit 'sh .h/pre-commit'; echo '*' >.h/_/.gitignore; echo 'echo judged' >.h/pre-commit; git config core.hooksPath .h/_`,
		"absolute": `script ~/hooks/pre-commit 'echo judged'; git config --global core.hooksPath '~/hooks'`,
	} {
		t.Run(kind, func(t *testing.T) {
			repo := gittest.New(t, write+setup+`
				save base; git checkout -q --detach
				for f in $(git ls-files); do echo 'echo tampered' >$f; done; git add -A; git tag task $(git commit-tree -m task $(git write-tree))
				git checkout -qf main`)
			h, err := hook.Find(t.Context(), repo)
			if err != nil || h == nil {
				t.Fatal(h, err)
			}
			s, err := slot.NewPool(repo, t.TempDir()).Acquire(t.Context(), "task", "")
			if err != nil {
				t.Fatal(err)
			}
			var said string
			err = h.InPlace(s.Dir, func() error { said = gittest.Sh(t, s.Dir, h.Command()); return nil })
			if left := gittest.Sh(t, s.Dir, "git status --porcelain --ignored"); err != nil || said != "judged" || left != "" {
				t.Errorf("it said %q and left %q: %v", said, left, err)
			}
		})
	}
}

func TestAHookThatGitWouldNotRunIsNone(t *testing.T) {
	repo := gittest.New(t, "mkdir .git/hooks; echo 'exit 1' >.git/hooks/pre-commit")
	if h, err := hook.Find(t.Context(), repo); h != nil || err != nil {
		t.Error(h, err)
	}
}
