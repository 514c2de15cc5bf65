package shim

import "syscall"

func lowerPriority() {
	if nice, _ := syscall.Getpriority(syscall.PRIO_PROCESS, 0); nice < lowNice {
		_ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, lowNice)
	}
}
