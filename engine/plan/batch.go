package plan

import (
	"slices"
	"strings"
)

// batchPhases makes one task of each phase's open tasks. One that needs a
// person, or owns its files, stays by itself and divides its phase.
func (r *reader) batchPhases(order []*draft) {
	open := slices.DeleteFunc(slices.Clone(order), func(d *draft) bool { return !d.Open() })
	joins := func(d *draft) bool { return d.Phase != "" && !d.Manual && !d.Exact && d.Stopped == "" }
	batchOf := map[string]*draft{}
	for len(open) > 0 {
		size := 1
		for size < len(open) && joins(open[0]) && joins(open[size]) && open[size].Phase == open[0].Phase {
			size++
		}
		if size > 1 {
			batch := newBatch(open[:size])
			for _, id := range batch.Parts {
				batchOf[id] = batch
			}
		}
		open = open[size:]
	}
	if len(batchOf) == 0 {
		r.warn(0, "no phase has two open tasks, so --batch changes nothing")
		return
	}
	var drafts []*draft
	for _, d := range r.drafts {
		if batch := batchOf[d.ID]; batch == nil {
			drafts = append(drafts, d)
		} else if batch.Parts[0] == d.ID {
			drafts = append(drafts, batch)
		}
	}
	for _, d := range drafts {
		d.Deps, d.After = d.renamed(d.Deps, batchOf), d.renamed(d.After, batchOf)
		d.Wave, d.waved, d.byWave = 0, false, false
	}
	r.drafts = drafts
}

func newBatch(parts []*draft) *draft {
	first, last := parts[0], parts[len(parts)-1]
	b := &draft{Task: Task{
		ID: first.ID + "-" + last.ID, Title: first.Phase, Phase: first.Phase, Line: first.Line,
		TestFirst: last.TestFirst, Partial: last.Partial, Positional: true,
	}}
	texts := []string{"Do all of these tasks, in order."}
	var context []string
	for _, d := range parts {
		b.Parts = append(b.Parts, d.ID)
		b.Deps, b.After = distinct(append(b.Deps, d.Deps...)), distinct(append(b.After, d.After...))
		b.Files, b.Accept = append(b.Files, d.Files...), append(b.Accept, d.Accept...)
		if d.Tier == "high" {
			b.Tier = d.Tier
		}
		paragraphs := strings.Split(d.context, "\n\n")
		for _, paragraph := range paragraphs {
			if paragraph != "" && !slices.Contains(context, paragraph) {
				texts = append(texts, paragraph)
			}
		}
		texts, context = append(texts, d.Prompt), paragraphs
	}
	b.Files, b.Accept, b.Prompt = distinct(b.Files), distinct(b.Accept), strings.Join(texts, "\n\n")
	return b
}

// renamed returns ids with each batched task replaced by its batch.
func (d *draft) renamed(ids []string, batchOf map[string]*draft) []string {
	var renamed []string
	for _, id := range ids {
		if batch := batchOf[id]; batch != nil {
			id = batch.ID
		}
		if id != d.ID && d.Open() {
			renamed = append(renamed, id)
		}
	}
	return distinct(renamed)
}
