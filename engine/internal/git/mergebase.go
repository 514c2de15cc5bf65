package git

import (
	"context"
	"strings"
)

// MergeBase returns the commit at which two histories parted.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	out, err := r.git(ctx, "merge-base", "--end-of-options", a, b)
	return strings.TrimSpace(out), err
}
