package plan

import (
	"slices"
	"strings"

	"runplan/engine/plan/internal/markdown"
)

// maxContext is the most text that a section or parent repeats in each of its
// tasks. A longer one is stated once, in the preamble.
const maxContext = 4 << 10

// surroundings sorts the text outside the tasks: what stands in a section with
// tasks is their context, and the rest is the plan's preamble.
type surroundings struct {
	doc     *document
	root    *section // the deepest section that holds every task
	text    map[*section]string
	parents map[*unit]string
	general []markdown.Line
}

func newSurroundings(doc *document, units []*unit) *surroundings {
	s := &surroundings{doc: doc, text: map[*section]string{}, parents: map[*unit]string{}}
	held := map[*section]int{}
	doc.inUnit = make([]bool, len(doc.lines))
	for _, u := range units {
		for at := doc.above(u); at != nil; at = at.parent {
			held[at]++
		}
		if u.isParent {
			if s.parents[u] = markdown.Join(doc.lines[u.start:u.end]); len(s.parents[u]) > maxContext {
				s.parents[u] = titleFrom(s.parents[u])
				continue
			}
		}
		for i := u.start; i < u.end; i++ {
			doc.inUnit[i] = true
		}
	}
	own := map[*section][]markdown.Line{}
	for i, l := range doc.lines {
		if at := doc.section[i]; doc.inUnit[i] {
			continue
		} else if held[at] == 0 || held[at] == len(units) {
			s.general = append(s.general, l)
		} else {
			own[at] = append(own[at], l)
		}
	}
	s.keep(own)
	if len(units) > 0 {
		for s.root = doc.above(units[0]); held[s.root] < len(units); {
			s.root = s.root.parent
		}
	}
	return s
}

func (s *surroundings) keep(own map[*section][]markdown.Line) {
	for at, lines := range own {
		if s.text[at] = markdown.Join(squeezed(lines)); len(s.text[at]) > maxContext {
			s.text[at] = titleFrom(s.text[at])
			s.general = append(s.general, lines...)
		}
	}
	slices.SortFunc(s.general, func(a, b markdown.Line) int { return a.Number - b.Number })
}

// squeezed drops the runs of blank lines that removing tasks leaves.
func squeezed(lines []markdown.Line) []markdown.Line {
	return slices.CompactFunc(lines, func(a, b markdown.Line) bool { return a.Kind == markdown.Blank && b.Kind == markdown.Blank })
}

func (s *surroundings) preamble() string { return markdown.Join(squeezed(s.general)) }

// context returns the text of a unit's sections and parents, outermost first.
func (s *surroundings) context(u *unit) string {
	const maxParents = 6
	var parts []string
	if p := u.parent; p != nil && p.end == u.start && s.hasOwnWork(p) {
		parts = append(parts, "No task stands for this parent itself. Yours is its first, so also do any work of its own that it describes and that its other tasks would not cover.")
	}
	for p := u.parent; p != nil && len(parts) < maxParents; p = p.parent {
		parts = append(parts, s.parents[p])
	}
	for at := s.doc.above(u); at != s.root; at = at.parent {
		parts = append(parts, s.text[at])
	}
	slices.Reverse(parts)
	return strings.Join(parts, "\n\n")
}

// hasOwnWork reports whether a parent that is not ticked says more than its title.
func (s *surroundings) hasOwnWork(parent *unit) bool {
	return !s.doc.lines[parent.start].Box.Ticked && strings.Contains(s.parents[parent], "\n")
}

// phase returns the title of the outermost part of the plan that holds a unit.
func (s *surroundings) phase(u *unit) string {
	title := ""
	for p := u.parent; p != nil; p = p.parent {
		title = p.id + " " + p.title
	}
	for at := s.doc.above(u); at != s.root; at = at.parent {
		title = at.title
	}
	return titleFrom(title)
}
