package plan

import (
	"strconv"

	"runplan/engine/plan/internal/markdown"
	"runplan/engine/plan/internal/tree"
)

// readKiro reads Kiro's tasks.md, where a task is a numbered checkbox with no
// numbered children.
func (r *reader) readKiro(doc *document) {
	r.readBoxes(doc, doc.numberedUnits(numberedBox))
	if waves := doc.dependencyGraph(); len(waves) > 0 && len(r.drafts) <= maxTasks {
		r.followGraph(waves)
	}
}

// dependencyGraph returns the waves of a block such as
// {"waves": [{"id": 0, "tasks": ["1.1"]}]}.
func (doc *document) dependencyGraph() []*tree.Node {
	for i, l := range doc.lines {
		if l.Kind != markdown.Fence || doc.inUnit[i] {
			continue
		}
		if root, err := tree.ParseJSON(markdown.Join(markdown.Block(doc.lines[i:]))); err == nil && root.Get("waves") != nil {
			return root.Get("waves").Values()
		}
	}
	return nil
}

// followGraph runs each wave's tasks side by side. A task that the graph leaves
// out, as it does checkpoints, comes after all that stand above it.
func (r *reader) followGraph(waves []*tree.Node) {
	waveOf := map[string]int{}
	for i, wave := range waves {
		for _, id := range wave.Get("tasks").Values() {
			waveOf[id.Text()] = i + 1
		}
	}
	latest := 0
	for _, d := range r.drafts {
		if wave := waveOf[d.ID]; wave > 0 {
			d.rank, d.group, latest = 2*wave, "wave "+strconv.Itoa(wave), max(latest, wave)
			continue
		}
		latest = max(latest, waveOf[parentID(d.ID)])
		d.rank, d.group = 2*latest+1, ""
	}
}
