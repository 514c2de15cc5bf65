package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// CheckoutState returns the dirty paths of the user's checkout, each with a
// fingerprint that changes when the file does. It takes no lock and writes nothing.
func (r *Repo) CheckoutState(ctx context.Context) (map[string]string, error) {
	out, err := r.git(ctx, "status", "--porcelain=v1", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	state := map[string]string{}
	for _, record := range records(out) {
		status, path := record[:2], record[3:]
		state[path] += status
		if info, err := os.Lstat(filepath.Join(r.Root, path)); err == nil {
			state[path] += fmt.Sprint(" ", info.Size(), info.ModTime().UnixNano())
		}
	}
	return state, nil
}

// Untracked returns the untracked files of the user's checkout that match
// patterns, which are written as in .gitignore.
func (r *Repo) Untracked(ctx context.Context, patterns []string) ([]string, error) {
	args := []string{"ls-files", "-z", "--others", "--ignored"}
	for _, pattern := range patterns {
		args = append(args, "--exclude="+pattern)
	}
	out, err := r.git(ctx, args...)
	return records(out), err
}

// CheckoutFiles returns the files of the user's checkout that are tracked, or not ignored.
func (r *Repo) CheckoutFiles(ctx context.Context) ([]string, error) {
	out, err := r.git(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate")
	return records(out), err
}
