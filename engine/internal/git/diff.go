package git

import (
	"context"
	"slices"
	"strings"
)

// FileChange is one path that differs between two trees.
type FileChange struct {
	Path   string
	Status byte // Added, Modified, Deleted or changed in Type, by initial
}

// Diff returns what differs between two commits or trees, sorted by path. A
// rename is a deletion and an addition.
func (r *Repo) Diff(ctx context.Context, from, to string) ([]FileChange, error) {
	trees, err := r.treesOf(ctx, from, to)
	if err != nil {
		return nil, err
	}
	changes, err := r.diff(ctx, nil, "", trees[0], trees[1])
	slices.SortFunc(changes, func(a, b FileChange) int { return strings.Compare(a.Path, b.Path) })
	return changes, err
}

func (r *Repo) diff(ctx context.Context, changes []FileChange, prefix, from, to string) ([]FileChange, error) {
	if from == to {
		return changes, nil
	}
	before, err := r.Entries(ctx, from)
	if err != nil {
		return nil, err
	}
	after, err := r.Entries(ctx, to)
	if err != nil {
		return nil, err
	}
	for _, name := range differingNames(before, after) {
		was, is := Find(before, name), Find(after, name)
		if status := statusOf(was.Kind, is.Kind); status != 0 {
			changes = append(changes, FileChange{prefix + name, status})
		}
		if changes, err = r.diff(ctx, changes, prefix+name+"/", was.subtree(), is.subtree()); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// differingNames walks two sorted lists side by side.
func differingNames(before, after []Entry) (names []string) {
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].Name < after[0].Name:
			names, before = append(names, before[0].Name), before[1:]
		case len(before) == 0 || after[0].Name < before[0].Name:
			names, after = append(names, after[0].Name), after[1:]
		default:
			if before[0] != after[0] {
				names = append(names, before[0].Name)
			}
			before, after = before[1:], after[1:]
		}
	}
	return names
}

// statusOf names the change between two entries that differ; 0 if neither is a leaf.
func statusOf(was, is Kind) byte {
	existed, exists := was != 0 && was != Folder, is != 0 && is != Folder
	switch {
	case existed && exists && was != is:
		return 'T'
	case existed && exists:
		return 'M'
	case existed:
		return 'D'
	case exists:
		return 'A'
	}
	return 0
}

// Patch returns the unified diff between two commits or trees, without renames.
func (r *Repo) Patch(ctx context.Context, from, to string) (string, error) {
	trees, err := r.treesOf(ctx, from, to)
	if err != nil || trees[0] == trees[1] {
		return "", err
	}
	return r.git(ctx, "diff-tree", "-r", "-p", "--no-renames", "--no-color", "--no-ext-diff", "--no-textconv",
		"--ignore-submodules=none", trees[0], trees[1], "--")
}

func (r *Repo) treesOf(ctx context.Context, commits ...string) (trees []string, err error) {
	trees = make([]string, len(commits))
	for i, commit := range commits {
		if trees[i], err = r.Tree(ctx, commit); err != nil {
			return nil, err
		}
	}
	return trees, nil
}
