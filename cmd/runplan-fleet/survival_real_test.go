//go:build realtools

package main

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestRealFleetSurvivesAKilledWorker(t *testing.T) {
	t.Parallel()
	l := newLab(t, nil, 4)
	l.policy(soon, "")
	l.hold("t1")
	l.hire("w1", "w2", "w3")
	run := l.run()
	victim := l.started("t1", 1)
	for _, task := range []string{"t2", "t3", "t4"} {
		run.says(task + ": implementer finished")
	}
	l.workers[victim].kill()
	if heir := l.started("t1", 2); heir == victim {
		t.Fatal("a dead worker took the step")
	}

	// Back, and alone with the gates, it finds what its agent had half written.
	l.hire(victim)
	for name, worker := range l.workers {
		if name != victim {
			worker.signal(syscall.SIGTERM)
			worker.says("draining")
		}
	}
	l.release("t1")
	if report := l.landsAllOnce(run); len(report.Repaired) > 0 {
		t.Errorf("one lost worker is Temporal's to retry, but the report has %v", report.Repaired)
	}
	side := l.git("for-each-ref", "--format=%(refname)", "refs/runplan/p/attempts/t1/1-implementer-side-*")
	l.contains("the killed worker's work", l.git("show", side+":t1.txt"), "half, by "+victim)
}

func TestRealFleetClassifiesAStepThatLosesEveryWorker(t *testing.T) {
	t.Parallel()
	l := newLab(t, nil, 1)
	l.policy(soon, `ladder "worker-lost" {
  rung "quarantine" {}
}`)
	l.hold("t1")
	l.hire("w1", "w2", "w3", "w4")
	run := l.run()
	for nth := 1; nth <= 3; nth++ {
		l.workers[l.started("t1", nth)].kill()
	}
	report := run.reports(4)
	if len(report.Quarantined) != 1 || report.Quarantined[0].FailClass != "worker-lost" || len(l.calls("start", "t1")) != 3 {
		t.Errorf("quarantined %+v after the calls\n%s", report.Quarantined, l.read("calls"))
	}
}

func TestRealFleetSurvivesAKilledCoordinator(t *testing.T) {
	t.Parallel()
	l := newLab(t, nil, 5)
	l.hold("t2", "t3", "t4")
	l.hire("w1", "w2", "w3")
	first := l.run("--jobs", "3")
	first.says("t1: landed")
	finishes := l.started("t2", 1)
	l.started("t3", 1)
	l.started("t4", 1)
	first.kill()

	// Going on with it here would pay for those agents again.
	const back = "runplan-fleet resume p --remote REMOTE"
	l.contains("the status", l.runplan("status"), back)
	l.contains("the report", l.runplan("report"), back)
	l.contains("the refusal", l.start("coordinator", l.repo, "runplan", "resume", "--json").exits(3), "3 agents", back)

	// One agent ends with nobody to tell; two are still at work when the run is back.
	l.release("t2")
	l.workers[finishes].says("t2/1-implementer: done")
	second := l.run("--jobs", "3")
	second.says("t3: its implementer is still with the fleet")
	second.says("t2: landed")
	l.release("t3", "t4")
	l.landsAllOnce(second)
	if starts := strings.Count(l.read("calls"), "start "); starts != 5 {
		t.Errorf("five tasks took %d starts", starts)
	}
}

func TestRealFleetSurvivesARestartOfTheServer(t *testing.T) {
	t.Parallel()
	for name, keepsDatabase := range map[string]bool{"with its database": true, "without": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := must(newServer(t.TempDir()))
			t.Cleanup(s.kill)
			l := newLab(t, s, 4)
			l.policy(soon, "")
			l.hold("t1", "t2")
			l.hire("w1", "w2", "w3")
			run := l.run("--jobs", "2")
			l.started("t1", 1)
			l.started("t2", 1)
			s.kill()

			// The outage outlasts the heartbeat's timeout. One agent ends in it, and one outlives it.
			l.release("t1")
			run.says("server-unreachable")
			if !keepsDatabase {
				s.dir = t.TempDir()
			}
			l.check(s.start())
			run.says("t1: landed")
			l.release("t2")
			l.landsAllOnce(run)
			l.contains("the journal", l.journal(), `"hold.set"`, `"hold.lifted"`)
			if starts := strings.Count(l.read("calls"), "start "); starts != 4 {
				t.Errorf("four tasks took %d starts", starts)
			}
		})
	}
}

func TestRealFleetHoldsWhileTheRemoteIsAway(t *testing.T) {
	t.Parallel()
	l := newLab(t, nil, 2)
	l.hold("t1")
	l.hire("w1")
	run := l.run("--jobs", "1")
	l.started("t1", 1)
	l.check(os.Rename(l.remote, l.remote+".away"))
	l.release("t1")
	run.says("holding the queue")
	l.contains("the journal", l.journal(), "remote-unreachable", "w1 cannot push")
	l.check(os.Rename(l.remote+".away", l.remote))
	l.landsAllOnce(run)
}

func TestRealFleetLateWorkerOverwritesNothing(t *testing.T) {
	t.Parallel()
	l := newLab(t, nil, 1)
	l.policy(soon, "")
	l.write("t1.implementer", `echo "$WORKER" >who.txt`)
	l.hold("t1")
	l.hire("w1", "w2")
	run := l.run()
	late := l.started("t1", 1)
	l.workers[late].signal(syscall.SIGSTOP)
	newer := l.started("t1", 2)

	// The frozen worker's agent ends first, and its worker wakes with a finished result.
	l.write("pass."+late, "")
	l.await("the late agent's end", func() bool { return slices.Contains(l.calls("end", "t1"), late) })
	l.workers[late].signal(syscall.SIGCONT)
	l.workers[late].says("has been taken from this worker")
	l.release("t1")
	run.reports(0)
	if who := l.git("show", "runplan/p:who.txt"); who != newer {
		t.Errorf("the work of %s landed, and not that of %s", who, newer)
	}
	side := l.git("for-each-ref", "--format=%(refname)", "refs/runplan/p/attempts/t1/1-implementer-side-*")
	l.contains("the late work", l.git("show", side+":who.txt"), late)
}
