package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CheckedOutIn returns the worktree of the user's that has the branch ref
// checked out, or is rebasing or bisecting it; "" if there is none.
func (r *Repo) CheckedOutIn(ctx context.Context, ref string) (string, error) {
	for gitDir, worktree := range r.worktrees() {
		head := strings.TrimPrefix(readText(gitDir, "HEAD"), "ref: ")
		if head == "refs/heads/.invalid" { // the refs are in a reftable
			var err error
			if head, err = r.headOf(ctx, gitDir); err != nil {
				return "", err
			}
		}
		inUse := append(lines(readText(gitDir, "rebase-merge/update-refs")), head,
			readText(gitDir, "rebase-merge/head-name"),
			readText(gitDir, "rebase-apply/head-name"),
			"refs/heads/"+readText(gitDir, "BISECT_START"))
		if !slices.Contains(inUse, ref) {
			continue
		}
		if gitDir == r.gitDir || gitDir != r.CommonDir {
			return worktree, nil
		}
		// A bare repository's HEAD names a branch, and checks nothing out.
		if bare, err := r.git(ctx, "config", "--type=bool", "--default=false", "core.bare"); err != nil || strings.TrimSpace(bare) != "true" {
			return worktree, err
		}
	}
	return "", nil
}

// worktrees maps the git folder of each worktree that still exists to its top.
func (r *Repo) worktrees() map[string]string {
	found := map[string]string{r.CommonDir: strings.TrimSuffix(r.CommonDir, "/.git")}
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees")) // most repositories have none
	for _, entry := range linked {
		gitDir := filepath.Join(r.CommonDir, "worktrees", entry.Name())
		link := readText(gitDir, "gitdir")
		if link != "" && !filepath.IsAbs(link) {
			link = filepath.Join(gitDir, link)
		}
		if _, err := os.Stat(link); err == nil {
			found[gitDir] = filepath.Dir(link)
		}
	}
	found[r.gitDir] = r.Root
	return found
}

// readText returns a small file's text without its last line end, or "" if it cannot be read.
func readText(path ...string) string {
	data, _ := os.ReadFile(filepath.Join(path...))
	return strings.TrimSuffix(string(data), "\n")
}
