package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"runplan/builtins"
	"runplan/engine/fault"
	"runplan/engine/internal/layout"
	"runplan/engine/internal/step"
	"runplan/engine/plan"
)

// A Consultation puts questions to an agent outside any run, in a worktree of
// the repository's HEAD. Nothing that it writes lands, and Close leaves no trace.
type Consultation struct {
	r     *runner
	work  string // what the agent has written so far
	asked int
}

// Answer is what an agent gave.
type Answer struct {
	Said  string            // its summary, or else its output
	Files map[string][]byte // those that differ from HEAD
}

// Consult prepares the implementer's seat, at its high tier, for questions.
func Consult(ctx context.Context, o Options) (*Consultation, error) {
	scratch, err := os.MkdirTemp("", "runplan-consult-")
	if err != nil {
		return nil, err
	}
	r, err := prepareFor(ctx, o, &plan.Plan{Name: filepath.Base(scratch)})
	if err != nil {
		return nil, errors.Join(err, os.Remove(scratch))
	}
	r.state, r.worker.State = scratch, scratch
	c := &Consultation{r: r}
	if err := c.open(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Consultation) open(ctx context.Context) (err error) {
	r := c.r
	if r.base, err = r.newBase(ctx); err != nil {
		return err
	}
	if len(r.facts.Run.Agents) == 0 {
		return fault.Refused(builtins.ClassUsage, errors.New("no coding agent was found. Install one, or name one with --agent."))
	}
	r.chooseGates()
	r.surveyPrivileges(ctx)
	detected, err := r.worker.DetectGates(ctx, r.base)
	c.work, r.facts.Run.Gates, r.worker.Runconfig = r.base, r.gateCommands(detected), r.runconfig(position{detected: detected})
	return err
}

// Ask renders a prompt block for a task and a failure, which may be zero, and
// sends it. The agent sees what it wrote for earlier questions.
func (c *Consultation) Ask(ctx context.Context, prompt string, task builtins.TaskFacts, failure builtins.FailureFacts) (Answer, error) {
	r, f := c.r, c.r.facts
	c.asked++
	f.Task, f.Failure = task, failure
	f.Agent = builtins.AgentFacts{Role: builtins.RoleImplementer, Tier: builtins.TierHigh, Tries: 1}
	f.Agent.Name = r.seats.chain(r.policy, f.Agent.Role, f.Agent.Tier)[0]
	text, err := r.policy.Prompt(prompt, f)
	if err != nil {
		return Answer{}, fault.Invalid(builtins.ClassPolicyInvalid, err)
	}
	launch, err := r.seats.launch(r.policy, f)
	if err != nil {
		return Answer{}, fault.Refused(builtins.ClassUsage, err)
	}
	o := r.worker.Do(ctx, step.Spec{Name: layout.StepName(task.ID, c.asked, prompt), Facts: f, Dispatch: &step.Dispatch{
		Base: r.base, From: c.work, Launch: launch, Prompt: text, Attempt: c.asked, Bare: true,
	}})
	if o.Failed {
		verdict := r.policy.Classify(o.Facts, nil)
		message := cmp.Or(o.Facts.Error, verdict.Message, fmt.Sprintf("The agent ended with exit %d.", o.Facts.Exit))
		return Answer{}, fault.Refused(verdict.Class, errors.New(explain(message, verdict.Evidence, "")))
	}
	c.work = o.Commit
	files, err := c.written(ctx)
	return Answer{Said: cmp.Or(o.Facts.Agent.Summary, o.Facts.Output), Files: files}, err
}

func (c *Consultation) written(ctx context.Context) (map[string][]byte, error) {
	changes, err := c.r.repo.Diff(ctx, c.r.base, c.work)
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return c.r.repo.ReadFiles(ctx, c.work, paths)
}

// Close removes the worktree, the logs and the refs.
func (c *Consultation) Close() {
	ctx, r := context.Background(), c.r
	_ = r.slots.Close()
	refs, _ := r.repo.Refs(ctx, r.name.Refs())
	for ref := range refs {
		_ = r.repo.DeleteRef(ctx, ref)
	}
	_ = os.RemoveAll(r.state)
	r.repo.Close()
}
