package testlog

import (
	"fmt"
	"strings"
	"testing"
)

func rollOf(output string, exit int) Roll {
	r := NewReader("", strings.Clone)
	r.CallRoll()
	_, _ = r.Write([]byte(output))
	roll := r.Roll()
	roll.Exit = exit
	return roll
}

// A test that a rerun does not list as failed has not therefore passed.
func TestVerdictOfARerun(t *testing.T) {
	const goFirst = "--- FAIL: TestA (0s)\nFAIL\nFAIL\tm/a\t1s\n"
	const jestFirst = "FAIL a.test.js\n  ● adds\n\nTests: 1 failed, 2 passed, 3 total\n"
	for _, c := range []struct {
		why, first, again string
		exit              int
		want              string
	}{
		{"named again", goFirst, goFirst, 1, "failed"},
		{"its package is ok", goFirst, "ok  \tm/a\t1s\n", 0, "passed"},
		{"named as passing", goFirst, "--- PASS: TestA (0s)\n--- FAIL: TestB (0s)\nFAIL\tm/a\t1s\n", 1, "passed"},
		{"skipped", goFirst, "--- SKIP: TestA (0s)\nok  \tm/a\t1s\n", 0, ""},
		{"an earlier test panicked", goFirst, "--- FAIL: Test0 (0s)\npanic: x\nFAIL\tm/a\t1s\n", 1, ""},
		{"its namesake passed, and its package did not build", goFirst, "FAIL\tm/a [build failed]\n--- PASS: TestA (0s)\nok  \tm/b\t1s\n", 1, ""},
		{"the command died", goFirst, "Killed\n", 137, ""},
		{"as many ran", jestFirst, "FAIL a.test.js\n  ● other\n\nTests: 1 failed, 2 passed, 3 total\n", 1, "passed"},
		{"the runner bailed out", jestFirst, "FAIL a.test.js\n  ● other\n\nTests: 1 failed, 1 total\n", 1, ""},
		{"TAP skips it", "not ok 1 - a\n", "ok 1 - a # SKIP\n", 0, ""},
	} {
		first, got := rollOf(c.first, 1), ""
		if passed, failed := rollOf(c.again, c.exit).Verdict(first.Cases[0], first.Report); passed {
			got = "passed"
		} else if failed {
			got = "failed"
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestVerdictBesideOtherTests(t *testing.T) {
	const flake, steady = "FAIL: test_a (m.T)\n", "FAIL: test_b (m.T)\n"
	first := rollOf(flake+steady+"Ran 3 tests in 1s\nFAILED (failures=2)\n", 1)
	skipping := rollOf(flake+steady+"Ran 3 tests in 1s\nFAILED (failures=2, skipped=1)\n", 1)
	again := rollOf(steady+"Ran 3 tests in 1s\nFAILED (failures=1, skipped=1)\n", 1)
	if passed, _ := again.Verdict(first.Cases[0], first.Report); passed {
		t.Error("it passed, though it may be the one that was skipped")
	}
	if passed, _ := again.Verdict(first.Cases[0], first.Report, skipping.Report); !passed {
		t.Error("it did not pass, though it has failed beside that skip")
	}

	failsIn := func(file string) string { return "not ok 1 - adds\n  ---\n  location: '" + file + ":1:1'\n  ...\n" }
	both, second := rollOf(failsIn("a.js")+failsIn("b.js"), 1), rollOf("ok 1 - adds\n"+failsIn("b.js"), 1)
	if passed, _ := second.Verdict(both.Cases[0], both.Report); !passed {
		t.Error("its namesake's failure was taken for its own")
	}
	alone := rollOf(failsIn("a.js"), 1)
	if _, failed := second.Verdict(alone.Cases[0], alone.Report); !failed {
		t.Error("a failure in another place was taken for a namesake's")
	}
}

func TestASilentSuiteBorrowsNoCause(t *testing.T) {
	cases := rollOf("# sh: 1: svn: not found\n# Subtest: a\nnot ok 1 - a\n# Subtest: b.js\nnot ok 2 - b.js\n  ---\n  exitCode: 3\n  ...\n", 1).Cases
	if len(cases) != 2 || !cases[1].Broken || cases[1].Causes != "" {
		t.Errorf("got %+v", cases)
	}
}

func TestFailuresPastTheLimitAreCounted(t *testing.T) {
	roll := rollOf(strings.Repeat("not ok 1 - a\n", maxFailures+7), 1)
	if _, exists := roll.Remainder(); !exists || roll.Unnamed != 7 {
		t.Errorf("%d are unnamed, want 7", roll.Unnamed)
	}
}

func TestEachBrokenSuiteHasItsOwnCause(t *testing.T) {
	const node = "# Error: no %s\n# Subtest: %[1]s.js\nnot ok 1 - %[1]s.js\n  ---\n  exitCode: 1\n  ...\n"
	const unittest = "ERROR: tests.%s (unittest.loader._FailedTest.tests.%[1]s)\nError: no %[1]s\n"
	for _, form := range []string{node, unittest} {
		cases := rollOf(fmt.Sprintf(form, "a")+fmt.Sprintf(form, "b"), 1).Cases
		if len(cases) != 2 || !cases[1].Broken || cases[0].Causes != "Error: no a" || cases[1].Causes != "Error: no b" {
			t.Errorf("%q gave %+v", form, cases)
		}
	}
}
