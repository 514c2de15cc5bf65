package dsl

import "fmt"

// reorder moves each declared entry that says so to just before its target,
// wherever that target goes itself.
func (m *merger) reorder(all, declared []*entry) []*entry {
	ahead, moved := map[*entry][]*entry{}, map[*entry]bool{}
	for _, e := range declared {
		if target, ok := m.named[blockName{e.Type, e.before}]; ok {
			ahead[target], moved[e] = append(ahead[target], e), true
		} else if e.before != "" && !m.incomplete && !m.isFull() {
			m.report(e.beforeAt, fmt.Sprintf("unknown %s %q", e.Type, e.before), Suggest(e.before, namesOf(all)))
		}
	}
	var ordered []*entry
	placed := map[*entry]bool{}
	var add func(*entry)
	add = func(e *entry) {
		for _, earlier := range ahead[e] {
			add(earlier)
		}
		ordered, placed[e] = append(ordered, e), true
	}
	for _, e := range all {
		if !moved[e] {
			add(e)
		}
	}
	for _, e := range all {
		if !placed[e] {
			m.report(e.beforeAt, fmt.Sprintf("%s %q is in a circle of befores", e.Type, e.Name), "Remove one of them.")
			ordered = append(ordered, e)
		}
	}
	return ordered
}

func namesOf(entries []*entry) []string {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name
	}
	return names
}
