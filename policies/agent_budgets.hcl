# Caps on what agents may spend. They are checked before each dispatch, so work
# that is finished still lands, and agents already at work may pass a cap.

class "budget-exhausted" {
  summary = "A cap on spending has been reached."
  next    = "Raise the cap that the message names, with --budget-usd or in the policy, and run `runplan retry RUN TASK --from-work`. What was spent still counts."
}

check "run-within-budget" {
  step    = "lease"
  when    = "run.budget_usd > 0"
  require = "run.cost_usd < run.budget_usd"
  class   = "budget-exhausted"
  message = "The run has cost ${format("$%.2f", run.cost_usd)}, and --budget-usd is ${run.budget_usd}."
}

check "task-within-cost" {
  step    = "lease"
  when    = "settings.task_budget_usd > 0"
  require = "task.cost_usd < settings.task_budget_usd"
  class   = "budget-exhausted"
  message = "The task has cost ${format("$%.2f", task.cost_usd)}, and settings.task_budget_usd is ${settings.task_budget_usd}."
}

check "task-within-time" {
  step    = "lease"
  when    = "settings.task_budget_time > duration('0s')"
  require = "task.agent_time < settings.task_budget_time"
  class   = "budget-exhausted"
  message = "The task's agents have used up settings.task_budget_time, which is ${settings.task_budget_time}."
}

ladder "budget-exhausted" {
  rung "hold" {
    when    = "run.budget_usd > 0 && run.cost_usd >= run.budget_usd"
    on      = "starts"
    forever = true
  }
  rung "quarantine" {}
}

check "agents-report-cost" {
  step    = "preflight"
  level   = "warn"
  when    = "run.budget_usd > 0 || settings.task_budget_usd > 0"
  require = "none(run.agents, # in ['codex', 'gemini'])"
  message = "codex and gemini report tokens but no cost, so no cap in dollars counts their work. settings.task_budget_time does."
}

check "no-key-is-billed" {
  step    = "preflight"
  level   = "warn"
  require = "len(run.billed_keys) == 0"
  message = "${join(" and ", run.billed_keys)} is set, so that API key will be billed instead of a subscription. Unset it if you did not mean that."
}
