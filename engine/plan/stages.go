package plan

// Stages returns the open tasks by how many tasks in a row must run before them.
func (p *Plan) Stages() [][]Task {
	s := stager{open: map[string]*Task{}, depth: map[string]int{}, shared: map[sharedList]int{}}
	for i, t := range p.Tasks {
		if t.Open() {
			s.open[t.ID] = &p.Tasks[i]
		}
	}
	var stages [][]Task
	for _, t := range p.Tasks {
		if depth := s.depthOf(t.ID); depth > 0 {
			for len(stages) < depth {
				stages = append(stages, nil)
			}
			stages[depth-1] = append(stages[depth-1], t)
		}
	}
	return stages
}

type stager struct {
	open   map[string]*Task
	depth  map[string]int
	shared map[sharedList]int
}

// A sharedList identifies a list of ids that a whole wave may share.
type sharedList struct {
	first  *string
	length int
}

func (s stager) depthOf(id string) int {
	if t := s.open[id]; t != nil && s.depth[id] == 0 {
		s.depth[id] = 1 + max(s.deepest(t.Deps), s.deepest(t.After))
	}
	return s.depth[id]
}

func (s stager) deepest(ids []string) int {
	if len(ids) == 0 {
		return 0
	}
	list := sharedList{&ids[0], len(ids)}
	deepest, known := s.shared[list]
	if !known {
		for _, id := range ids {
			deepest = max(deepest, s.depthOf(id))
		}
		s.shared[list] = deepest
	}
	return deepest
}
