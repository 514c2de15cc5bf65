# What is done about a red gate. triage.hcl says which class it has.

class "gate-red-code" {
  summary = "A gate fails because of the task's code."
  next    = "Check out the rescue branch and run the gate there."
}

class "acceptance-failed" {
  summary = "One of the task's acceptance commands fails."
  next    = "Check out the rescue branch and run the command there."
}

class "gate-not-green-after-fixer" {
  summary = "The task was still red after its fixers."
  next    = "Check out the rescue branch and run the gate there. Then mend the task's text, and run the same command again."
}

ladder "gate-red-code" {
  rung "fix" {}
  rung "fix" { tier = "high" }
  rung "carry" { as = "gate-not-green-after-fixer" }
  rung "quarantine" { as = "gate-not-green-after-fixer" }
}

ladder "acceptance-failed" {
  rung "fix" {}
  rung "fix" { tier = "high" }
  rung "carry" { as = "gate-not-green-after-fixer" }
  rung "quarantine" { as = "gate-not-green-after-fixer" }
}

class "gate-red-env" {
  summary = "A gate fails because of the machine, which no fixer can mend."
  next    = "Mend what the evidence shows, and run the same command again."
}

ladder "gate-red-env" {
  rung "hold" { when = "tip.ran && !tip.passed" }
  rung "quarantine" {}
}

class "gate-flaky" {
  summary = "A gate failed, and then passed on the same tree."
  next    = "Find what makes the test unsteady."
}

# A task is gated again whenever the tip moves under it, and may flake each time.
ladder "gate-flaky" {
  rung "proceed" {}
  rung "proceed" {}
  rung "proceed" {}
  rung "quarantine" {}
}

class "gate-red-base" {
  summary = "A gate is red before any task has run."
  next    = "Mend it and commit. If the plan is meant to turn it green, pass --allow-red-base."
}

ladder "gate-red-base" {
  rung "proceed" { when = "run.allow_red_base" }
  rung "proceed" { when = "run.allow_red_base" }
  rung "proceed" { when = "run.allow_red_base" }
  rung "quarantine" {}
}

class "no-change" {
  summary = "The agent changed nothing."
  next    = "If the task is already done, mark it so in the plan or give it an acceptance command. Otherwise make its text more exact."
}

check "task-changes-something" {
  step    = "change"
  when    = "change.by == 'implementer' && len(task.accept) == 0 && !(task.exact && len(task.files) == 0)"
  require = "len(change.files) > 0 || agent.status == 'already-done'"
  class   = "no-change"
  message = "The agent finished without changing anything."
}

ladder "no-change" {
  rung "retry" { from = "dispatch" }
  rung "quarantine" {}
}
