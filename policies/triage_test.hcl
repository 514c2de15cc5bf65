test "red twice, and green on the tip, is the code" {
  given  = { step = "gate", exit = 1, gate.ever_green = true, tip.passed = true, rerun.passed = false }
  expect = { rule = "the-code-is-at-fault", class = "gate-red-code", rungs = ["fix", { action = "fix", tier = "high" }, { action = "quarantine", as = "gate-not-green-after-fixer" }] }

  case "with no output" { given = { exit = 1 } }
  case "whatever error it raises" { given = { output = "--- FAIL: TestA (0.00s)\n    a_test.go:9: dial tcp 127.0.0.1:5432: connect: connection refused\nFAIL\tm\t0.1s" } }
  case "a test's full disk" { given = { output = "--- FAIL: TestA (0.00s)\n    a_test.go:9: write a: no space left on device\nFAIL\tm\t0.1s" } }
  case "an import that nothing declares" { given = { output = "Error: Cannot find module 'left-pad'" } }
  case "a program that only the task calls" { given = { exit = 127, gate.command = "lint", plan.missing_programs = ["pandoc"] } }
  case "with room on the disk" { given = { host = { free_path = "/", free_bytes = 1048576 } } }
}

test "a tool reports a full disk" {
  given  = { step = "gate", exit = 1, gate.ever_green = true, tip.passed = true, rerun.passed = false }
  expect = { rule = "disk-is-full", class = "gate-red-env", rungs = ["quarantine"] }

  case "in its output" { given = { output = "ld: final link failed: No space left on device" } }
  case "or runplan sees it" { given = { host = { free_path = "/", free_bytes = 4096 } } }
}

test "a registry is down" {
  given  = { step = "gate", exit = 1, gate.ever_green = true, tip.passed = true, rerun.passed = false }
  expect = { rule = "registry-is-unreachable", class = "gate-red-env" }

  case "npm" { given = { output = "npm error code EAI_AGAIN" } }
}

test "a browser is missing" {
  given  = { step = "gate", exit = 1, gate.ever_green = true, tip.passed = true, rerun.passed = false }
  expect = { rule = "browser-is-missing", class = "gate-red-env" }

  case "playwright" { given = { output = "FAIL a.test.js\n  ● works\n    browserType.launch: Executable doesn't exist at /cache/chromium\nTests:       1 failed, 1 total" } }
}

test "a lockfile has drifted" {
  given  = { step = "gate", exit = 1, gate.ever_green = true, tip.passed = true, rerun.passed = false }
  expect = { rule = "lockfile-has-drifted", class = "lockfile-out-of-sync" }

  case "go.sum" { given = { output = "a.go:3:8: missing go.sum entry for module providing package x.org/y" } }
  case "go.mod" { given = { output = "a.go:3:8: no required module provides package x.org/y; to add it:" } }
  case "pnpm" { given = { output = " ERR_PNPM_OUTDATED_LOCKFILE  Cannot install" } }
  case "cargo" { given = { output = "error: the lock file Cargo.lock needs to be updated but --locked was passed" } }
}

test "the store lacks a package" {
  given  = { step = "gate", exit = 1, gate.ever_green = true, tip.passed = true, rerun.passed = false }
  expect = { rule = "store-lacks-a-package", class = "dep-provision-failed" }

  case "go" { given = { output = "a.go:3:8: module lookup disabled by GOPROXY=off" } }
  case "cargo" { given = { output = "error: no matching package named `serde` found" } }
}

test "the probes" {
  given = { step = "gate", exit = 1, gate.ever_green = true }

  case "red on the tip too holds the queue" {
    given  = { tip.passed = false, rerun.passed = false }
    expect = { probes = ["tip", "rerun"], rule = "red-on-the-tip-too", class = "gate-red-env", rungs = ["hold"] }
  }
  case "a flake comes before everything" {
    given  = { output = "No space left on device", tip.passed = false, rerun.passed = true }
    expect = { rule = "passed-on-a-rerun", class = "gate-flaky" }
  }
  case "a gate that was never green is not tried on the tip" {
    given  = { gate.ever_green = false, output = "connection refused", rerun.passed = false }
    expect = { probes = ["rerun"], rule = "the-code-is-at-fault" }
  }
  case "the tip alone clears the machine" {
    given  = { tip.passed = true }
    expect = { rule = "the-code-is-at-fault" }
  }
  case "the evidence is the failures" {
    given  = { tip.passed = true, output = "--- FAIL: TestA (0.00s)\n    a_test.go:9: got 1, want 2\nFAIL\tm\t0.1s" }
    expect = { evidence = ["TestA: a_test.go:9: got 1, want 2"] }
  }
}

test "acceptance" {
  given = { step = "gate", exit = 1, gate = { kind = "accept", command = "pandoc a" }, change.files = ["a"], plan.missing_programs = ["pandoc"], rerun.passed = false }

  case "that fails is as red code" {
    expect = { rule = "acceptance-fails", class = "acceptance-failed", rungs = ["fix", { action = "fix", tier = "high" }, { action = "quarantine", as = "gate-not-green-after-fixer" }] }
  }
  case "that fails with no change gets one more try" {
    given  = { change.files = [] }
    expect = { rule = "acceptance-fails-with-no-change", class = "no-change", rungs = [{ action = "retry", from = "dispatch" }, "quarantine"] }
  }
  case "whose program was missing all along gets no fixer" {
    given  = { exit = 127 }
    expect = { rule = "acceptance-program-is-missing", class = "gate-red-env", rungs = ["quarantine"] }
  }
  case "whose script the task did not write gets one" {
    given  = { exit = 127, gate.command = "./a.sh", plan.missing_programs = ["./a.sh"] }
    expect = { class = "acceptance-failed" }
  }
}

test "a red base" {
  given = { step = "baseline", exit = 1, rerun.passed = false }

  case "with named tests is tolerated" {
    given  = { output = "--- FAIL: TestA (0.00s)\n    a_test.go:9: wrong\nFAIL\tm\t0.1s" }
    expect = { probes = ["rerun"], rule = "tests-fail-on-the-base", class = "gate-red-base", message = "m TestA", rungs = ["proceed", "quarantine"] }
  }
  case "says so if a panic keeps other tests from running" {
    given  = { output = "--- FAIL: TestA (0.00s)\npanic: oops\nFAIL\tm\t0.1s" }
    expect = { rule = "tests-fail-on-the-base", message = "the tests after it do not run" }
  }
  case "or if pytest stops at the first" {
    given  = { output = "=== short test summary info ===\nFAILED t.py::a\n!!! stopping after 1 failures !!!\n1 failed in 0.1s" }
    expect = { rule = "tests-fail-on-the-base", message = "the tests after it do not run" }
  }
  case "that ran out of time is not" {
    given  = { output = "--- FAIL: TestA (0.00s)\n    a_test.go:9: wrong\nFAIL\tm\t0.1s", timed_out = true }
    expect = { rule = "base-is-red", rungs = ["quarantine"] }
  }
  case "whose gate did not run is refused" {
    given  = { exit = 127, output = "sh: 1: pytest: not found" }
    expect = { rule = "base-is-red", class = "gate-red-base", rungs = ["quarantine"] }
  }
  case "unless it is allowed" {
    given  = { run.allow_red_base = true }
    expect = { rungs = ["proceed", "quarantine"] }
  }
  case "that passes on a rerun is a flake" {
    given  = { rerun.passed = true }
    expect = { rule = "base-passed-on-a-rerun", class = "gate-flaky" }
  }
}
