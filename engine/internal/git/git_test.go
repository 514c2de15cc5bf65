package git_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"runplan/engine/internal/git"
	"runplan/engine/internal/git/gittest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestOpenFindsTheRepoFromAnywhereInIt(t *testing.T) {
	linked := filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "linked")
	repo := gittest.New(t, "mkdir sub; touch sub/a; save one; git worktree add -q -b side "+linked)
	t.Setenv("GIT_DIR", "/nowhere")

	sub := gittest.Open(t, filepath.Join(repo.Root, "sub"))
	equal(t, "from a subfolder", []string{sub.Root, sub.CommonDir}, []string{repo.Root, repo.Root + "/.git"})
	other := gittest.Open(t, filepath.Join(linked, "sub"))
	equal(t, "from a linked worktree", []string{other.Root, other.CommonDir}, []string{linked, repo.CommonDir})
	equal(t, "its branch", must(other.HeadRef(t.Context())), "refs/heads/side")

	if _, err := git.Open(t.Context(), t.TempDir()); !errors.Is(err, git.ErrNotARepo) {
		t.Errorf("outside a repo: %v", err)
	}
	t.Setenv("PATH", "")
	if _, err := git.Open(t.Context(), repo.Root); !errors.Is(err, git.ErrNoGit) {
		t.Errorf("without git: %v", err)
	}
}

func TestResolveRefusesWhatIsNoCommit(t *testing.T) {
	repo := gittest.New(t, "touch a; save one")
	for _, rev := range []string{"", "nope", "--all", "HEAD\nHEAD", "HEAD:a", "HEAD^{tree}", "a b", "HEAD~5"} {
		if _, err := repo.Resolve(t.Context(), rev); !errors.Is(err, git.ErrNoSuchRevision) {
			t.Errorf("%q: %v", rev, err)
		}
	}
	before := must(repo.Resolve(t.Context(), "main"))
	after := gittest.Sh(t, repo.Root, "touch b; save two; git gc -q; git rev-parse HEAD")
	equal(t, "a branch that moved and was packed", must(repo.Resolve(t.Context(), "main")), after)
	equal(t, "forwards", must(repo.IsAncestor(t.Context(), before, after)), true)
	equal(t, "backwards", must(repo.IsAncestor(t.Context(), after, before)), false)

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := repo.Resolve(cancelled, "main"); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestTreesAreReadAsGitReadsThem(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Setenv("GIT_DEFAULT_HASH", format)
		repo := gittest.New(t, `mkdir d e; for f in a a.b gone mode link d/x e/y; do echo $f >$f; done; save one
			rm -r gone link a d; mkdir a; echo 1 >a/b; echo 2 >d; ln -s a link; chmod +x mode; echo more >>e/y
			echo odd >"$(printf 'new\nline "é" *')"; save two`)
		var got string
		for _, change := range must(repo.Diff(t.Context(), "one", "two")) {
			got += fmt.Sprintf("%c\x00%s\x00", change.Status, change.Path)
		}
		equal(t, "diff", got, gittest.Sh(t, repo.Root, "git diff -z --name-status --no-renames one two"))
		equal(t, "files", strings.Join(must(repo.Files(t.Context(), "two")), "\x00")+"\x00", gittest.Sh(t, repo.Root, "git ls-files -z"))
		equal(t, "contents", must(repo.ReadFiles(t.Context(), "two", []string{"a", "a/b", "d/x", "gone", "new\nline \"é\" *"})),
			map[string][]byte{"a/b": []byte("1\n"), "new\nline \"é\" *": []byte("odd\n")})
	}
}

