package shim

import (
	"os"
	"strconv"
	"syscall"
)

// lowerPriority acts on this thread, which is the one that starts the command.
// Where the kernel shares time out by session, only the session's value counts.
func lowerPriority() {
	const offset = 20 // the system call gives 20 less the nice value
	if priority, _ := syscall.Getpriority(syscall.PRIO_PROCESS, 0); offset-priority < lowNice {
		_ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, lowNice)
	}
	_ = os.WriteFile("/proc/self/autogroup", []byte(strconv.Itoa(lowNice)), 0)
}
