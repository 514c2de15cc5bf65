package engine

import (
	"cmp"
	"context"
	"errors"

	"runplan/builtins"
	"runplan/engine/fault"
	"runplan/engine/internal/step"
)

// A Consultation puts questions to an agent outside any run, in a worktree of
// the repository's HEAD. Nothing that it writes lands, and Close leaves no trace.
type Consultation struct {
	errand *Errand
	work   string // what the agent has written so far
}

// Answer is what an agent gave.
type Answer struct {
	Said  string            // its summary, or else its output
	Files map[string][]byte // those that differ from HEAD
}

// Consult prepares the implementer's seat, at its high tier, for questions.
func Consult(ctx context.Context, o Options) (*Consultation, error) {
	e, err := NewErrand(ctx, o, "")
	if err != nil {
		return nil, err
	}
	if err := e.Begin(ctx, e.Head, ""); err != nil {
		e.Close()
		return nil, err
	}
	return &Consultation{errand: e, work: e.Head}, nil
}

// Ask renders a prompt block for a task and a failure, which may be zero, and
// sends it. The agent sees what it wrote for earlier questions.
func (c *Consultation) Ask(ctx context.Context, prompt string, task builtins.TaskFacts, failure builtins.FailureFacts) (Answer, error) {
	e, f := c.errand, c.errand.Facts
	f.Task, f.Failure = task, failure
	f.Agent = builtins.AgentFacts{Role: builtins.RoleImplementer, Tier: builtins.TierHigh}
	o, verdict, err := e.Send(ctx, prompt, f, step.Dispatch{Base: e.Head, From: c.work, Bare: true})
	if err != nil {
		return Answer{}, err
	}
	if verdict.Class != "" {
		return Answer{}, fault.Refused(verdict.Class, errors.New(explain(cmp.Or(o.Facts.Error, verdict.Message), verdict.Evidence, "")))
	}
	c.work = o.Commit
	files, err := c.written(ctx)
	return Answer{Said: cmp.Or(o.Facts.Agent.Summary, o.Facts.Output), Files: files}, err
}

func (c *Consultation) written(ctx context.Context) (map[string][]byte, error) {
	changes, err := c.errand.Repo.Diff(ctx, c.errand.Head, c.work)
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return c.errand.Repo.ReadFiles(ctx, c.work, paths)
}

// Close removes the worktree, the logs and the refs.
func (c *Consultation) Close() { c.errand.Close() }
