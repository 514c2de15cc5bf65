package plan

import (
	"path"
	"strconv"

	"runplan/engine/internal/source"
	"runplan/engine/plan/internal/tree"
)

// readStories reads Ralph's prd.json. Stories run in order of priority.
func (r *reader) readStories(root *tree.Node) {
	if branch := root.Get("branchName").Text(); branch != "" {
		r.Name = path.Base(branch)
	}
	r.Preamble = fieldsOf(root, "userStories", "stories", "tasks", "branchName")
	r.Gates = commandsIn(root.Get("qualityGates"))
	rank := 0 // a story without a priority keeps its place
	for _, n := range r.entries(root.Get("userStories", "stories", "tasks")) {
		d := r.addEntry(n, n.Get("id"), "id", "passes", "priority", "status", "dependsOn", "dependencies")
		d.Accept = commandsIn(n.Get("acceptanceCriteria"))
		d.needs = r.references(n.Get("dependsOn", "dependencies"), hinted)
		d.Done, d.ticks = n.Get("passes").True(), []source.Edit{n.Set(r.file.Text, "passes", "true")}
		if status := n.Get("status"); n.Get("passes") == nil && status != nil {
			d.Done, d.ticks = doneStatus.MatchString(status.Text()), []source.Edit{n.Set(r.file.Text, "status", `"done"`)}
		}
		if priority, err := strconv.ParseFloat(n.Get("priority").Word(), 64); err == nil {
			rank = int(priority * 1000)
		}
		d.rank = rank
	}
}
