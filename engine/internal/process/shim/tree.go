package shim

import "syscall"

// entry is a row of the system's process table.
type entry struct {
	pid, parent, session int
}

// tree lists the processes under a shim: the members of its session, and
// everything descended from them, whatever session it has moved to.
func tree(shim int) []int {
	children := map[int][]int{}
	var found []int
	for _, p := range processTable() {
		if p.session == shim && p.pid != shim || p.parent == shim {
			found = append(found, p.pid)
		} else {
			children[p.parent] = append(children[p.parent], p.pid)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

// SignalTree signals every process under a shim.
func SignalTree(shim int, signals ...syscall.Signal) {
	for _, pid := range tree(shim) {
		for _, signal := range signals {
			_ = syscall.Kill(pid, signal) // it may have exited since
		}
	}
}