func TestNoConfigHookOrVariableGetsInTheWay(t *testing.T) {
	repo := gittest.New(t, `echo 1 >a; save one; echo 2 >a; save two; mkdir .git/hooks
		printf '#!/bin/sh\ntouch ran; exit 1\n' >.git/hooks/reference-transaction; chmod +x .git/hooks/*
		for s in commit.gpgSign=true gpg.program=false log.showSignature=true color.ui=always color.diff=always diff.noprefix=true \
			diff.external=false trailer.separators=% i18n.logOutputEncoding=UTF-16 core.fsmonitor=.git/hooks/reference-transaction
		do git config "${s%=*}" "${s#*=}"; done`)
	for _, name := range []string{"GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE", "GIT_EXTERNAL_DIFF", "GIT_COMMITTER_DATE"} {
		t.Setenv(name, "nonsense")
	}
	ctx := t.Context()
	commit := must(repo.Commit(ctx, "one", "two", "Subject\x00\n\n---\nNot: this\n\nRunplan-Task: t1\n"))
	equal(t, "swap", repo.SwapRef(ctx, "refs/heads/x", "", commit, "why"), nil)
	equal(t, "set", repo.SetRef(ctx, "refs/runplan/x", commit, "why"), nil)
	equal(t, "log", must(repo.Log(ctx, "two", "x")), []git.Logged{{Commit: commit, Subject: "Subject", Trailers: map[string]string{"Runplan-Task": "t1"}}})
	if patch := must(repo.Patch(ctx, "one", "two")); !strings.HasSuffix(patch, "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-1\n+2\n") {
		t.Errorf("patch:\n%s", patch)
	}
	equal(t, "checkout", must(repo.CheckoutState(ctx)), map[string]string{})
	gittest.Sh(t, repo.Root, "git -c core.fsmonitor= fsck --strict; git cat-file commit x | grep '^author runplan <'")
}

func TestCommitsCarryTheUsersIdentity(t *testing.T) {
	repo := gittest.New(t, "save one; git config user.name 'A User'; git config user.email a@example.com")
	commit := must(repo.Commit(t.Context(), "one", "", "root"))
	equal(t, "identity", gittest.Sh(t, repo.Root, "git log --format='%an %ce%p' "+commit), "A User a@example.com")
}

func TestRefs(t *testing.T) {
	repo, ctx := gittest.New(t, "save one; save two"), t.Context()
	one, two := must(repo.Resolve(ctx, "one")), must(repo.Resolve(ctx, "two"))
	const branch = "refs/heads/runplan/p"

	equal(t, "create", repo.SwapRef(ctx, branch, "", one, "start"), nil)
	equal(t, "create again", repo.SwapRef(ctx, branch, "", two, "x"), error(&git.MovedError{Now: one}))
	equal(t, "swap", repo.SwapRef(ctx, branch, one, two, "land\nt1"), nil)
	equal(t, "stale swap", repo.SwapRef(ctx, branch, one, one, "x"), error(&git.MovedError{Now: two}))
	equal(t, "reflog", gittest.Sh(t, repo.Root, "git reflog --format=%gs runplan/p"), "land t1\nstart")

	equal(t, "set", repo.SetRef(ctx, "refs/runplan/p/a", one, ""), nil)
	if err := repo.SetRef(ctx, "refs/runplan/p/a/b", one, ""); err == nil || !strings.Contains(err.Error(), "refs/runplan/p/a") {
		t.Errorf("a ref below a ref: %v", err)
	}
	equal(t, "set after a failure", repo.SetRef(ctx, "refs/runplan/p/ab", two, ""), nil)
	gittest.Sh(t, repo.Root, "git pack-refs --all")
	equal(t, "delete", repo.DeleteRef(ctx, "refs/runplan/p/a"), nil)
	equal(t, "delete again", repo.DeleteRef(ctx, "refs/runplan/p/a"), nil)
	equal(t, "list", must(repo.Refs(ctx, "refs/runplan/p/a")), map[string]string{"refs/runplan/p/ab": two})

	gittest.Sh(t, repo.CommonDir, "mkdir -p refs/heads/runplan; cd refs/heads; touch main.lock runplan/p.lock runplan/p2.lock")
	equal(t, "cleared", must(repo.ClearLocks(branch, "refs/none/")), []string{branch})
	equal(t, "swap once cleared", repo.SwapRef(ctx, branch, two, one, "x"), nil)
}

func TestCheckedOutIn(t *testing.T) {
	linked := filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "linked")
	repo := gittest.New(t, "save one; save two; save three; git branch idle; git worktree add -q -b side "+linked)
	where := func(branch string) string { return must(repo.CheckedOutIn(t.Context(), "refs/heads/"+branch)) }
	equal(t, "at rest", []string{where("main"), where("side"), where("idle")}, []string{repo.Root, linked, ""})
	gittest.Sh(t, linked, "git rebase -q --exec false one || true")
	gittest.Sh(t, repo.Root, "git bisect start three one")
	equal(t, "mid-bisect and mid-rebase", []string{where("main"), where("side")}, []string{repo.Root, linked})
	equal(t, "removal", os.RemoveAll(linked), nil)
	equal(t, "once deleted", where("side"), "")

	gittest.Sh(t, repo.Root, "git clone -q --bare . .git/bare; cd .git/bare; git symbolic-ref HEAD refs/heads/main; git worktree add -q "+linked+" side")
	repo = must(git.Open(t.Context(), linked))
	defer repo.Close()
	equal(t, "beside a bare repository", []string{where("main"), where("side")}, []string{"", linked})
}

