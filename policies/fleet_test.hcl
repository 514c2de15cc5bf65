test "a server that does not answer" {
  given  = { step = "internal", error = "no answer from host:7233", fleet.trouble = "server" }
  expect = { class = "server-unreachable", message = "host:7233" }

  case "refuses a run that is starting" {
    given  = { fleet.starting = true }
    expect = { rungs = ["quarantine"] }
  }
  case "holds one that is under way" {
    expect = { rungs = [{ action = "hold", on = "queue" }] }
  }
}

test "a remote that cannot be used" {
  given  = { step = "internal", error = "git push: no space left on device", fleet.trouble = "remote" }
  expect = { class = "remote-unreachable", message = "git push" }

  case "refuses a run that is starting" {
    given  = { fleet.starting = true }
    expect = { rungs = ["quarantine"] }
  }
  case "holds one that is under way" {
    expect = { rungs = [{ action = "hold", on = "queue" }] }
  }
}

test "a queue with no worker holds only the task that needs it" {
  given  = { step = "internal", error = "No worker has taken it.", fleet = { trouble = "untaken", label = "gpu" } }
  expect = { class = "no-worker", rungs = [{ action = "hold", on = "task" }] }
}

test "a step that loses its workers is sent once more, and the tasks after it still run" {
  given  = { step = "internal", error = "The worker w1 was lost.", fleet = { trouble = "lost", worker = "w1" } }
  expect = { class = "worker-lost", message = "w1", rungs = ["wait", { action = "quarantine", free = true }] }
}

test "a worker of another version" {
  given  = { step = "internal", error = "The worker w1 speaks another protocol.", fleet.trouble = "refused" }
  expect = { class = "worker-incompatible" }

  case "refuses a run that is starting" {
    given  = { fleet.starting = true }
    expect = { rungs = ["quarantine"] }
  }
  case "costs a task nothing in mid-run" {
    expect = { rungs = [{ action = "hold", on = "task" }] }
  }
}
