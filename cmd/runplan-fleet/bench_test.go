//go:build realtools

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	agentSleep     = 10 // seconds
	tasksPerWorker = 2
	leastSpeedUp   = 6 // at 8 workers
)

// BenchmarkFleetThroughput gives tasks a minute, from the run's start to its
// exit, with 1, 2, 4 and 8 workers of one agent each.
func BenchmarkFleetThroughput(b *testing.B) {
	rates := map[int]float64{}
	for _, workers := range []int{1, 2, 4, 8} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			tasks := tasksPerWorker * workers
			l := benchLab(b, nil, tasks, workers, agentSleep)
			took, _ := l.timeRun(workers, tasks)
			rates[workers] = float64(tasks) / took.Minutes()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(rates[workers], "tasks/min")
			if rates[1] > 0 {
				b.ReportMetric(rates[workers]/rates[1], "x-one-worker")
			}
		})
	}
	if rates[1] > 0 && rates[8] > 0 && rates[8] < leastSpeedUp*rates[1] {
		b.Errorf("8 workers did %.1f times the work of one, want at least %d", rates[8]/rates[1], leastSpeedUp)
	}
}

// BenchmarkFleetCost gives what one task costs each part, with an agent and a
// gate that take no time, one task after another. It does so on an empty
// remote, and on one with the 4,000 refs that 1,000 tasks leave until their run ends.
func BenchmarkFleetCost(b *testing.B) {
	const tasks = 10
	for _, refs := range []int{0, 4000} {
		b.Run(fmt.Sprint("refs=", refs), func(b *testing.B) {
			s := must(newServer(b.TempDir()))
			b.Cleanup(s.kill)
			l := benchLab(b, s, tasks, 1, 0)
			l.clutter(refs)
			before := cpuOf(s.cmd.Process.Pid)
			took, run := l.timeRun(1, tasks)
			server := cpuOf(s.cmd.Process.Pid) - before
			worker := l.workers["w1"]
			worker.signal(syscall.SIGTERM)
			worker.exits(0)
			b.ReportMetric(0, "ns/op")
			for unit, total := range map[string]time.Duration{
				"wall-ms/task": took, "coordinator-cpu-ms/task": run.cpu(), "worker-cpu-ms/task": worker.cpu(), "server-cpu-ms/task": server,
			} {
				b.ReportMetric(float64(total.Milliseconds())/tasks, unit)
			}
		})
	}
}

// BenchmarkFleetWaiting gives what an agent costs the coordinator and the
// server while it runs, from 50 at once, at the default worker_timeout.
func BenchmarkFleetWaiting(b *testing.B) {
	const tasks, window = 50, 15 * time.Second
	s := must(newServer(b.TempDir()))
	b.Cleanup(s.kill)
	l := benchLab(b, s, tasks, 0, 600)
	l.startWorker("runplan-fleet", "w1", "--jobs", fmt.Sprint(tasks)).says("is ready")
	run := l.run("--jobs", fmt.Sprint(tasks))
	run.says("implementer started")
	idle := residentKiB(run.cmd.Process.Pid)
	l.await("every agent", func() bool { return strings.Count(run.stderr.String(), "implementer went to") == tasks })
	time.Sleep(7 * time.Second) // until the coordinator looks at each at its slowest
	coordinator, server := cpuOf(run.cmd.Process.Pid), cpuOf(s.cmd.Process.Pid)
	time.Sleep(window)
	perAgentSecond := func(d time.Duration) float64 { return float64(d.Milliseconds()) / window.Seconds() / tasks }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(perAgentSecond(cpuOf(run.cmd.Process.Pid)-coordinator), "coordinator-cpu-ms/agent-s")
	b.ReportMetric(perAgentSecond(cpuOf(s.cmd.Process.Pid)-server), "server-cpu-ms/agent-s")
	b.ReportMetric(float64(residentKiB(run.cmd.Process.Pid)-idle)/tasks, "coordinator-KiB/agent")
}

func benchLab(b *testing.B, s *server, tasks, workers, sleep int) *lab {
	l := newLab(b, s, tasks)
	l.write("policy.hcl", "settings { min_free_disk = \"1MiB\" }\n")
	l.write("workers-only/agent", fmt.Sprintf("#!/bin/sh\n[ \"$1\" = --health ] && exit\nsleep %d\necho done >\"$RUNPLAN_TASK.txt\"\n", sleep))
	l.write("workers-only/check", "#!/bin/sh\n")
	var names []string
	for i := 1; i <= workers; i++ {
		names = append(names, fmt.Sprint("w", i))
	}
	l.hire(names...)
	return l
}

func (l *lab) timeRun(jobs, tasks int) (time.Duration, *process) {
	began := time.Now()
	run := l.run("--jobs", fmt.Sprint(jobs))
	if landed := len(run.reports(0).Landed); landed != tasks {
		l.Fatalf("%d of %d tasks landed", landed, tasks)
	}
	return time.Since(began), run
}

// clutter gives the remote loose refs, each in a folder, as steps leave them.
func (l *lab) clutter(refs int) {
	l.git("push", "-q", "origin", "main:refs/runplan/other/base")
	var updates strings.Builder
	base := l.git("rev-parse", "main")
	for i := range refs {
		fmt.Fprintf(&updates, "create refs/runplan/other/t%d/%d-step/ref-%d %s\n", i/4, i%4/2, i%2, base)
	}
	cmd := exec.Command("git", "update-ref", "--stdin")
	cmd.Dir, cmd.Env, cmd.Stdin = l.remote, l.env("coordinator"), strings.NewReader(updates.String())
	l.check(cmd.Run())
}

// cpu includes the children that it waited for: git, on both ends of a local remote.
func (p *process) cpu() time.Duration {
	return p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()
}

// statField reads a field of /proc/PID/stat, by its number in proc(5).
func statField(pid, number int) (value int64) {
	_, fields, _ := strings.Cut(string(must(os.ReadFile(filepath.Join("/proc", fmt.Sprint(pid), "stat")))), ") ")
	must(fmt.Sscan(strings.Fields(fields)[number-3], &value))
	return value
}

func cpuOf(pid int) time.Duration {
	return time.Duration(statField(pid, 14)+statField(pid, 15)) * 10 * time.Millisecond
}

func residentKiB(pid int) int64 { return statField(pid, 24) * int64(os.Getpagesize()) / 1024 }
