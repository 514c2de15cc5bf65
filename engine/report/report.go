// Package report tells a person how a run ended.
package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"runplan/builtins/logtext"
	"runplan/engine"
	"runplan/engine/internal/record"
)

// The table keeps to a terminal's width; the sections below it have the rest.
const (
	titleWidth   = 44
	mostEvidence = 12
)

// Text lays out a result: a table of tasks, then what needs a person, then
// where to look.
func Text(r *engine.Result) string {
	var b strings.Builder
	if r.Schedule != nil {
		writeSchedule(&b, r)
		writeNotes(&b, r.Summary)
		return b.String()
	}
	writeTable(&b, r.Summary)
	writeStopped(&b, r.Summary)
	writeNotes(&b, r.Summary)
	writeClosing(&b, r)
	return b.String()
}

func writeTable(b *strings.Builder, s *engine.Summary) {
	remarks := remarksOn(s)
	table := tabwriter.NewWriter(b, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "\nTASK\tRESULT\tTITLE\tDETAIL")
	for _, task := range s.Tasks {
		detail := remarks[task.ID]
		switch task.Status {
		case record.StatusLanded:
			detail = append([]string{record.Short(task.Commit)}, detail...)
		case record.StatusSkipped:
			detail = []string{task.Reason}
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", cell(task.ID), task.Status, shorten(cell(task.Title)), cell(strings.Join(detail, ", ")))
	}
	_ = table.Flush()
}

func remarksOn(s *engine.Summary) map[string][]string {
	remarks := map[string][]string{}
	for _, repaired := range s.Repaired {
		remarks[repaired.Task] = append(remarks[repaired.Task], fmt.Sprintf("%s (%s)", repaired.FailClass, repaired.Action))
	}
	for _, id := range s.Unverified {
		remarks[id] = append(remarks[id], "unverified")
	}
	for _, stopped := range [][]record.Stopped{s.Quarantined, s.Pending} {
		for _, task := range stopped {
			remarks[task.Task] = []string{task.FailClass}
		}
	}
	return remarks
}

func writeStopped(b *strings.Builder, s *engine.Summary) {
	for _, task := range s.Quarantined {
		fmt.Fprintf(b, "\n%s is quarantined: %s\n", cell(task.Task), task.FailClass)
		writeReason(b, task)
	}
	// A hold leaves many tasks pending for one reason, which is given once.
	var ids, work []string
	for i, task := range s.Pending {
		if ids = append(ids, cell(task.Task)); task.Work != "" {
			work = append(work, task.Work)
		}
		if i+1 < len(s.Pending) && s.Pending[i+1].Message == task.Message {
			continue
		}
		fmt.Fprintf(b, "\nPending, as %s: %s\n", task.FailClass, strings.Join(ids, ", "))
		task.Work = strings.Join(work, "\n")
		writeReason(b, task)
		ids, work = nil, nil
	}
}

func writeReason(b *strings.Builder, task record.Stopped) {
	field := func(name, text string) {
		if text != "" {
			fmt.Fprintf(b, "  %-5s %s\n", name, strings.ReplaceAll(strings.TrimRight(text, "\n "), "\n", "\n        "))
		}
	}
	field("why", task.Message)
	evidence := slices.DeleteFunc(slices.Clone(task.Evidence), func(line string) bool { return strings.HasSuffix(task.Message, " "+line) })
	for i, line := range evidence {
		if i == mostEvidence {
			field("", fmt.Sprintf("| and %s more", record.Count(len(evidence)-i, "line")))
			break
		}
		field("", "| "+strings.ReplaceAll(line, "\n", "\n| "))
	}
	field("work", task.Work)
	field("log", task.Log)
	field("next", task.Next)
}

func writeNotes(b *strings.Builder, s *engine.Summary) {
	if len(s.Notes)+len(s.Unverified) > 0 {
		b.WriteString("\nNotes\n")
	}
	if len(s.Unverified) > 0 {
		fmt.Fprintf(b, "  - Nothing verified: %s.\n", cell(strings.Join(s.Unverified, ", ")))
	}
	for _, note := range s.Notes {
		prefix := ""
		if note.Task != "" {
			prefix = cell(note.Task) + ": "
		}
		fmt.Fprintf(b, "  - %s%s [%s]\n", prefix, strings.ReplaceAll(note.Message, "\n", "\n    "), note.Topic)
	}
}

func writeClosing(b *strings.Builder, r *engine.Result) {
	counts := []string{fmt.Sprintf("%d of %s landed on %s", len(r.Landed), record.Count(len(r.Tasks), "task"), r.Branch)}
	for _, group := range []struct {
		n    int
		name string
	}{{len(r.Quarantined), "quarantined"}, {len(r.Skipped), "skipped"}, {len(r.Pending), "pending"}} {
		if group.n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", group.n, group.name))
		}
	}
	if r.CostUSD > 0 {
		counts = append(counts, fmt.Sprintf("agents reported $%.2f", r.CostUSD))
	}
	fmt.Fprintf(b, "\n%s.\n", strings.Join(counts, "; "))
	if len(r.Landed) > 0 {
		fmt.Fprintf(b, "  review   git log -p %s..%s\n", record.Short(r.BaseSha), r.Branch)
	}
	fmt.Fprintf(b, "  sandbox  %s\n", r.Sandbox)
	fmt.Fprintf(b, "  journal  %s\n", filepath.Join(r.State, "journal.jsonl"))
	if len(r.Landed) < len(r.Tasks) {
		b.WriteString("The same command again redoes only what did not land.\n")
	}
}

func writeSchedule(b *strings.Builder, r *engine.Result) {
	fmt.Fprintf(b, "\nThe run could start: %s would go to %s, in this order.\n", record.Count(len(r.Pending), "task"), r.Branch)
	for i, round := range r.Schedule {
		fmt.Fprintf(b, "  round %d: %s\n", i+1, cell(strings.Join(round, ", ")))
	}
}

func cell(text string) string { return strings.ReplaceAll(logtext.Line(text), "\t", " ") }

func shorten(text string) string {
	if runes := []rune(text); len(runes) > titleWidth {
		return string(runes[:titleWidth-1]) + "…"
	}
	return text
}
