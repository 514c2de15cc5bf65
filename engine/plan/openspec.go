package plan

import "slices"

// readOpenSpec reads OpenSpec's tasks.md. Its tasks are the numbered
// checkboxes, else the outermost ones, else the "Task" headings.
func (r *reader) readOpenSpec(doc *document) {
	switch {
	case doc.isNumbered(numberedBox):
		r.readBoxes(doc, doc.numberedUnits(numberedBox))
	case slices.ContainsFunc(doc.lines, hasBox) && len(doc.outermostUnits()) > 0:
		r.readChecklist(doc)
	case len(doc.taskHeadings()) == 0 && doc.withSymbolBoxes() != doc:
		r.readChecklist(doc)
	default:
		r.readHeadings(doc)
	}
}
