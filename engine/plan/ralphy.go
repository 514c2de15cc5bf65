package plan

import (
	"cmp"
	"strconv"

	"runplan/engine/internal/source"
	"runplan/engine/plan/internal/tree"
)

// readRalphy reads ralphy's YAML. Groups run in order of their numbers, and a
// task in none keeps its place. Group 0 is ralphy's way to say "in sequence".
func (r *reader) readRalphy(root *tree.Node) {
	r.Preamble = fieldsOf(root, "tasks")
	latest := 0
	idOf := map[string]string{} // a task may be named by its title
	for _, n := range r.entries(root.Get("tasks")) {
		d := r.addEntry(n, n.Get("id"), "id", "completed", "parallel_group")
		idOf[d.Title] = d.ID
		d.needs = r.references(n.Get("depends_on", "dependencies", "deps"), hinted)
		d.Done = n.Get("completed").True()
		d.ticks = []source.Edit{n.Set(r.file.Text, "completed", "true")}
		d.Accept = commandsIn(n.Get("verify"))
		d.mention(d.Title)
		d.rank = 2*latest + 1
		if group, err := strconv.Atoi(n.Get("parallel_group").Word()); err == nil && group > 0 {
			d.rank, d.group, latest = 2*group, strconv.Itoa(group), max(latest, group)
			d.Phase = "Group " + d.group
			d.mention(n.Get("details", "description").Text())
		}
	}
	for _, d := range r.drafts {
		for i, need := range d.needs {
			d.needs[i].text = cmp.Or(idOf[need.text], need.text)
		}
	}
}
