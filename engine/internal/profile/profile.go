// Package profile keeps a test command from taking over the machine: one in a
// project at a time, at low priority, with few workers.
package profile

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"runplan/engine/internal/git"
	"runplan/engine/internal/journal"
	"runplan/engine/internal/layout"
	"runplan/engine/internal/process"
	"runplan/rules"
)

// WorkersVariable can lower the number of workers, and tells the command what it is.
const WorkersVariable = "RUNPLAN_TEST_MAX_WORKERS"

const lockPoll = 200 * time.Millisecond

// Workers returns how many workers a runner may use. With the error for a bad
// variable comes the policy's number.
func Workers(p *rules.Policy, env []string) (int, error) {
	most, asked := p.Settings.TestWorkers, process.Getenv(env, WorkersVariable)
	if asked == "" {
		return most, nil
	}
	n, err := strconv.Atoi(asked)
	if err != nil || n < 1 {
		return most, fmt.Errorf("%s is %q. Set it to a number from 1 to %d, or unset it.", WorkersVariable, asked, most)
	}
	return min(n, most), nil
}

// Apply returns c as it runs under a profile. It writes into scratch, which
// must outlast the command.
func Apply(p *rules.Policy, name string, c process.Command, scratch string) (process.Command, error) {
	workers, _ := Workers(p, c.Env)
	limits := caps{Runners: runnersOf(p), Workers: workers}
	c.Argv, c.Env = limits.apply(c.Argv, c.Env, c.Dir)
	scripts, err := limits.forScripts(c, scratch)
	c.Env = append(append(c.Env, scripts...), "RUNPLAN_TEST_PROFILE="+name, WorkersVariable+"="+strconv.Itoa(workers))
	c.LowPriority = true
	return c, err
}

// LockDir is the folder whose lock is the right to run a repository's tests.
func LockDir(repo *git.Repo) string { return filepath.Join(layout.Memory(repo), "tests") }

// AwaitTurn takes that lock, and calls waiting once if another holds it.
func AwaitTurn(ctx context.Context, repo *git.Repo, waiting func()) (release func(), err error) {
	for told := false; ; told = true {
		release, err = journal.Lock(LockDir(repo))
		if _, active := errors.AsType[*journal.ActiveError](err); !active {
			return release, err
		}
		if !told {
			waiting()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(lockPoll):
		}
	}
}
