package git

import (
	"bytes"
	"context"
	"io"
)

// ShowPatch streams the diff between two commits as a person wants to read it:
// with renames, and with very large files only named.
func (r *Repo) ShowPatch(ctx context.Context, w io.Writer, from, to string) error {
	trees, err := r.treesOf(ctx, from, to)
	if err != nil || trees[0] == trees[1] {
		return err
	}
	bounded, cancel := context.WithTimeout(ctx, r.patience)
	defer cancel()
	var stderr bytes.Buffer
	cmd := r.command(bounded, call{config: []string{"core.bigFileThreshold=8m"}, args: []string{
		"diff-tree", "-r", "-p", "-M", "--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none", trees[0], trees[1], "--",
	}})
	cmd.Stdout, cmd.Stderr = w, &stderr
	if err := cmd.Run(); err != nil {
		return &failure{"diff-tree", stderr.String(), err}
	}
	return nil
}
