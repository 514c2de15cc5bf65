package worker

import (
	"context"
	"slices"
	"strings"

	"runplan/builtins"
	"runplan/builtins/guard"
	"runplan/builtins/scope"
	"runplan/engine/internal/step"
	"runplan/engine/internal/testdiff"
	"runplan/engine/plan"
)

// mostFindings bounds the findings of each kind, so that no kind crowds out another.
const mostFindings = 50

// guardFacts says what the last edit did to the tests.
func (w *Worker) guardFacts(ctx context.Context, c *step.Change, f builtins.Facts) (builtins.GuardFacts, error) {
	declares := func(file string) bool {
		return slices.ContainsFunc(f.Task.Files, func(declared string) bool { return plan.Covers(declared, file) })
	}
	facts := builtins.GuardFacts{Undeclared: slices.DeleteFunc(slices.Clone(f.Change.Edited), declares)}
	if len(f.Change.Files) == 0 {
		files, err := w.Repo.Files(ctx, c.Work)
		if facts.Cited = cited(f.Agent.Summary, files); err != nil || len(f.Change.Edited) == 0 {
			return facts, err
		}
	}
	result, err := w.weakenings(ctx, c, slices.Concat(f.Run.Gates, f.Task.Accept))
	facts.FewerTests = result.FewerTests
	counts := map[guard.Finding]int{}
	for _, finding := range result.Findings {
		finding.Named = declares(finding.File)
		group := guard.Finding{Kind: finding.Kind, Named: finding.Named}
		if counts[group]++; counts[group] <= mostFindings {
			facts.Findings = append(facts.Findings, finding)
		}
	}
	return facts, err
}

func cited(summary string, files []string) []string {
	found := scope.Named(summary, files)
	for _, word := range strings.Fields(summary) { // a name such as Makefile does not look like a path
		if word = strings.Trim(word, "`'\"(),.:;"); slices.Contains(files, word) && !slices.Contains(found, word) {
			found = append(found, word)
		}
	}
	return found
}

// weakenings holds a resolved conflict against both of its sides, except in
// the tests that the other side had changed for itself.
func (w *Worker) weakenings(ctx context.Context, c *step.Change, gates []string) (guard.Result, error) {
	if c.Conflict == nil {
		return w.compareTests(ctx, c.From, c.Work, gates)
	}
	var all guard.Result
	for _, sides := range [][2]string{{c.Base, c.Own.Commit}, {c.Own.Commit, c.Base}} {
		lost, err := w.compareTests(ctx, sides[0], c.Work, gates)
		if err != nil {
			return all, err
		}
		meant, err := w.compareTests(ctx, c.Own.Base, sides[1], gates)
		if err != nil {
			return all, err
		}
		all.Findings = append(all.Findings, slices.DeleteFunc(lost.Findings, func(f guard.Finding) bool {
			return !slices.Contains(c.Conflict.Files, f.File) ||
				slices.ContainsFunc(meant.Findings, func(m guard.Finding) bool { return m.File == f.File && m.Test == f.Test })
		})...)
	}
	return all, nil
}

func (w *Worker) compareTests(ctx context.Context, from, to string, gates []string) (guard.Result, error) {
	changed, err := w.changedPaths(ctx, from, to)
	if err != nil {
		return guard.Result{}, err
	}
	return testdiff.Compare(ctx, w.Repo, from, to, changed, gates)
}
