test "system and full need a person's word, or CI" {
  given = { step = "exec" }

  case "system" {
    given  = { exec = { profile = "system" } }
    expect = { class = "resource-intensive-unconfirmed", message = "profile system" }
  }
  case "full" {
    given  = { exec = { profile = "full" } }
    expect = { class = "resource-intensive-unconfirmed" }
  }
  case "confirmed" {
    given  = { exec = { profile = "full", confirmed = true, intensive = ["e2e/a.js"] } }
    expect = { checks = [] }
  }
  case "in CI" {
    given  = { exec = { profile = "system", ci = true } }
    expect = { checks = [] }
  }
  case "safe" {
    given  = { exec = { profile = "safe" } }
    expect = { checks = [] }
  }
}

test "a heavy file under the safe profile is pointed out" {
  given  = { step = "exec", exec = { profile = "safe", intensive = ["e2e/a.js"] } }
  expect = { checks = ["safe-names-no-heavy-file"], message = "e2e/a.js" }
}
