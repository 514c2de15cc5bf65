test "the run's budget stops new work" {
  given = { step = "lease", host = { free_bytes = 1e12 }, run = { budget_usd = 5, cost_usd = 5 } }

  case "once it is reached" {
    expect = {
      rule    = "run-within-budget"
      class   = "budget-exhausted"
      message = "$5.00"
      rungs   = [{ action = "hold", on = "starts", forever = true }]
    }
  }
  case "not before" {
    given  = { run = { cost_usd = 4.99 } }
    expect = { checks = [] }
  }
  case "never without one" {
    given  = { run = { budget_usd = 0 }, task = { cost_usd = 5, agent_time = "9h" } }
    expect = { checks = [] }
  }
}

test "a task's own cap quarantines only that task" {
  given = { step = "lease", host = { free_bytes = 1e12 }, settings = { task_budget_usd = 2, task_budget_time = "1h" } }

  case "cost" {
    given  = { task = { cost_usd = 2 }, run = { budget_usd = 5, cost_usd = 2 } }
    expect = { checks = ["task-within-cost"], class = "budget-exhausted", rungs = ["quarantine"] }
  }
  case "time" {
    given  = { task = { agent_time = "1h" } }
    expect = { checks = ["task-within-time"], class = "budget-exhausted", rungs = ["quarantine"] }
  }
  case "under both" {
    given  = { task = { cost_usd = 1, agent_time = "59m" } }
    expect = { checks = [] }
  }
}

test "surprises on the bill are announced" {
  given = {
    step = "preflight"
    host = { free_bytes = 1e12, git_version = "2.45.0" }
    run  = { gates = ["make test"], agents = ["claude", "codex"] }
  }

  case "none" { expect = { checks = [] } }
  case "an inherited key" {
    given  = { run = { billed_keys = ["ANTHROPIC_API_KEY"] } }
    expect = { checks = ["no-key-is-billed"], message = "ANTHROPIC_API_KEY is set" }
  }
  case "a run's cap that an agent escapes" {
    given  = { run = { budget_usd = 5 } }
    expect = { checks = ["agents-report-cost"] }
  }
  case "a task's cap that an agent escapes" {
    given  = { settings = { task_budget_usd = 1 } }
    expect = { checks = ["agents-report-cost"] }
  }
  case "a cap that counts every agent" {
    given  = { run = { budget_usd = 5, agents = ["claude"] } }
    expect = { checks = [] }
  }
}
