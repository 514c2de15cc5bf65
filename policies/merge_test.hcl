test "a conflict" {
  given  = { step = "merge", exit = 1, conflict = { files = ["README.md"] } }
  expect = { rule = "merge-conflict", class = "merge-conflict", evidence = ["README.md"] }

  case "gets one merger" {
    expect = { rungs = ["merge", "quarantine"] }
  }
  case "that follows a resolved one gets a merger of its own" {
    given  = { conflict = { solved = 1 } }
    expect = { rungs = ["merge", "merge", "quarantine"] }
  }
  case "up to three" {
    given  = { conflict = { solved = 2 } }
    expect = { rungs = ["merge", "merge", "merge", "quarantine"] }
  }
}

test "a merge that fails with no conflict is unknown" {
  given  = { step = "merge", exit = 1 }
  expect = { class = "unknown" }
}

test "a merger's work" {
  given = {
    step     = "change"
    change   = { by = "merger", files = ["README.md"], edited = ["README.md"] }
    conflict = { files = ["README.md"], solved = 2, base = "a1", work = "b2" }
  }
  expect = { checks = [] }

  case "is accepted" {}
  case "must leave no marker, and is not done over" {
    given  = { conflict = { unsolved = ["README.md"] } }
    expect = { checks = ["no-markers-are-left"], class = "merge-conflict", rungs = ["merge", "quarantine"] }
  }
  case "must touch no other file" {
    given  = { conflict = { strayed = ["main.go"] } }
    expect = { checks = ["merger-keeps-to-the-conflict"], class = "merge-conflict", evidence = ["main.go"] }
  }
  case "though a repair may" {
    given = { change = { by = "repair" }, conflict = { files = ["go.sum"], strayed = ["main.go"] } }
  }
  case "is remarked on where it drops the task's side of a file" {
    given  = { conflict = { files = ["README.md", "logo.png"] } }
    expect = { checks = ["merger-keeps-something-of-each-file"] }
  }
  case "unless the task has no side yet" {
    given = { conflict = { files = ["README.md", "logo.png"], work = "a1" } }
  }
  case "and thrown away where it drops everything" {
    given  = { change = { files = [] } }
    expect = { checks = ["work-survives-its-fix"] }
  }
}
