package slot

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"runplan/engine/internal/git"
)

// work is what a checkout holds.
type work struct {
	tree    string
	clashes []string // paths in which work done on older history conflicts with the start
}

// save stores the checkout's content as a tree, and keeps what that tree
// cannot hold under refs that begin with keepRef.
func (c *checkout) save(ctx context.Context, keepRef string, excluded []string) (work, error) {
	if !isDir(c.Dir) { // it was deleted whole, which is no edit to the project
		tree, err := c.Repo.Tree(ctx, c.start)
		return work{tree: tree}, err
	}
	activity, err := c.Activity(ctx, c.start)
	if err != nil {
		return work{}, err
	}
	if err := c.keepSides(ctx, keepRef, activity.Sides); err != nil {
		return work{}, err
	}
	if err := c.saveSubmodules(ctx, keepRef); err != nil {
		return work{}, err
	}
	forced := slices.DeleteFunc(activity.Forced, func(file string) bool { return liesUnder(excluded, file) })
	tree, err := c.read(ctx, forced, excluded)
	if err != nil || activity.Fork == "" || activity.Fork == c.start {
		return work{tree: tree}, err
	}
	// HEAD went back in history: what it lacks was not deleted by the work.
	picked, err := c.Repo.Pick(ctx, activity.Fork, tree, c.start)
	if err != nil || picked.Conflicts != nil {
		return work{tree, picked.Conflicts}, err
	}
	return work{tree: picked.Tree}, nil
}

// keep commits tree and points ref, if there is one, at the commit.
func (c *checkout) keep(ctx context.Context, ref, tree, parent, message string) (string, error) {
	commit, err := c.Repo.Commit(ctx, tree, parent, message)
	if err != nil || ref == "" {
		return commit, err
	}
	return commit, c.Repo.SetRef(ctx, ref, commit, "runplan: save work")
}

func (c *checkout) keepSides(ctx context.Context, keepRef string, sides []string) error {
	if keepRef == "" {
		return nil
	}
	if err := c.Import(ctx, c.start, sides); err != nil {
		return err
	}
	for _, commit := range sides {
		if err := c.Repo.SetRef(ctx, sideRef(keepRef, commit), commit, "runplan: save work"); err != nil {
			return err
		}
	}
	return nil
}

func sideRef(keepRef, commit string) string { return keepRef + "-side-" + commit[:12] }

// read stores the files as a tree. Most checkouts need only git add.
func (c *checkout) read(ctx context.Context, forced, excluded []string) (string, error) {
	if tree, err := c.Stage(ctx, forced); err == nil {
		if strays, err := c.strays(ctx, tree, excluded); err != nil || strays == nil {
			return tree, err
		}
	}
	if err := c.tidy(ctx); err != nil {
		return "", err
	}
	tree, err := c.Stage(ctx, forced)
	if err != nil {
		return "", err
	}
	return c.withoutStrays(ctx, tree, excluded)
}

// withoutStrays takes the strays out of tree, which is what is staged.
func (c *checkout) withoutStrays(ctx context.Context, tree string, excluded []string) (string, error) {
	strays, err := c.strays(ctx, tree, excluded)
	if err != nil || strays == nil {
		return tree, err
	}
	if err := c.Unstage(ctx, strays); err != nil {
		return "", err
	}
	return c.WriteTree(ctx)
}

// strays returns the new paths of tree that must not be committed: excluded
// files, caches, and links to repositories that are no submodules. It also
// notes what was written.
func (c *checkout) strays(ctx context.Context, tree string, excluded []string) ([]string, error) {
	changes, err := c.Repo.Diff(ctx, c.start, tree)
	if err != nil {
		return nil, err
	}
	declared, err := c.Repo.Submodules(ctx, tree)
	if err != nil {
		return nil, err
	}
	excluded = slices.Concat(excluded, c.newCaches(changes))
	var strays []string
	c.written = map[string]bool{}
	for _, change := range changes {
		c.written[change.Path] = true
		isNew := change.Status == 'A' || change.Status == 'T'
		isRepo := isNew && isDir(filepath.Join(c.Dir, change.Path)) &&
			!slices.ContainsFunc(declared, func(s git.Gitlink) bool { return s.Path == change.Path })
		if isRepo || change.Status == 'A' && liesUnder(excluded, change.Path) {
			strays = append(strays, change.Path)
		}
	}
	return strays, nil
}

// cacheTag begins the file by which tools such as Cargo mark a folder as their cache.
const cacheTag = "Signature: 8a477f597d28d172789f06886806bc55"

// newCaches returns globs for the folders that have just been marked as caches.
func (c *checkout) newCaches(changes []git.FileChange) (globs []string) {
	for _, change := range changes {
		if dir, ok := strings.CutSuffix(change.Path, "/CACHEDIR.TAG"); ok && change.Status == 'A' {
			if tag, _ := os.ReadFile(filepath.Join(c.Dir, change.Path)); strings.HasPrefix(string(tag), cacheTag) {
				globs = append(globs, git.Literal(dir))
			}
		}
	}
	return globs
}

// tidy clears what stops git add: a damaged or locked index, unreadable files,
// and repositories inside the checkout, whose files become plain files.
func (c *checkout) tidy(ctx context.Context) error {
	makeAccessible(c.Dir)
	if err := c.ResetIndex(ctx, c.start); err != nil {
		return err
	}
	for {
		untracked, err := c.Untracked(ctx)
		nested := slices.DeleteFunc(untracked, func(path string) bool { return !strings.HasSuffix(path, "/") })
		if err != nil || len(nested) == 0 {
			return err
		}
		for _, dir := range nested {
			gitDir := filepath.Join(c.Dir, dir, ".git")
			if _, err := os.Lstat(gitDir); err != nil {
				return err
			}
			if err := removeAll(gitDir); err != nil {
				return err
			}
		}
	}
}

// liesUnder reports whether a glob matches the file or a folder above it.
func liesUnder(globs []string, file string) bool {
	for ; file != "."; file = path.Dir(file) {
		if slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) }) {
			return true
		}
	}
	return false
}
