// Package shim is the parent of each supervised command: a copy of the running
// program, which adopts the command's orphans and holds one end of a pipe. A
// byte on the pipe is a signal to stop the tree with; the pipe's closing means
// that runplan is dead.
//
// The copy never reaches main. This package imports so little that Go
// initialises it before any that compiles a pattern, which would cost every
// command several times what the rest of its start does. A test holds that.
package shim

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	// Name is the shim's first argument; the command's path and arguments
	// follow. It leaves out "runplan", so that killing runplan by name spares
	// the processes that clean up after it.
	Name = "step-supervisor"
	// LowName is Name for a shim whose command runs at low priority.
	LowName = Name + "-low"
	// CannotStart is the exit code of a command that never ran, as in a shell.
	CannotStart = 127

	lifelineFD = 3
	lowNice    = 10

	grace      = 1500 * time.Millisecond // between the polite signal and SIGKILL
	unkillable = 2 * time.Second         // how long SIGKILL is repeated
	poll       = 5 * time.Millisecond
)

func init() {
	if len(os.Args) > 2 && (os.Args[0] == Name || os.Args[0] == LowName) {
		if os.Args[0] == LowName {
			lowerPriority()
		}
		syscall.Exit(run(os.Args[1], os.Args[2:]))
	}
}

func run(path string, argv []string) int {
	stop := stopRequests()
	adoptOrphans()
	child, err := spawn(path, argv)
	if err != nil {
		_, _ = os.Stderr.WriteString("cannot start: " + path + ", or the interpreter on its first line: " + err.Error() + "\n")
		return CannotStart
	}
	exit, childless := reap(child)
	select {
	case code := <-exit:
		endTree(syscall.SIGTERM, childless)
		return code
	case request := <-stop:
		endTree(request.(syscall.Signal), childless)
	}
	select {
	case code := <-exit:
		return code
	case <-time.After(20 * poll):
		return 128 + int(syscall.SIGKILL)
	}
}

func stopRequests() <-chan os.Signal {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	syscall.CloseOnExec(lifelineFD)
	go func() {
		// Once runplan is dead there is no grace: its next start must not
		// find a worktree that is still being written to.
		request := []byte{byte(syscall.SIGKILL)}
		_, _ = os.NewFile(lifelineFD, "lifeline").Read(request)
		stop <- syscall.Signal(request[0])
	}()
	return stop
}

func spawn(path string, argv []string) (pid int, err error) {
	// In a group of its own, a script's "kill 0" does not reach the shim.
	attr := &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setpgid: true}}
	pid, err = syscall.ForkExec(path, argv, attr)
	if errors.Is(err, syscall.ENOEXEC) {
		// Shells and git run a script that has no #! line with sh.
		pid, err = syscall.ForkExec("/bin/sh", append([]string{"sh", path}, argv[1:]...), attr)
	}
	return pid, err
}

// reap collects every child, adopted ones included. It yields the exit code of
// the given one, and closes childless when none is left.
func reap(child int) (exit <-chan int, childless <-chan struct{}) {
	code, done := make(chan int, 1), make(chan struct{})
	go func() {
		defer close(done)
		for {
			var status syscall.WaitStatus
			pid, err := syscall.Wait4(-1, &status, 0, nil)
			if pid == child {
				code <- ExitCode(status)
			} else if err != nil && !errors.Is(err, syscall.EINTR) {
				return
			}
		}
	}()
	return code, done
}

// endTree sends first to whatever is left of the command, and then SIGKILL.
func endTree(first syscall.Signal, childless <-chan struct{}) {
	if first != syscall.SIGKILL {
		if treeEnds(childless, time.Millisecond) {
			return
		}
		SignalTree(os.Getpid(), first, syscall.SIGCONT)
		if treeEnds(childless, grace) {
			return
		}
	}
	// A process may fork between the listing and the signal.
	for range unkillable / poll {
		SignalTree(os.Getpid(), syscall.SIGKILL)
		if treeEnds(childless, poll) {
			return
		}
	}
}

// ExitCode is a process's exit code, or 128 + N after signal N.
func ExitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}
