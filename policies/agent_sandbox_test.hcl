test "only a strict sandbox is insisted on" {
  given = {
    step     = "preflight"
    host     = { free_bytes = 1e12, git_version = "2.45.0" }
    run      = { gates = ["make test"], agents = ["claude"] }
    settings = { sandbox = "strict" }
    sandbox  = { problem = "bubblewrap is missing" }
  }

  case "strict, and missing" {
    expect = { checks = ["strict-sandbox-is-available"], class = "sandbox-unavailable", message = "bubblewrap is missing" }
  }
  case "strict, and there" {
    given  = { sandbox = { active = true } }
    expect = { checks = [] }
  }
  case "auto, and missing" {
    given  = { settings = { sandbox = "auto" } }
    expect = { checks = [] }
  }
}

test "a base that is red only in the sandbox says so" {
  given  = { step = "baseline", exit = 1, sandbox = { active = true, blamed = true }, run = { allow_red_base = true } }
  expect = { rule = "gate-fails-only-in-sandbox", class = "sandbox-too-tight", rungs = ["quarantine"] }
}
