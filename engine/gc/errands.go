package gc

import (
	"context"
	"fmt"
	"path/filepath"

	"runplan/engine/internal/slot"
)

// sortErrand lists the worktrees of a command that is no run, such as land, heal
// or a dry run, and reports whether the folder is one's. Such a command keeps
// nothing there: had it been interrupted and not killed, it would have removed them.
func (r *run) sortErrand(ctx context.Context) bool {
	dir := filepath.Join(r.slots, r.folder)
	marked, owner := slot.IsTransient(dir)
	if !marked || r.refs[r.branch()] != "" {
		return false
	}
	l := Leftover{Kind: kindWorktree, Name: dir, Bytes: folderBytes(dir)}
	if owner != nil {
		l.State, l.Reason = Active, fmt.Sprintf("A command is using it, as pid %d on %s.", owner.PID, owner.Host)
	} else {
		l.State, l.Action, l.Reason = Archived, Delete, "A killed land, heal, triage or dry run left it, and nothing goes on from it."
		l.act = func(ctx context.Context) ([]string, error) {
			end, err := slot.NewPool(r.repo, dir).Transient()
			if err != nil {
				return nil, err
			}
			defer end()
			return nil, r.repo.DropRefs(ctx, r.refs)
		}
	}
	r.add(ctx, l)
	return true
}
