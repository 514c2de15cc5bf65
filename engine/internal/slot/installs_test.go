package slot_test

import (
	"testing"

	"runplan/engine/internal/git/gittest"
)

func TestAnInstallIsReusedOnlyAsItWasSealed(t *testing.T) {
	repo := gittest.New(t, project)
	pool, _ := newPool(t, repo)
	for _, c := range []struct{ edit, key, want string }{
		{"", "k", "./p/x"},
		{"mkdir -p .cache/d; touch .cache/d/y p/z", "k", "./p/x"},
		{"", "other", ""},
		{"cp -p p/x ../old; sleep 0.02; echo 2 >p/x; touch -r ../old p/x", "k", ""},
		{"rm p/x", "k", ""},
		{"cd ..; mv deps ~/deps; ln -s ~/deps deps", "k", ""},
	} {
		s := must(pool.Acquire(t.Context(), "base", ""))
		must(s.Reuse(nil))
		gittest.Sh(t, s.Dir, "mkdir -p ui/deps/p; echo 1 >ui/deps/p/x")
		if err := s.Seal("k", []string{"ui/deps", "absent"}); err != nil {
			t.Fatal(err)
		}
		gittest.Sh(t, s.Dir, "cd ui/deps; touch ../junk;"+c.edit)
		s.Release()

		s = must(pool.Acquire(t.Context(), "old", ""))
		if reused := must(s.Reuse([]string{c.key})); (len(reused) == 1) != (c.want != "") {
			t.Errorf("after %q: reused %v", c.edit, reused)
		}
		expect(t, s.Dir, "test ! -e ui/junk; if cd ui/deps; then "+listing+"; fi", c.want)
		s.Release()
	}
}

func TestAStaleInstallOrSubmoduleTakesNothingElseWithIt(t *testing.T) {
	repo := gittest.New(t, `git config --global protocol.file.allow always
		mkdir -p ~/mine/deps; touch ~/mine/deps/precious; (git init -q ~/mine/lib; cd ~/mine/lib; touch precious; save l)
		mkdir -p ui/deps; touch ui/deps/tracked; save tracking; rm -r ui; ln -s ~/mine ui; save linking
		git rm -q ui; git submodule -q add ~/mine/lib ui/lib; save base`)
	pool, _ := newPool(t, repo)
	for commit, want := range map[string]string{"tracking": "ui/deps/tracked", "linking": "ui/deps/precious ui/lib/precious"} {
		s := must(pool.Acquire(t.Context(), "base", ""))
		gittest.Sh(t, s.Dir, "test -f ui/lib/precious; mkdir -p ui/deps; touch ui/deps/installed")
		if err := s.Seal("k", []string{"ui/deps"}); err != nil {
			t.Fatal(err)
		}
		s.Release()

		s = must(pool.Acquire(t.Context(), commit, ""))
		must(s.Reuse(nil))
		expect(t, s.Dir, "echo ui/*/*", want)
		s.Release()
	}
}

func TestAGateNeverGetsAnAgentsBuildCache(t *testing.T) {
	repo := gittest.New(t, "echo target >.gitignore; save base")
	pool, _ := newPool(t, repo)
	for _, c := range []struct{ ref, name, want string }{
		{"", "gate1", "gate1"}, {keepRef, "agent1", "agent1"}, {"", "gate2", "gate1 gate2"}, {keepRef, "agent2", "agent1 agent2"},
	} {
		s := must(pool.Acquire(t.Context(), "base", c.ref))
		s.UseCaches([]string{"target"})
		expect(t, s.Dir, "mkdir -p target; touch target/"+c.name+"; ls target | xargs", c.want)
		s.Release()
	}
}

func TestAnInstallIsClonedOnlyWhereThatIsSafe(t *testing.T) {
	repo := gittest.New(t, project)
	for _, c := range []struct{ name, install, edit, want string }{
		{"as sealed", "", "touch p/added", "./link ./p/x"},
		{"edited since", "", "sleep 0.02; echo 2 >p/x", ""},
		{"a file is gone", "", "rm p/x", ""},
		{"a script names its own folder", "pwd -P >p/script", "", ""},
		{"a link does", `ln -s "$(pwd -P)/p/x" p/y`, "", ""},
	} {
		pool, _ := newPool(t, repo)
		first := must(pool.Acquire(t.Context(), "base", ""))
		gittest.Sh(t, first.Dir, "mkdir -p deps/p; cd deps; echo 1 >p/x; chmod +x p/x; ln -s p/x link;"+c.install)
		if err := first.Seal("k", []string{"deps"}); err != nil {
			t.Fatal(err)
		}
		gittest.Sh(t, first.Dir, "cd deps;"+c.edit)

		second := must(pool.Acquire(t.Context(), "base", ""))
		if reused := must(second.Reuse([]string{"k"})); (len(reused) == 1) != (c.want != "") {
			t.Errorf("%s: reused %v", c.name, reused)
		}
		expect(t, second.Dir, "if cd deps; then test -x link; echo 3 >link; find . ! -type d | sort | xargs; fi", c.want)
		if c.want != "" {
			expect(t, first.Dir, "cat deps/p/x", "1")
		}
		first.Release()
		second.Release()
	}
}
