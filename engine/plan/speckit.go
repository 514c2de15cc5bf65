package plan

import (
	"regexp"
	"slices"

	"runplan/engine/plan/internal/markdown"
)

var recapTitle = regexp.MustCompile(`(?i)example|parallel|dependenc|strategy|summary|execution|progress`)

// readSpeckit reads spec-kit's tasks.md: "- [ ] T001 [P] [US1] Do it".
func (r *reader) readSpeckit(doc *document) {
	units := doc.numberedUnits(codedBox)
	if len(units) == 0 {
		r.readHeadings(doc)
		return
	}
	// The template's closing sections quote tasks again, checkbox and all.
	titles := map[string]string{}
	r.readBoxes(doc, slices.DeleteFunc(units, func(u *unit) bool {
		title, repeated := titles[u.id]
		if !repeated {
			titles[u.id] = u.title
		}
		return repeated && !u.isParent && (title == u.title || recapTitle.MatchString(doc.section[u.start].title))
	}))
}

// withCodedSymbols reads "- ✅ T001" as a ticked box, as agents often leave it.
func (doc *document) withCodedSymbols() *document {
	var hasOwnBox map[string]bool
	for i, l := range doc.lines {
		boxed, ok := l.SymbolBox()
		if !ok || l.Kind != markdown.Item {
			continue
		}
		if hasOwnBox == nil {
			hasOwnBox = map[string]bool{}
			for _, u := range slices.Concat(doc.numberedUnits(codedBox), doc.taskHeadings()) {
				hasOwnBox[u.id] = true
			}
		}
		// A summary that ticks off the real tasks is not more tasks.
		if id, _ := boxID(boxed, codedBox); id != "" && !hasOwnBox[id] {
			doc.lines[i] = boxed
		}
	}
	return doc
}
