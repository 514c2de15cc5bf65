//go:build crashpoints

package crash

import (
	"fmt"
	"os"
	"strconv"
	"sync/atomic"
	"syscall"
)

var passed atomic.Int64

// Point kills this process if it is the RUNPLAN_CRASH_AT-th point passed.
func Point(name string) {
	at, _ := strconv.ParseInt(os.Getenv("RUNPLAN_CRASH_AT"), 10, 64)
	if passed.Add(1) != at {
		return
	}
	fmt.Fprintln(os.Stderr, "crash point:", name)
	_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	select {}
}
