package plan

import (
	"regexp"
	"strings"

	"runplan/engine/plan/internal/markdown"
	"runplan/engine/plan/internal/prose"
)

var (
	waveNumber = regexp.MustCompile(`(?i)^[\s*_\x60]*(?:w(?:ave)?\s*)?(\d+)\b`)
)

// readFields reads the labelled lines and the commands of a task's text.
func (r *reader) readFields(d *draft, lines []markdown.Line) {
	for i, l := range lines {
		for _, field := range prose.Fields(l) {
			if label, value := prose.LabelOf(field); label > prose.Other {
				r.readField(d, label, value, lines[i:])
			}
		}
	}
	d.Accept = prose.Accept(lines, prose.InStep)
}

func (r *reader) readField(d *draft, label prose.Label, value string, lines []markdown.Line) {
	line := lines[0].Number
	// "Wave", "Blocks" and "Agent" are everyday words too, unless they are set in bold.
	bold := strings.Contains(lines[0].Body, "**")
	switch label {
	case prose.Wave:
		if m := waveNumber.FindStringSubmatch(value); m != nil {
			r.setWave(d, line, m[1])
		} else if bold {
			r.setWave(d, line, value)
		}
	case prose.BlockedBy:
		d.needs, d.stated = append(d.needs, referencesIn(value, lines, listed)...), true
	case prose.DependsOn:
		references := referencesIn(value, lines, hinted)
		d.needs, d.stated = append(d.needs, references...), d.stated || len(references) > 0
	case prose.Blocks:
		trust := hinted
		if bold {
			trust = listed
		}
		d.blocks = append(d.blocks, referencesIn(value, lines, trust)...)
	case prose.Files:
		r.readFiles(d, value, lines)
	case prose.Status:
		d.Done = d.Done || len(d.ticks) == 0 && doneStatus.MatchString(value)
	case prose.Agent:
		if name := strings.Trim(value, "` "); bold && !strings.Contains(name, " ") {
			d.Agent = name
		}
	case prose.Tier:
		r.setTier(d, line, strings.Trim(value, "` "), r.warn)
	}
}

// referencesIn returns what a label names, on its line or in a list below it.
func referencesIn(value string, lines []markdown.Line, trust trust) []reference {
	if value != "" {
		return []reference{{value, lines[0].Number, trust}}
	}
	var references []reference
	for _, l := range listUnder(lines) {
		references = append(references, reference{l.Body, l.Number, trust})
	}
	return references
}

// listUnder returns the outermost items of the list that follows a label.
func listUnder(lines []markdown.Line) []markdown.Line {
	var items []markdown.Line
	for _, l := range prose.Under(lines) {
		label, _ := prose.LabelOf(l)
		switch {
		case l.Kind == markdown.Blank:
		case len(items) > 0 && l.Level > items[0].Level && !strings.HasSuffix(strings.TrimRight(items[len(items)-1].Body, "*"), ":"):
		case l.Box.Present || l.Kind != markdown.Item && label != prose.FileEntry:
			return items
		case label > prose.Other && label != prose.FileEntry:
			return items
		default:
			items = append(items, l)
		}
	}
	return items
}

// continued returns the rest of a list that is wrapped after a comma.
func continued(value string, lines []markdown.Line) string {
	if strings.HasSuffix(value, ",") {
		return wrapped(lines)
	}
	return ""
}

func (r *reader) readFiles(d *draft, value string, lines []markdown.Line) {
	entries := []markdown.Line{{Body: value + continued(value, lines), Number: lines[0].Number}}
	if value == "" {
		entries = listUnder(lines)
	}
	for _, entry := range entries {
		for _, written := range prose.Listed(entry.Body) {
			// Planners often write a path as it was on their own machine.
			if clean, _ := cleanPath(written); rooted.MatchString(clean) && !d.waved {
				r.warn(entry.Number, "the path %q of task %s is not relative to the repo, so it is not counted among its files", written, d.ID)
			} else {
				r.declare(d, entry.Number, written)
			}
		}
	}
}
