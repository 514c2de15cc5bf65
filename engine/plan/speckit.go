package plan

import (
	"slices"

	"runplan/engine/plan/internal/markdown"
)

// readSpeckit reads spec-kit's tasks.md: "- [ ] T001 [P] [US1] Do it".
func (r *reader) readSpeckit(doc *document) {
	if units := doc.numberedUnits(codedBox); len(units) > 0 {
		r.readBoxes(doc, units)
	} else {
		r.readHeadings(doc)
	}
}

// withCodedSymbols reads "- ✅ T001" as a ticked box, as agents often leave it.
func (doc *document) withCodedSymbols() *document {
	lines := slices.Clone(doc.lines)
	for i, l := range lines {
		if boxed, ok := l.SymbolBox(); ok && l.Kind == markdown.Item && codedBox.MatchString(boxed.Body) {
			lines[i] = boxed
		}
	}
	// A summary that ticks off tasks which have a real checkbox is not more tasks.
	hasOwnBox := map[string]bool{}
	for _, u := range doc.numberedUnits(codedBox) {
		hasOwnBox[u.id] = true
	}
	for i, l := range lines {
		if id, _ := boxID(l, codedBox); hasOwnBox[id] {
			lines[i] = doc.lines[i]
		}
	}
	return &document{lines: lines, section: doc.section}
}
