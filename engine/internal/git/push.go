package git

import (
	"cmp"
	"context"
	"strings"
	"time"
)

const pushTimeout = 5 * time.Minute

// Push sends a branch to the default push remote, without force, and returns
// the remote's name.
func (r *Repo) Push(ctx context.Context, branch string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, pushTimeout)
	defer cancel()
	configured, _ := r.git(ctx, "config", "remote.pushDefault")
	remote, ref := cmp.Or(strings.TrimSpace(configured), "origin"), "refs/heads/"+branch
	_, err := r.git(ctx, "push", "--quiet", "--no-follow-tags", "--", remote, ref+":"+ref)
	return remote, err
}
