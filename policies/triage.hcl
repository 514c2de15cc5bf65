# Why is a gate red? The first rule that matches decides. A rule with a probe
# has runplan run the gate once more, and then the rules are asked again.

# Only a gate that has been green on the branch says anything by being red there.
# The tip goes first: an outage that ends between the two probes then shows as a
# flake, where the other order would blame the code.
rule "try-the-tip" {
  step  = "gate"
  when  = "gate.ever_green"
  probe = "tip"
}

rule "rerun-the-gate" {
  step  = "gate"
  probe = "rerun"
}

rule "passed-on-a-rerun" {
  step    = "gate"
  when    = "rerun.passed"
  class   = "gate-flaky"
  message = "`${gate.command}` failed, and then passed on the same tree."
}

rule "disk-is-full" {
  step    = "gate"
  when    = <<-EXPR
    host.free_path != '' && host.free_bytes < 1024 * 1024 || lower(output) matches `no space left on device`
  EXPR
  class   = "gate-red-env"
  message = "`${gate.command}` ran out of disk space."
}

rule "red-on-the-tip-too" {
  step    = "gate"
  when    = "tip.ran && !tip.passed"
  class   = "gate-red-env"
  message = "`${gate.command}` now fails on the integration tip as well, where it had passed."
}

rule "acceptance-fails-with-no-change" {
  step    = "gate"
  when    = "gate.kind == 'accept' && len(change.files) == 0"
  class   = "no-change"
  message = "The agent changed nothing, and `${gate.command}` does not pass."
}

rule "acceptance-fails" {
  step    = "gate"
  when    = "gate.kind == 'accept'"
  class   = "acceptance-failed"
  message = "The acceptance command `${gate.command}` failed with exit ${exit}."
}

rule "the-code-is-at-fault" {
  step    = "gate"
  class   = "gate-red-code"
  message = "`${gate.command}` ${timed_out ? "ran out of time" : "failed with exit ${exit}"}."
}

rule "rerun-on-the-base" {
  step  = "baseline"
  probe = "rerun"
}

rule "base-passed-on-a-rerun" {
  step    = "baseline"
  when    = "rerun.passed"
  class   = "gate-flaky"
  message = "`${gate.command}` failed on the base, and then passed on it."
}

rule "base-is-red" {
  step    = "baseline"
  class   = "gate-red-base"
  message = "`${gate.command}` fails with exit ${exit} before any task has run."
}
