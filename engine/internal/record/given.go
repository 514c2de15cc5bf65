package record

import (
	"context"
	"path/filepath"
	"slices"

	"runplan/engine/internal/git"
)

// Given is what a start's command line said, less its permissions: all that
// `retry`, `resume` and `land` may take over. A relative path is from Dir.
type Given struct {
	Dir       string   `json:"dir"` // the checkout
	Agent     string   `json:"agent,omitempty"`
	Wrapper   string   `json:"wrapper,omitempty"` // instead of Agent
	Policies  []string `json:"policies,omitempty"`
	Only      string   `json:"only,omitempty"`
	Format    string   `json:"format,omitempty"`
	Tag       string   `json:"tag,omitempty"`
	Batch     bool     `json:"batch,omitempty"`
	Jobs      int      `json:"jobs,omitempty"`
	Offline   bool     `json:"offline,omitempty"`
	BudgetUSD float64  `json:"budgetUsd,omitempty"`
}

// Located returns a start whose paths are absolute, and right for where the
// repository is now.
func (s Start) Located(ctx context.Context, repo *git.Repo) Start {
	s.Given.Dir, s.Given.Policies = s.Given.checkout(ctx, repo), slices.Clone(s.Given.Policies)
	locate := func(path *string) {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(s.Given.Dir, *path)
		}
	}
	locate(&s.Plan)
	locate(&s.Given.Wrapper)
	for i := range s.Given.Policies {
		locate(&s.Given.Policies[i])
	}
	return s
}

// checkout is the one that the run was started in, unless that is gone or
// belongs to another copy of the repository.
func (g Given) checkout(ctx context.Context, repo *git.Repo) string {
	if g.Dir != "" && g.Dir != repo.Root {
		if then, err := git.Open(ctx, g.Dir); err == nil {
			defer then.Close()
			if then.CommonDir == repo.CommonDir {
				return then.Root
			}
		}
	}
	return repo.Root
}
