package heal

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"runplan/builtins"
	"runplan/builtins/guard"
	"runplan/builtins/imports"
	"runplan/builtins/scope"
	"runplan/engine/internal/git"
	"runplan/engine/internal/testdiff"
)

const (
	diagnoserPrompt = "heal-diagnoser"
	// These bound the search for a way from the failure to the blamed file.
	longestScript = 64 << 10
	mostLocated   = 50
)

// diagnose asks the diagnoser where the fault is, and checks that for itself.
func (h *healing) diagnose(ctx context.Context) error {
	o, err := h.send(ctx, builtins.RoleDiagnoser, diagnoserPrompt)
	if err != nil || h.stop != nil {
		return err
	}
	said, facts := o.Facts.Agent, &h.Facts.Heal
	blamed := h.locate(said.File, said.Line)
	facts.Kind = strings.Join(kindWord.FindAllString(strings.ToLower(said.Kind), -1), "-")
	facts.File, facts.Line, facts.Summary, facts.Wrote = blamed.file, blamed.line, h.Relative(said.Summary), o.Commit != h.snapshot
	if err := h.checkPlace(ctx, blamed); err != nil {
		return err
	}
	var reasons []string
	facts.Confidence, reasons = h.Policy.Confidence(h.Facts)
	h.event.Confidence = facts.Confidence
	h.event.Diagnosis = &Diagnosis{Kind: facts.Kind, File: facts.File, Line: facts.Line, Summary: facts.Summary, Points: reasons}
	h.say("%s, with confidence %d", h.event.Diagnosis.headline(), facts.Confidence)

	var suspects []string
	if blamed.file != "" {
		suspects = append(suspects, blamed.file)
	}
	// Where the error was raised counts whatever the diagnoser says.
	if origin := h.failure.origin.file; origin != "" && origin != blamed.file && !guard.Reads(origin, nil) {
		suspects = append(suspects, origin)
	}
	return h.concerns(ctx, suspects)
}

var (
	kindWord   = regexp.MustCompile(`[\pL\pN]+`)
	lineSuffix = regexp.MustCompile(`:(\d+)(?::\d+)?$`)
)

// locate reads a place as a model may write it: with the worktree's path, from
// the command's folder, or with the line after the file.
func (h *healing) locate(file string, line int) place {
	if m := lineSuffix.FindStringSubmatch(file); m != nil {
		if file = strings.TrimSuffix(file, m[0]); line == 0 {
			line, _ = strconv.Atoi(m[1])
		}
	}
	if file == "" {
		return place{}
	}
	file = path.Clean(strings.TrimPrefix(h.Relative(file), h.Repo.Root+"/"))
	if below := path.Join(h.folder, file); !slices.Contains(h.files, file) && slices.Contains(h.files, below) {
		file = below
	}
	return place{file, line}
}

// checkPlace gathers the evidence for a place that needs no model's word.
func (h *healing) checkPlace(ctx context.Context, blamed place) error {
	if !slices.Contains(h.files, blamed.file) {
		return nil
	}
	facts := &h.Facts.Heal
	contents, err := h.Repo.ReadFiles(ctx, h.snapshot, []string{blamed.file})
	if err != nil {
		return err
	}
	facts.PlaceExists = blamed.line > 0 && blamed.line <= len(slices.Collect(bytes.Lines(contents[blamed.file])))

	if facts.Reached, err = h.reaches(ctx, blamed.file); err != nil {
		return err
	}

	recent, err := h.Repo.Latest(ctx, h.Head, h.Facts.Settings.HealRecentCommits)
	if err != nil {
		return err
	}
	if h.snapshot != h.Head {
		recent = append(recent, h.snapshot) // the uncommitted edits
	}
	touching, err := h.Repo.Touching(ctx, h.snapshot, blamed.file)
	facts.Recent = slices.ContainsFunc(touching, func(m git.Message) bool {
		return m.Commit == h.snapshot && h.snapshot != h.Head || slices.Contains(recent, m.Commit)
	})
	return err
}

// involved lists the files that the trace or the command names.
func (h *healing) involved() []string {
	return slices.Concat(h.failure.named, scope.Named(strings.Join(h.options.Command, " "), h.files))
}

// reaches follows imports from the failed tests and the files involved. A script
// in another language is taken to import the files that it names.
func (h *healing) reaches(ctx context.Context, file string) (bool, error) {
	graph, err := testdiff.Imports(ctx, h.Repo, h.snapshot)
	if err != nil {
		return false, err
	}
	starts := h.involved()
	scripts, err := h.Repo.ReadFiles(ctx, h.snapshot, slices.DeleteFunc(slices.Clone(starts), imports.Reads))
	for _, text := range scripts {
		starts = append(starts, scope.Named(string(text[:min(len(text), longestScript)]), h.files)...)
	}
	failed := h.unfixed.Facts.Tests.Failed
	for _, test := range failed[:min(len(failed), mostLocated)] {
		starts = append(starts, graph.Locate(test, h.folder)...)
	}
	return file == h.failure.origin.file || graph.Reach(starts...).Has(file), err
}

// concerns names the files that the policy is to judge, with their security commits.
func (h *healing) concerns(ctx context.Context, files []string) error {
	facts := &h.Facts.Heal
	facts.Files, facts.SecurityCommits = files, nil
	for _, file := range files {
		if !slices.Contains(h.files, file) {
			continue
		}
		touching, err := h.Repo.Touching(ctx, h.snapshot, file)
		if err != nil {
			return err
		}
		for _, commit := range touching {
			if h.security.FindString(commit.Text) != "" { // so an empty pattern finds none
				facts.SecurityCommits = append(facts.SecurityCommits, file+": "+oneLine(commit))
			}
		}
	}
	return nil
}
