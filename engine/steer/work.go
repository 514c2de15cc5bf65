package steer

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"runplan/engine"
	"runplan/engine/internal/git"
	"runplan/engine/internal/layout"
	"runplan/engine/internal/record"
)

// addWork pins what a task's rescue branch holds now.
func (r *run) addWork(ctx context.Context, task record.Result, request *record.Request, reply *Reply) error {
	afresh := r.advise(task.ID, "`runplan retry RUN TASK` starts it afresh.")
	if request.Work = cmp.Or(task.Work, r.latestRescue(ctx, task.ID)); request.Work == "" {
		return refused("%s has no rescued work to go on from. %s", task.ID, afresh)
	}
	rev := request.Work // a bare commit, where no branch could be made
	if strings.HasPrefix(rev, "rescue") {
		rev = layout.Heads + rev
	}
	var err error
	if request.Commit, err = r.repo.Resolve(ctx, rev); err != nil {
		return refused("the work of %s was on %s, which is gone. Put that branch back, or %s", task.ID, request.Work, afresh)
	}
	if request.Base, err = r.fork(ctx, request.Commit); err != nil {
		return refused("%s shares no history with %s. Rebase it onto that, or %s", request.Work, r.name.Branch(), afresh)
	}
	line, err := r.repo.Log(ctx, request.Base, request.Commit)
	if err == nil && len(line) == 0 {
		return refused("%s holds nothing that %s lacks. %s", request.Work, r.name.Branch(), afresh)
	}
	for _, logged := range line {
		request.Line = append(request.Line, logged.Commit)
	}
	if dir, _ := r.repo.CheckedOutIn(ctx, rev); dir != "" && hasEdits(ctx, dir) {
		reply.Warnings = append(reply.Warnings, request.Work+" is checked out in "+dir+" with changes that are not committed. Only its commits are taken.")
	}
	return err
}

// fork is where a commit's history leaves the integration branch.
func (r *run) fork(ctx context.Context, commit string) (string, error) {
	return r.repo.MergeBase(ctx, commit, layout.Heads+r.name.Branch())
}

// latestRescue finds work that the report no longer names, or that a start after a crash saved.
func (r *run) latestRescue(ctx context.Context, task string) (branch string) {
	prefix := layout.Heads + r.name.Rescues() + git.Escape(task) + "-"
	refs, _ := r.repo.Refs(ctx, prefix)
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		if !strings.Contains(ref[len(prefix):], "-") { // or it is that of a task with a longer id
			branch = strings.TrimPrefix(ref, layout.Heads)
		}
	}
	return branch
}

func hasEdits(ctx context.Context, dir string) bool {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return false
	}
	defer repo.Close()
	edits, _ := repo.CheckoutState(ctx)
	return len(edits) > 0
}

// refuseRescuedJudges keeps an agent's edits to the plan or the policy from
// judging a retry, as they would while its rescue branch is checked out.
func (r *run) refuseRescuedJudges(ctx context.Context, o engine.Options) error {
	checkout, err := git.Open(ctx, o.Dir)
	if err != nil {
		return err
	}
	defer checkout.Close()
	head, _ := checkout.HeadRef(ctx)
	if !strings.HasPrefix(head, layout.Heads+r.name.Rescues()) {
		return nil
	}
	fork, err := r.fork(ctx, head)
	if err != nil {
		return err
	}
	tip, _ := r.repo.Resolve(ctx, head)
	changes, err := r.repo.Diff(ctx, fork, tip)
	for _, change := range changes {
		changed := strings.ToLower(filepath.Join(o.Dir, change.Path) + "/")
		for _, judge := range append([]string{filepath.Join(o.Dir, ".runplan"), o.Plan}, o.Policies...) {
			if judge, _ = filepath.Abs(judge); strings.HasPrefix(changed, strings.ToLower(judge)+"/") {
				return refused("%s is checked out, and changes %s, which would then judge its own work. Switch back to your own branch first.",
					strings.TrimPrefix(head, layout.Heads), change.Path)
			}
		}
	}
	return err
}
