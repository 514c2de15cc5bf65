package engine

import (
	"cmp"
	"slices"

	"runplan/engine/plan"
)

// linkTasks builds the graph of the tasks that are to be run. A task that the
// plan calls done is left out, and the order that ran through it is kept.
func linkTasks(p *plan.Plan) ([]*task, map[string]*task) {
	var tasks []*task
	byID, done := map[string]*task{}, map[string]plan.Task{}
	for _, planned := range p.Tasks {
		if !planned.Open() {
			done[planned.ID] = planned
			continue
		}
		t := &task{Task: planned, order: len(tasks)}
		tasks, byID[t.ID] = append(tasks, t), t
	}

	through := map[string][]*task{}
	var resolve func(ids []string) []*task
	resolve = func(ids []string) []*task {
		var found []*task
		for _, id := range ids {
			if t := byID[id]; t != nil {
				found = append(found, t)
				continue
			}
			if _, known := through[id]; !known {
				through[id] = resolve(done[id].After)
			}
			found = append(found, through[id]...)
		}
		return inPlanOrder(found)
	}

	for _, t := range tasks {
		t.after = resolve(t.After)
		for _, id := range t.Deps {
			if need := byID[id]; need != nil {
				t.needs = append(t.needs, need)
			}
		}
		for _, before := range t.after {
			before.follows = append(before.follows, t)
		}
		for _, before := range t.predecessors() {
			before.unblocks = append(before.unblocks, t)
			t.blockers++
		}
	}
	for _, t := range tasks {
		t.measureHeight()
	}
	return tasks, byID
}

func (t *task) measureHeight() int {
	if t.height == 0 {
		for _, next := range t.unblocks {
			t.height = max(t.height, next.measureHeight())
		}
		t.height++
	}
	return t.height
}

// byUrgency puts first the task with the longest path still ahead of it.
func byUrgency(a, b *task) int { return cmp.Or(b.height-a.height, byOrder(a, b)) }

func (t *task) predecessors() []*task { return inPlanOrder(slices.Concat(t.needs, t.after)) }

func inPlanOrder(tasks []*task) []*task {
	slices.SortFunc(tasks, byOrder)
	return slices.Compact(tasks)
}

func byOrder(a, b *task) int { return a.order - b.order }

// unlandedBefore lists the tasks that t comes after and that have not landed,
// back to the last that has.
func (t *task) unlandedBefore() []*task {
	var found []*task
	seen := map[*task]bool{}
	for next := slices.Clone(t.after); len(next) > 0; next = next[1:] {
		if before := next[0]; before.status != landed && !seen[before] {
			seen[before] = true
			found = append(found, before)
			next = append(next, before.after...)
		}
	}
	return inPlanOrder(found)
}

// streakBefore counts the tasks in a row before t that have not landed. Where
// several come side by side, one that landed breaks the row.
func (t *task) streakBefore() int {
	streak := 0
	for i, before := range t.after {
		if before.status == landed {
			return 0
		}
		if i == 0 || before.Streak < streak {
			streak = before.Streak
		}
	}
	return streak
}

func without(tasks []*task, t *task) []*task {
	return slices.DeleteFunc(tasks, func(other *task) bool { return other == t })
}
