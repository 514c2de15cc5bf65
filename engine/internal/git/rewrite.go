package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// KindAt says what a commit has at a path.
func (r *Repo) KindAt(ctx context.Context, commit, path string) (Kind, error) {
	entry, err := r.entryAt(ctx, commit, path)
	return entry.Kind, err
}

func (r *Repo) entryAt(ctx context.Context, commit, path string) (Entry, error) {
	root, err := r.Tree(ctx, commit)
	if err != nil {
		return Entry{}, err
	}
	return r.lookUp(ctx, root, path)
}

// Restore returns a commit's tree with some paths as they are in another.
func (r *Repo) Restore(ctx context.Context, commit, from string, paths []string) (tree string, err error) {
	tree, err = r.Tree(ctx, commit)
	for _, path := range paths {
		var entry Entry
		if err == nil {
			entry, err = r.entryAt(ctx, from, path)
		}
		if err == nil {
			tree, err = r.put(ctx, tree, path, entry)
		}
	}
	return tree, err
}

// Rewrite returns a commit's tree with new contents in some files.
func (r *Repo) Rewrite(ctx context.Context, commit string, contents map[string][]byte) (tree string, err error) {
	if tree, err = r.Tree(ctx, commit); err != nil {
		return "", err
	}
	for path, content := range contents {
		old, err := r.lookUp(ctx, tree, path)
		if err != nil {
			return "", err
		}
		blob, err := r.run(ctx, call{args: []string{"hash-object", "-w", "--no-filters", "--stdin"}, stdin: string(content)})
		if err != nil {
			return "", err
		}
		if tree, err = r.put(ctx, tree, path, Entry{ID: strings.TrimSpace(blob), Kind: File, mode: cmp.Or(old.mode, "100644")}); err != nil {
			return "", err
		}
	}
	return tree, nil
}

var objectTypes = map[Kind]string{File: "blob", Link: "blob", Folder: "tree", Submodule: "commit"}

// put returns a tree with an entry at a path. The zero Entry removes the path,
// and with it the folders that it leaves empty.
func (r *Repo) put(ctx context.Context, tree, path string, entry Entry) (string, error) {
	entries, err := r.Entries(ctx, tree)
	if err != nil {
		return "", err
	}
	name, below, nested := strings.Cut(path, "/")
	if nested {
		if entry, err = r.putBelow(ctx, Find(entries, name), below, entry); err != nil {
			return "", err
		}
	}
	entry.Name = name
	entries = slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Name == name })
	var listing strings.Builder
	for _, e := range append(entries, entry) {
		if e.Kind != 0 {
			fmt.Fprintf(&listing, "%s %s %s\t%s\x00", e.mode, objectTypes[e.Kind], e.ID, e.Name)
		}
	}
	// A partial clone does not have every object that its trees name.
	id, err := r.run(ctx, call{args: []string{"mktree", "-z", "--missing"}, stdin: listing.String()})
	return strings.TrimSpace(id), err
}

func (r *Repo) putBelow(ctx context.Context, folder Entry, path string, entry Entry) (Entry, error) {
	id, err := r.put(ctx, folder.subtree(), path, entry)
	if err != nil {
		return Entry{}, err
	}
	if left, err := r.Entries(ctx, id); len(left) == 0 {
		return Entry{}, err
	}
	return Entry{ID: id, Kind: Folder, mode: "40000"}, nil
}
