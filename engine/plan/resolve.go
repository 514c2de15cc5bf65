package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"runplan/engine/plan/internal/prose"
)

// maxListedNeeds is how many tasks of earlier waves a task lists in full.
// Past that it lists only those that imply the rest, so size stays linear.
const maxListedNeeds = 100

// resolve turns what drafts say of each other into Deps and After.
func (r *reader) resolve() {
	x := newIDIndex(r.drafts)
	r.qualifyRepeats(x)
	for _, d := range r.drafts {
		d.Files = distinct(d.Files)
		d.Deps = r.named(x, d, d.needs)
		d.After = r.named(x, d, d.follows)
	}
	r.applyWaves()
	r.applyBlocks(x)
	r.checkWaveFiles()
	order := r.sorted()
	if len(r.problems) > 0 {
		return
	}
	r.written = map[string]Task{}
	for _, d := range order {
		r.written[d.ID] = d.Task
		d.Manual = d.Manual || !d.automatic && prose.NeedsPerson(d.Title, d.Phase)
	}
	r.deferDependents(order)
	r.chainTestFirst(order)
	sequence(order)
	if r.options.Batch {
		r.batchPhases(order)
	}
}

// named returns the ids that references name. A task that says something that
// could not be understood falls back on the plan's order.
func (r *reader) named(x *idIndex, d *draft, references []reference) []string {
	var ids []string
	for _, ref := range references {
		found, understood := r.lookUp(x, d, ref)
		if !understood {
			d.stated, d.placed = false, d.waved
		}
		for _, i := range found {
			switch other := r.drafts[i]; {
			case other == d && ref.trust >= hinted:
			case other.Line > d.Line && ref.trust == inPassing:
				r.warn(ref.line, "task %s mentions that it depends on %s, which comes later; the plan's order is kept", d.ID, other.ID)
			default:
				ids = append(ids, other.ID)
			}
		}
	}
	return distinct(ids)
}

// applyWaves makes a task with no stated needs need every earlier wave.
func (r *reader) applyWaves() {
	waves := map[int][]*draft{}
	for _, d := range r.drafts {
		if d.waved {
			waves[d.Wave] = append(waves[d.Wave], d)
		}
	}
	var earlier []string
	implied := 0 // earlier[:implied] are needed by a task that is itself in earlier
	for _, wave := range slices.Sorted(maps.Keys(waves)) {
		needs := slices.Clip(earlier)
		if len(needs) > maxListedNeeds {
			needs = needs[implied:]
		}
		before := len(earlier)
		for _, d := range waves[wave] {
			earlier = append(earlier, d.ID)
			if d.stated {
				continue
			}
			if d.byWave = len(d.Deps) == 0; d.byWave {
				d.Deps = needs
			} else {
				d.Deps = distinct(append(d.Deps, needs...))
			}
			if d.Open() {
				implied = before
			}
		}
	}
}

func (r *reader) applyBlocks(x *idIndex) {
	added := map[*draft][]string{}
	for _, d := range r.drafts {
		for _, ref := range d.blocks {
			found, _ := r.lookUp(x, d, ref)
			for _, i := range found {
				if blocked := r.drafts[i]; !blocked.byWave || !d.waved || d.Wave >= blocked.Wave {
					added[blocked] = append(added[blocked], d.ID)
				}
			}
		}
	}
	for d, ids := range added {
		d.Deps, d.byWave = distinct(slices.Concat(d.Deps, ids)), false
	}
}

// sorted returns the drafts in the plan's order, but with every task behind
// those that it waits for. It reports each cycle.
func (r *reader) sorted() []*draft {
	s := sorter{reader: r, byID: map[string]*draft{}, depth: map[*draft]int{}, walked: map[*string]int{}}
	for _, d := range r.drafts {
		s.byID[d.ID] = d
	}
	for _, d := range slices.SortedStableFunc(slices.Values(r.drafts), func(a, b *draft) int { return cmp.Compare(a.rank, b.rank) }) {
		s.visit(d)
	}
	return s.order
}

type sorter struct {
	*reader
	byID   map[string]*draft
	depth  map[*draft]int  // its place on the path from 1, or -1 once it is in order
	walked map[*string]int // the lists that a wave's tasks share are walked once
	path   []string
	order  []*draft
}

func (s *sorter) visit(d *draft) {
	const maxCycles = 20
	if depth := s.depth[d]; depth != 0 {
		if depth > 0 && len(s.problems) < maxCycles {
			s.fail(d.Line, "tasks wait for each other in a cycle: %s -> %s; remove one of these dependencies", strings.Join(s.path[depth-1:], " -> "), d.ID)
		}
		return
	}
	s.path = append(s.path, d.ID)
	s.depth[d] = len(s.path)
	for _, ids := range [][]string{d.Deps, d.After} {
		if len(ids) > 0 && s.walked[&ids[0]] < len(ids) {
			for _, id := range ids {
				s.visit(s.byID[id])
			}
			s.walked[&ids[0]] = len(ids)
		}
	}
	s.path, s.depth[d] = s.path[:len(s.path)-1], -1
	s.order = append(s.order, d)
}
