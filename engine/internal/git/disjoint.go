package git

import (
	"context"
	"errors"
	"maps"
	"slices"
)

// errNeedsGit says that a merge takes more than putting two trees together.
var errNeedsGit = errors.New("only git can make this merge")

// mergeDisjoint merges trees whose sides changed different files and deleted
// none, as most tasks do, without starting a process. Any deletion is left to
// git, since it may be half of a rename that the other side has to follow.
func (r *Repo) mergeDisjoint(ctx context.Context, base, ours, theirs string) (string, error) {
	for _, side := range []string{ours, theirs} {
		changes, err := r.diff(ctx, nil, "", base, side)
		if err != nil {
			return "", err
		}
		for _, change := range changes {
			if change.Status == 'D' {
				return "", errNeedsGit
			}
		}
	}
	return r.mergeFolders(ctx, base, ours, theirs)
}

func (r *Repo) mergeFolders(ctx context.Context, base, ours, theirs string) (string, error) {
	var lists [3][]Entry
	for i, id := range []string{base, ours, theirs} {
		var err error
		if lists[i], err = r.Entries(ctx, id); err != nil {
			return "", err
		}
	}
	taken := map[string]Entry{}
	for _, name := range differingNames(lists[0], lists[2]) {
		was, our, their := Find(lists[0], name), Find(lists[1], name), Find(lists[2], name)
		switch {
		case their.Kind == 0:
			return "", errNeedsGit
		case our == was || our == their:
		case our.Kind == Folder && their.Kind == Folder:
			var err error
			if their.ID, err = r.mergeFolders(ctx, was.subtree(), our.ID, their.ID); err != nil {
				return "", err
			}
		default:
			return "", errNeedsGit
		}
		taken[name] = their
	}
	merged := slices.DeleteFunc(slices.Clone(lists[1]), func(e Entry) bool { return taken[e.Name].Kind != 0 })
	tree, err := r.writeTree(ctx, slices.AppendSeq(merged, maps.Values(taken)))
	if err != nil { // from 2.40, git takes no tree this way that fsck would remark on
		return "", errNeedsGit
	}
	return tree, nil
}
