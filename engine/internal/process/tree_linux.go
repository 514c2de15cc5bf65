package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// executable names this very program, even if its file has been replaced.
func executable() (string, error) { return "/proc/self/exe", nil }

func adoptOrphans() {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // in every kernel since 3.4
}

// treeEnds waits up to limit for the shim's tree to be gone. Every orphan
// becomes the shim's child, so having no child is proof.
func treeEnds(childless <-chan struct{}, limit time.Duration) bool {
	select {
	case <-childless:
		return true
	case <-time.After(limit):
		return false
	}
}

func processTable() []entry {
	folders, _ := os.ReadDir("/proc")
	var table []entry
	for _, folder := range folders {
		pid, err := strconv.Atoi(folder.Name())
		if err != nil {
			continue
		}
		stat, err := os.ReadFile("/proc/" + folder.Name() + "/stat")
		if err != nil {
			continue
		}
		// The fields follow the program's name, which may hold anything.
		fields := string(stat[bytes.LastIndexByte(stat, ')')+1:])
		var state string
		var group int
		p := entry{pid: pid}
		if _, err := fmt.Sscan(fields, &state, &p.parent, &group, &p.session); err == nil {
			table = append(table, p)
		}
	}
	return table
}
