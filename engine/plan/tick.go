package plan

import "runplan/engine/plan/internal/source"

// A parentBox is ticked once all the tasks below it are.
type parentBox struct {
	ticks  []source.Edit
	parent *parentBox
}

// Tick returns a version of the plan's file with these tasks marked as done, in
// the plan's own format, and no other byte changed. That version may differ from
// the one that was read: a task that it lacks, or words otherwise, is left out.
func (p *Plan) Tick(content []byte, landed []Task) []byte {
	r := &reader{Plan: Plan{Path: p.Path}, options: Options{Format: p.Format, Tag: p.tag}}
	if r.parse(content); len(r.drafts) == 0 || len(r.drafts) > maxTasks {
		return content
	}
	r.qualifyRepeats(newIDIndex(r.drafts))
	isLanded := map[string]bool{}
	for _, t := range landed {
		isLanded[t.ID] = true
		for _, id := range t.Parts {
			isLanded[id] = true
		}
	}
	var edits []source.Edit
	complete := map[*parentBox]bool{} // holds the parents of what is ticked now
	for _, d := range r.drafts {
		if !d.Done && isLanded[d.ID] && p.titles[d.ID] == d.Title {
			d.Done, edits = true, append(edits, d.ticks...)
			d.markParents(complete, true)
		}
	}
	for _, d := range r.drafts {
		if !d.Done {
			d.markParents(complete, false)
		}
	}
	for parent, isComplete := range complete {
		if isComplete {
			edits = append(edits, parent.ticks...)
		}
	}
	return r.file.Apply(edits)
}

func (d *draft) markParents(complete map[*parentBox]bool, is bool) {
	for parent := d.parent; parent != nil; parent = parent.parent {
		complete[parent] = is
	}
}
