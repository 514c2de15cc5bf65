package shim

import "os"

// DescendsFrom reports whether this process was started by the one given,
// however indirectly. A shim adopts orphans, so leaving a parent hides nothing.
func DescendsFrom(ancestor int) bool {
	parents := map[int]int{}
	for _, p := range processTable() {
		parents[p.pid] = p.parent
	}
	for pid, left := os.Getppid(), len(parents); pid > 0 && left > 0; pid, left = parents[pid], left-1 {
		if pid == ancestor {
			return true
		}
	}
	return false
}
