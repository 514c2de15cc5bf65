package slot

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"runplan/engine/internal/git"
)

// moveSubmodules fills each submodule from the user's own clone of it, with no
// network. One whose commit the user has not fetched stays empty.
func (c *checkout) moveSubmodules(ctx context.Context, keep pathSet) error {
	links, err := c.Repo.Submodules(ctx, c.start)
	if err != nil {
		return err
	}
	previous := c.submodules
	c.submodules = map[string]*checkout{}
	for _, link := range links {
		repo, sub := c.pool.cloneOf(ctx, c.Repo, link), previous[link.Path]
		if repo == nil && sub != nil {
			if err := emptyDir(sub.Dir); err != nil {
				return err
			}
		}
		if repo == nil {
			continue
		}
		if sub == nil || sub.Repo != repo {
			sub = c.submoduleAt(link, repo)
			if err := emptyDir(sub.State); err != nil {
				return err
			}
		}
		if err := sub.moveTo(ctx, link.Commit, keep.below(link.Path)); err != nil {
			return err
		}
		c.submodules[link.Path] = sub
	}
	return ctx.Err()
}

func (c *checkout) submoduleAt(link git.Gitlink, repo *git.Repo) *checkout {
	return &checkout{pool: c.pool, Worktree: git.Worktree{
		Repo: repo, Dir: filepath.Join(c.Dir, link.Path), State: filepath.Join(c.State, "modules", git.Escape(link.Path)),
	}}
}

// findSubmodules recalls the submodules that were checked out before a crash.
func (c *checkout) findSubmodules(ctx context.Context) error {
	links, err := c.Repo.Submodules(ctx, c.start)
	c.submodules = map[string]*checkout{}
	for _, link := range links {
		sub := c.submoduleAt(link, c.pool.cloneOf(ctx, c.Repo, link))
		if sub.Repo == nil || !isDir(sub.State) {
			continue
		}
		sub.start, c.submodules[link.Path] = link.Commit, sub
		if err := sub.findSubmodules(ctx); err != nil {
			return err
		}
	}
	return err
}

// saveSubmodules keeps what was done inside submodules, under the same ref
// names in the user's clones of them. Only a commit there can land.
func (c *checkout) saveSubmodules(ctx context.Context, keepRef string) error {
	if keepRef == "" {
		return nil
	}
	for _, sub := range c.submodules {
		activity, err := sub.Activity(ctx, sub.start)
		if err != nil {
			return err
		}
		head := cmp.Or(activity.Head, sub.start)
		if head != sub.start {
			if err := sub.keepSides(ctx, keepRef, []string{head}); err != nil {
				return err
			}
		}
		if _, err := sub.keepIfChanged(ctx, keepRef, nil); err != nil {
			return err
		}
	}
	return nil
}

// cloneOf returns the user's clone of a submodule, or nil if none has the commit.
func (p *Pool) cloneOf(ctx context.Context, parent *git.Repo, link git.Gitlink) *git.Repo {
	p.mu.Lock()
	defer p.mu.Unlock()
	// A linked worktree has often not cloned what the main checkout has.
	for _, top := range []string{parent.Root, filepath.Dir(parent.CommonDir)} {
		dir := filepath.Join(top, link.Path)
		if p.submodules[dir] == nil {
			if !exists(filepath.Join(dir, ".git")) {
				continue
			}
			repo, err := git.Open(ctx, dir)
			if err != nil {
				continue
			}
			p.submodules[dir] = repo
		}
		if _, err := p.submodules[dir].Resolve(ctx, link.Commit); err == nil {
			return p.submodules[dir]
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
