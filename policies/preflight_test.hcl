test "pre-flight" {
  given = {
    step = "preflight"
    host = { git_version = "2.38.0", free_bytes = 2147483648 }
    run  = { agents = ["claude"], gates = ["go test ./..."] }
  }
  expect = { checks = [] }

  case "all is well" {}
  case "git is too old" {
    given  = { host = { git_version = "2.37.9" } }
    expect = { checks = ["git-is-new-enough"], class = "git-too-old", message = "2.37.9" }
  }
  case "the disk is one byte short" {
    given  = { host = { free_bytes = 2147483647 } }
    expect = { checks = ["enough-disk"], class = "disk-space-low" }
  }
  case "there is no agent" {
    given  = { run = { agents = [] } }
    expect = { checks = ["has-an-agent"], class = "no-agent" }
  }
  case "a dry run needs no agent" {
    given = { run = { agents = [], dry_run = true } }
  }
  case "there is no gate" {
    given  = { run = { gates = [] } }
    expect = { checks = ["has-a-gate"], class = "no-gate" }
  }
  case "no gate, with permission" {
    given = { run = { gates = [], allow_unverified = true } }
  }
  case "no gate in an empty project" {
    given = { run = { gates = [], empty_project = true } }
  }
  case "a dirty checkout is only mentioned" {
    given  = { run = { dirty_checkout = true } }
    expect = { checks = ["checkout-is-clean"] }
  }
}

test "the end of a run" {
  given  = { step = "finish", run = { gates = ["make test"] } }
  expect = { checks = [] }

  case "all is well" {}
  case "an empty project never got a gate" {
    given  = { run = { gates = [], empty_project = true } }
    expect = { checks = ["ends-with-a-gate"], class = "no-gate" }
  }
  case "no gate, with permission" {
    given = { run = { gates = [], allow_unverified = true } }
  }
  case "the base moved" {
    given  = { run = { base_moved = true } }
    expect = { checks = ["base-stayed-put"] }
  }
}