func TestCheckoutStateSeesASecondEditAndWritesNothing(t *testing.T) {
	repo := gittest.New(t, "echo 1 >a; echo 1 >b; save one; echo 2 >a; touch -t 200001010000 b; mkdir d; touch d/new")
	index := must(os.ReadFile(repo.CommonDir + "/index"))
	first := must(repo.CheckoutState(t.Context()))
	gittest.Sh(t, repo.Root, "echo 33 >a")
	second := must(repo.CheckoutState(t.Context()))
	if len(first) != 2 || first["a"] == second["a"] || first["d/new"] != second["d/new"] {
		t.Errorf("first %v, second %v", first, second)
	}
	equal(t, "index", must(os.ReadFile(repo.CommonDir+"/index")), index)
}

func TestPick(t *testing.T) {
	repo, ctx := gittest.New(t, `git config merge.conflictStyle diff3
		doc() { printf 'Heading\n=======\n\n\n\n\n%s\n' "$1" >doc; }
		doc base; save base; doc ours; save ours
		git checkout -q --orphan other base; touch new; save clean; doc theirs; save theirs
		doc both; save solved; doc "$(printf 'ours\n=======\ntheirs')"; save stray; doc '>>>>>>>'; save bare`), t.Context()

	clean := must(repo.Pick(ctx, "base", "clean", "ours"))
	equal(t, "clean", clean.Conflicts, nil)
	equal(t, "its change", must(repo.Diff(ctx, "ours", clean.Tree)), []git.FileChange{{Path: "new", Status: 'A'}})

	picked := must(repo.Pick(ctx, "base", "theirs", "ours"))
	equal(t, "conflicts", picked.Conflicts, []string{"doc"})
	equal(t, "markers", len(picked.Markers), 2)
	for commit, want := range map[string][]string{picked.Tree: {"doc"}, "solved": nil, "stray": {"doc"}, "bare": {"doc"}} {
		equal(t, commit, must(repo.Unsolved(ctx, commit, picked.Tree, picked.Conflicts, picked.Markers)), want)
	}
}

func TestEscape(t *testing.T) {
	for _, plain := range []string{"t1", "T5", "2.1", "my-plan", "my_plan"} {
		equal(t, plain, git.Escape(plain), plain)
	}
	script := ""
	for _, name := range []string{"", ".", "..", "a..b", "-x", "a.lock", "a.", "@", "a@{b", "a/b", "é ~^:?*[\\", strings.Repeat("é.", 200)} {
		script += fmt.Sprintf("git check-ref-format --branch '%[1]s'; mkdir '%[1]s'\n", git.Escape(name))
	}
	gittest.Sh(t, t.TempDir(), script)

	names := rapid.StringOfN(rapid.RuneFrom([]rune("a.+2BE-/")), 0, 100, -1)
	rapid.Check(t, func(t *rapid.T) {
		a := names.Draw(t, "a")
		for _, b := range []string{names.Draw(t, "b"), a + ".", git.Escape(a)} {
			if a != b && git.Escape(a) == git.Escape(b) || len(git.Escape(b)) > 80 {
				t.Fatalf("%q and %q become %q and %q", a, b, git.Escape(a), git.Escape(b))
			}
		}
	})
}

func TestGitGetsNoCtrlCAndEndsWhenCancelled(t *testing.T) {
	repo := gittest.New(t, `echo 1 >a; save one; echo 'a filter=slow' >.gitattributes; echo 2 >a; mkfifo ~/pid
		git config filter.slow.clean 'echo $$ >~/pid; exec sleep 60'`)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { _, err := repo.CheckoutState(ctx); ended <- err }()

	pid := must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile(os.Getenv("HOME") + "/pid"))))))
	if must(syscall.Getpgid(pid)) == syscall.Getpgrp() {
		t.Error("git is in the process group that the terminal signals")
	}
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
