package slot

import (
	"context"
	"errors"

	"runplan/engine/internal/git"
)

// mostRefused is where a few bad files end, and trouble with the machine begins.
const mostRefused = 20

var errTooManyRefused = errors.New("git refuses too many files")

// keepWhatGitTakes points the lease's ref at the work less the files that git
// will not add, such as one under a folder called .GIT. The slot still counts
// as unsaved, so those files stay where they are.
func (s *Slot) keepWhatGitTakes(ctx context.Context, parent, message string) error {
	c, ref := s.top, s.note.KeepRef
	paths, err := c.Unstaged(ctx)
	if err != nil {
		return err
	}
	if err := c.addEach(ctx, paths, new(int)); err != nil {
		return err
	}
	tree, err := c.WriteTree(ctx)
	if err == nil {
		tree, err = c.withoutStrays(ctx, tree, s.note.Excluded)
	}
	if err != nil {
		return err
	}
	if _, err = c.Repo.Resolve(ctx, ref); errors.Is(err, git.ErrNoSuchRevision) { // never in the place of what is kept already
		_, err = c.keep(ctx, ref, tree, parent, message)
	}
	return err
}

// addEach halves a list that git refuses, down to the files that are to blame.
func (c *checkout) addEach(ctx context.Context, paths []string, refused *int) error {
	switch {
	case c.Add(ctx, paths) == nil:
		return nil
	case len(paths) > 1:
		if err := c.addEach(ctx, paths[:len(paths)/2], refused); err != nil {
			return err
		}
		return c.addEach(ctx, paths[len(paths)/2:], refused)
	}
	if *refused++; *refused > mostRefused {
		return errTooManyRefused
	}
	return nil
}
