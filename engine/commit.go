package engine

import (
	"fmt"
	"slices"
	"strings"

	"runplan/builtins/logtext"
	"runplan/engine/internal/layout"
	"runplan/engine/internal/step"
)

// picks is a task's work as the commits that it would land.
func (m *machine) picks(t *task) []step.Pick {
	return append(slices.Clone(t.Carried), step.Pick{Task: t.id(), Base: t.Base, Commit: t.Work, Message: m.commitMessage(t)})
}

// commitMessage keeps the plan's and the agent's text where git cannot take it
// for a trailer: on the subject line, or indented.
func (m *machine) commitMessage(t *task) string {
	var b strings.Builder
	if t.chore != nil {
		b.WriteString(logtext.Line(t.chore.subject) + "\n\n")
	} else {
		b.WriteString(strings.TrimSuffix(logtext.Line(t.ID+": "+t.Title), ": ") + "\n\n")
	}
	if summary := strings.TrimSpace(logtext.Clip(logtext.Clean(t.Summary), 2000)); summary != "" {
		b.WriteString("The agent's summary:\n\n    " + strings.ReplaceAll(summary, "\n", "\n    ") + "\n\n")
	}
	fmt.Fprintf(&b, "%s: %s\n", layout.TrailerRun, trailerValue(string(m.name)))
	if t.chore == nil {
		fmt.Fprintf(&b, "%s: %s\n", layout.TrailerTask, trailerValue(t.ID))
	}
	if t.Positional {
		fmt.Fprintf(&b, "%s: %s\n", layout.TrailerTitle, digest(t.Title))
	}
	return b.String()
}

// trailerValue quotes a name that would not come back from git as it went in.
func trailerValue(name string) string {
	if name != strings.TrimSpace(logtext.Line(name)) || strings.HasPrefix(name, `"`) {
		return fmt.Sprintf("%+q", name)
	}
	return name
}
