package plan

import "slices"

// maxStage is the most tasks that run side by side in an unstated order. A
// wider group is cut up, so that the plan's edges stay linear in its size.
const maxStage = 32

// sequence gives an order to the tasks that state none. Neighbours of one
// group form a stage, and each stage comes after the one before.
func sequence(order []*draft) {
	var ends []*draft // the tasks so far that nothing waits for
	for len(order) > 0 {
		size := 1
		for first := order[0]; size < min(len(order), maxStage) && first.group != "" && order[size].group == first.group; {
			size++
		}
		stage := order[:size]
		order = order[size:]
		files := make([]pathSet, size)
		for i, d := range stage {
			if d.placed {
				continue
			}
			own := newPathSet(d.Files)
			d.follow(lastToShare(own, files[:i], stage, ends))
			if d.Open() {
				files[i] = own
			}
		}
		ends = newEnds(ends, stage)
	}
}

// lastToShare returns the last task of a stage that shares a file with the next.
// If none does, that task waits only for the previous stage.
func lastToShare(own pathSet, before []pathSet, stage, previous []*draft) []*draft {
	for i, files := range slices.Backward(before) {
		if own.overlaps(files) {
			return stage[i : i+1]
		}
	}
	return previous
}

func (d *draft) follow(previous []*draft) {
	for _, other := range previous {
		if !slices.Contains(d.Deps, other.ID) && !slices.Contains(d.After, other.ID) {
			d.After = append(d.After, other.ID)
		}
	}
}

// newEnds returns what the next stage must wait for. A finished task holds
// nothing back, so the open ones before it stay.
func newEnds(ends, stage []*draft) []*draft {
	ends = slices.DeleteFunc(slices.Clone(ends), func(d *draft) bool { return !d.Open() })
	ends = append(ends, stage...)
	for _, d := range stage {
		switch {
		case !d.Open():
		case d.byWave:
			ends = slices.DeleteFunc(ends, func(e *draft) bool { return e.waved && e.Wave < d.Wave })
		default:
			ends = slices.DeleteFunc(ends, func(e *draft) bool { return slices.Contains(d.Deps, e.ID) || slices.Contains(d.After, e.ID) })
		}
	}
	return ends[max(0, len(ends)-2*maxStage):]
}
