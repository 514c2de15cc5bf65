package plan

import (
	"slices"

	"runplan/engine/plan/internal/markdown"
)

// readChecklist reads a plain list of checkboxes.
func (r *reader) readChecklist(doc *document) {
	if !slices.ContainsFunc(doc.lines, hasBox) {
		doc = doc.withSymbolBoxes()
	}
	units := doc.outermostUnits()
	if first := slices.IndexFunc(doc.lines, hasBox); len(units) == 0 && first >= 0 {
		r.fail(first+1, "the plan has no tasks: its checkboxes are criteria, not work. %s", minimalPlan)
		return
	}
	r.readBoxes(doc, units)
}

// withSymbolBoxes reads ☐ and ☑ as checkboxes, if any is still open. Without an
// open one, a ✅ is only decoration, and doc itself is returned.
func (doc *document) withSymbolBoxes() *document {
	lines := slices.Clone(doc.lines)
	meant := false
	for i, l := range lines {
		if boxed, ok := l.SymbolBox(); ok && (l.Kind == markdown.Item || l.Kind == markdown.Prose) {
			boxed.Kind = markdown.Item
			lines[i], meant = boxed, meant || boxed.Box.Tick.With != "✅" || !boxed.Box.Ticked
		}
	}
	if !meant {
		return doc
	}
	return &document{lines: lines, section: doc.section}
}
