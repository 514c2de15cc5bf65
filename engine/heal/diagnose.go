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
	// mostLocated bounds the failed tests whose imports are followed.
	mostLocated = 50
)

// diagnose asks the diagnoser where the fault is, and checks that for itself.
func (h *healing) diagnose(ctx context.Context) error {
	o, err := h.send(ctx, builtins.RoleDiagnoser, diagnoserPrompt)
	if err != nil || h.stop != nil {
		return err
	}
	if h.graph, err = testdiff.Imports(ctx, h.Repo, h.snapshot); err != nil {
		return err
	}
	said, facts := o.Facts.Agent, &h.Facts.Heal
	blamed := h.locate(said.File, said.Line)
	facts.Kind = hyphenate(said.Kind)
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
	plainWord  = regexp.MustCompile(`[\pL\pN]+`)
	camelHump  = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	lineSuffix = regexp.MustCompile(`:(\d+)(?::\d+)?$`)
)

// hyphenate reads NullReference, null_reference and "Null reference" alike.
func hyphenate(kind string) string {
	return strings.Join(plainWord.FindAllString(strings.ToLower(camelHump.ReplaceAllString(kind, "$1-$2")), -1), "-")
}

// locate reads a place as a model may write it: with the worktree's path, from
// the command's folder, as the trace has it, cut short, or with the line after it.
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
	if slices.Contains(h.files, file) {
		return place{file, line}
	}
	if below := path.Join(h.folder, file); slices.Contains(h.files, below) {
		return place{below, line}
	}
	named := scope.Named(file, h.files)
	if len(named) == 1 && (strings.HasSuffix(named[0], "/"+file) || strings.Contains(h.Facts.Heal.Trace, file)) {
		file = named[0]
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
	facts.PlaceExists = blamed.line > 0 && blamed.line <= len(slices.Collect(bytes.Lines(contents[blamed.file])))+h.Facts.Settings.HealLineSlack
	facts.Reached = h.reaches(blamed.file)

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

// reaches follows imports from the failed tests, the trace and the command, and
// from the files that those name, as a test does the program that it starts.
func (h *healing) reaches(file string) bool {
	starts, failed := slices.Clone(h.failure.named), h.unfixed.Facts.Tests.Failed
	for _, test := range failed[:min(len(failed), mostLocated)] {
		starts = append(starts, h.graph.Locate(test, h.folder)...)
	}
	if !slices.ContainsFunc(starts, imports.Reads) { // it does not say which part failed
		starts = append(starts, h.graph.Swept(h.event.Command, h.folder)...)
	}
	starts = append(starts, h.graph.Started(h.event.Command+" "+strings.Join(h.failure.named, " "), h.folder)...)
	var literals []string
	for _, start := range starts {
		literals = append(literals, h.graph.Strings(start)...)
	}
	spelled := strings.Join(literals, " ") // as a command, where a test starts one
	starts = slices.Concat(starts, scope.Named(spelled, h.files), h.graph.Swept(" "+spelled, h.folder))
	return file == h.failure.origin.file || h.graph.Reach(starts...).Has(file)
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
