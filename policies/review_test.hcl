test "a rejection goes to the fixer with its findings" {
  given = { step = "review", agent = { verdict = "reject", findings = ["a.go:3: off by one"] } }
  expect = {
    rule     = "review-rejected"
    class    = "review-rejected"
    evidence = ["off by one"]
    rungs    = ["fix", { action = "fix", tier = "high" }, { action = "quarantine", as = "gate-not-green-after-fixer" }]
  }
}

test "a missing verdict is asked for once more, and is never approval" {
  given = { step = "review", agent = { summary = "I approve." } }
  expect = {
    rule  = "review-without-verdict"
    class = "review-without-verdict"
    rungs = ["retry", { action = "quarantine", as = "review-rejected" }]
  }
}
