package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

const (
	// shimName leaves out "runplan", so that killing runplan by name spares
	// the processes that clean up after it.
	shimName   = "step-supervisor"
	lifelineFD = 3

	grace      = 1500 * time.Millisecond // between the polite signal and SIGKILL
	unkillable = 2 * time.Second         // how long SIGKILL is repeated
	poll       = 5 * time.Millisecond
)

// Init must be the first call in main and in TestMain. Run starts each command
// under a copy of this program, the shim, and in that copy Init never returns.
//
// The shim adopts the command's orphans and holds one end of a pipe. A byte on
// the pipe is a signal to stop the tree with; the pipe's closing means that
// runplan is dead.
func Init() {
	if os.Args[0] == shimName {
		syscall.Exit(runShim(os.Args[1:]))
	}
}

func runShim(argv []string) int {
	stop := stopRequests()
	adoptOrphans()
	child, err := spawn(argv)
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot start:", err)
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
	case <-time.After(tick):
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

func spawn(argv []string) (pid int, err error) {
	if len(argv) == 0 {
		return 0, errors.New("the command is empty")
	}
	path, err := exec.LookPath(argv[0])
	if err != nil {
		return 0, err
	}
	// In a group of its own, a script's "kill 0" does not reach the shim.
	attr := &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setpgid: true}}
	pid, err = syscall.ForkExec(path, argv, attr)
	if errors.Is(err, syscall.ENOEXEC) {
		// Shells and git run a script that has no #! line with sh.
		pid, err = syscall.ForkExec("/bin/sh", append([]string{"sh", path}, argv[1:]...), attr)
	}
	if err != nil {
		return 0, fmt.Errorf("%s, or the interpreter on its first line: %w", path, err)
	}
	return pid, nil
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
				code <- exitCode(status)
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
		signalTree(os.Getpid(), first, syscall.SIGCONT)
		if treeEnds(childless, grace) {
			return
		}
	}
	// A process may fork between the listing and the signal.
	for range unkillable / poll {
		signalTree(os.Getpid(), syscall.SIGKILL)
		if treeEnds(childless, poll) {
			return
		}
	}
}
