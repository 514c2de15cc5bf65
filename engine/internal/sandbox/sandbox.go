// Package sandbox confines a command with bubblewrap: it can read the whole
// machine, and write only where it is let. This stops accidents, such as an
// agent editing the user's checkout; it is no defence against an attacker.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"runplan/builtins/logtext"
	"runplan/engine/internal/process"
)

// Sandbox says what commands may write. The zero value confines nothing.
type Sandbox struct {
	Program  string   `json:",omitempty"` // the path of bubblewrap
	Writable []string `json:",omitempty"` // patterns, as for Resolve
	ReadOnly []string `json:",omitempty"` // kept so even inside a writable folder
	Offline  bool     `json:",omitempty"` // no network but a loopback of its own
}

// Find returns the path of a bubblewrap that works on this machine, or says
// why there is none. With offline, it must be able to take the network away.
func Find(ctx context.Context, offline bool) (string, error) {
	program, err := exec.LookPath("bwrap")
	if err != nil {
		return "", errors.New("bubblewrap (bwrap) is not on PATH")
	}
	trial := process.Command{Argv: process.Shell("exit 0"), Timeout: 20 * time.Second}
	result, err := process.Run(ctx, Sandbox{Program: program, Offline: offline}.Confine(trial))
	if err != nil {
		return "", err
	}
	if result.Exit != 0 {
		return "", fmt.Errorf("bubblewrap does not work here: %s", logtext.Line(result.Output))
	}
	return program, nil
}

// Confine returns c inside the sandbox, with its folder and TMPDIR writable as well.
func (s Sandbox) Confine(c process.Command) process.Command {
	if s.Program == "" {
		return c
	}
	args := []string{s.Program, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--unshare-pid"}
	if os.Geteuid() == 0 {
		args = append(args, "--cap-drop", "CAP_SYS_ADMIN") // or root could remount
	}
	if s.Offline {
		args = append(args, "--unshare-net")
	}
	for _, m := range s.mounts(c) {
		args = append(args, m.option, m.path, m.path)
	}
	c.Argv = slices.Concat(args, []string{"--"}, c.Argv)
	return c
}

type mount struct{ option, path string }

// mounts puts outer folders first, so that the most specific entry decides.
func (s Sandbox) mounts(c process.Command) []mount {
	var mounts []mount
	for _, path := range existing(s.ReadOnly) {
		mounts = append(mounts, mount{"--ro-bind-try", path})
	}
	for _, path := range append(Resolve(append([]string{"$TMPDIR"}, s.Writable...), c.Env), existing([]string{c.Dir})...) {
		mounts = append(mounts, mount{"--bind-try", path})
	}
	slices.SortStableFunc(mounts, func(a, b mount) int {
		return cmp.Compare(strings.Count(a.path, "/"), strings.Count(b.path, "/"))
	})
	return mounts
}
