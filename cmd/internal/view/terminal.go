package view

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// HasScreen reports whether a live view can be shown. It cannot where output
// is piped or logged, nor in the background, where touching the terminal would
// stop the process.
func HasScreen() bool {
	kind := os.Getenv("TERM")
	return kind != "" && kind != "dumb" && isOurs(os.Stdout) && isOurs(os.Stderr)
}

// Width is that of the terminal on stdout, or zero if there is none.
func Width() int {
	size, err := unix.IoctlGetWinsize(int(os.Stdout.Fd()), unix.TIOCGWINSZ)
	if err != nil {
		return 0
	}
	return int(size.Col)
}

// isOurs reports whether a file is a terminal that no other job has.
func isOurs(file *os.File) bool {
	if _, err := unix.IoctlGetWinsize(int(file.Fd()), unix.TIOCGWINSZ); err != nil {
		return false
	}
	group, err := foreground(file)
	return err != nil || group == syscall.Getpgrp()
}

// foreground fails for a terminal that does not control this process.
func foreground(terminal *os.File) (group int, err error) {
	return unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
}

// raise sends the signal that the terminal would have, had the view not read the key.
func raise(signal syscall.Signal) {
	target := os.Getpid()
	if group, err := foreground(os.Stdin); err == nil && group == syscall.Getpgrp() {
		target = -group
	}
	_ = syscall.Kill(target, signal)
}
