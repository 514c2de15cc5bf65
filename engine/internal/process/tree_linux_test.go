package process

import (
	"errors"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// daemon leaves an orphan in a session of its own, which holds stdout and
// ignores SIGTERM.
const daemon = `(setsid sh -c 'trap "" TERM; echo $$ >pid; exec sleep 600' &); until [ -s pid ]; do sleep 0.02; done; `

func alive(dir string) bool {
	stat := read("/proc/"+strings.TrimSpace(read(dir, "pid")), "stat")
	return stat != "" && !strings.Contains(stat, ") Z ")
}

func startRunner(t *testing.T, text string, env ...string) *exec.Cmd {
	t.Helper()
	runner := exec.Command("/proc/self/exe")
	runner.Dir = t.TempDir()
	runner.Env = append(env, runnerScript+"="+text, "PATH="+os.Getenv("PATH"))
	if err := runner.Start(); err != nil {
		t.Fatal(err)
	}
	return runner
}

func TestTreeDiesWithTheStep(t *testing.T) {
	t.Parallel()
	c := script(t, daemon)
	if got := run(t, c); got.Exit != 0 || alive(c.Dir) {
		t.Errorf("got %+v; the daemon lives: %v", got, alive(c.Dir))
	}
}

func TestTreeDiesWithTheRunner(t *testing.T) {
	t.Parallel()
	runner := startRunner(t, daemon+"sleep 600")
	eventually(t, "the daemon starts", func() bool { return read(runner.Dir, "pid") != "" })
	_ = runner.Process.Kill()
	_ = runner.Wait()
	eventually(t, "the daemon dies", func() bool { return !alive(runner.Dir) })
}

func TestTreeDiesWithTheShim(t *testing.T) {
	t.Parallel()
	c := script(t, "echo $$ >pid; kill -KILL $PPID; exec sleep 600 >&- 2>&-")
	if got := run(t, c); got.Exit == 0 {
		t.Errorf("got %+v", got)
	}
	eventually(t, "the command dies", func() bool { return !alive(c.Dir) })
}

func TestSuspendedRunnerTimesNothingOut(t *testing.T) {
	t.Parallel()
	runner := startRunner(t, "echo $$ >pid; until [ -e go ]; do sleep 0.1; done; sleep 0.3", "IDLE=3s")
	eventually(t, "the command starts", func() bool { return read(runner.Dir, "pid") != "" })
	_ = runner.Process.Signal(syscall.SIGSTOP)
	time.Sleep(3500 * time.Millisecond)
	_ = runner.Process.Signal(syscall.SIGCONT)
	if err := errors.Join(os.WriteFile(runner.Dir+"/go", nil, 0o600), runner.Wait()); err != nil {
		t.Error(err)
	}
}

func TestGigabyteWithoutNewlineFitsInMemory(t *testing.T) {
	t.Parallel()
	// The script reads the peak of its runner, which is its shim's parent.
	const flood = `head -c 1000000000 /dev/zero; awk '/VmHWM/ {print $2}' /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/status >peak`
	runner := startRunner(t, flood, "EVENTS=yes")
	if err := runner.Wait(); err != nil {
		t.Fatal(err)
	}
	peak, err := strconv.Atoi(strings.TrimSpace(read(runner.Dir, "peak")))
	t.Logf("peak memory: %d KiB", peak)
	if err != nil || peak > 100_000 && !raceDetector() {
		t.Errorf("peak memory: %d KiB, %v", peak, err)
	}
}

// raceDetector reports whether this build multiplies its memory use.
func raceDetector() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestShimStartsBeforeTheRestOfTheProgram(t *testing.T) {
	c := script(t, "true")
	c.Env = append(c.Env, "GODEBUG=inittrace=1")
	got := run(t, c).Output
	if !strings.Contains(got, "init os ") || strings.Contains(got, "init runplan/") || strings.Contains(got, "init regexp") {
		t.Errorf("the shim initialised:\n%s", got)
	}
}
