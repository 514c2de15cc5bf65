test "low disk in mid-run holds new tasks" {
  given  = { step = "lease", host = { free_bytes = 1000 } }
  expect = { checks = ["still-enough-disk"], class = "disk-space-low", rungs = [{ action = "hold", on = "starts" }] }
}

test "enough disk holds nothing" {
  given  = { step = "lease", host = { free_bytes = 2147483648 } }
  expect = { checks = [] }
}

test "when runplan itself fails" {
  given  = { step = "internal", error = "git add: something else", host = { free_bytes = 1000000000 } }
  expect = { rule = "disk-full-in-runplan", class = "disk-space-low" }

  case "on a full disk" {
    given = { host = { free_bytes = 4096 } }
  }
  case "on a disk that was full a moment ago" {
    given = { error = "git add: unable to write file: No space left on device" }
  }
}

test "any other failure of runplan's own is unknown" {
  given  = { step = "internal", error = "git add: something else", host = { free_bytes = 1000000000 } }
  expect = { class = "unknown", rungs = ["quarantine"] }
}

test "an agent that fails" {
  given = { step = "dispatch", exit = 1, host = { free_path = "/state" } }

  case "on a full disk is not to blame" {
    given  = { host = { free_bytes = 0 }, agent = { status = "quota" } }
    expect = { rule = "disk-full-under-agent", rungs = ["hold"] }
  }
  case "with room to spare is" {
    given  = { host = { free_bytes = 1000000000 } }
    expect = { class = "agent-error" }
  }
}

test "a branch that is checked out holds the queue" {
  given  = { step = "land", exit = 1, branch = { name = "runplan/p", checked_out_in = "/repo" } }
  expect = { rule = "branch-checked-out", message = "/repo", rungs = [{ action = "hold", on = "queue" }] }
}

test "any other failure to land is unknown" {
  given  = { step = "land", exit = 1 }
  expect = { class = "unknown" }
}
