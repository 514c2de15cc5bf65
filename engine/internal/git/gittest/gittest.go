// Package gittest makes real repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"runplan/engine/internal/git"
)

// New makes a repository on the branch main, runs script in it, and opens it.
// For the rest of the test, git sees none of the machine's config or identity.
func New(t testing.TB, script string) *git.Repo {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, ".gitconfig"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, name := range []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"} {
		t.Setenv(name, "")
		_ = os.Unsetenv(name)
	}
	dir := t.TempDir()
	Sh(t, dir, "git init -q --template= -b main\n"+script)
	return Open(t, dir)
}

// Open opens the repository that holds dir, until the test ends.
func Open(t testing.TB, dir string) *git.Repo {
	t.Helper()
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	return repo
}

// Sh runs a shell script that must succeed, and returns its trimmed output.
// In it, `save NAME` commits everything and tags the commit.
func Sh(t testing.TB, dir, script string) string {
	t.Helper()
	const save = `save() { git add -A; git commit -q --allow-empty -m "$1"; git tag "$1"; }`
	cmd := exec.Command("sh", "-ec", save+"\n"+script)
	cmd.Dir = dir
	cmd.Env = append(git.Environ(), "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s\n%v\n%s%s", script, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}
