test "a fixer's scope" {
  given = {
    step   = "change"
    task   = { files = ["api/user.go"] }
    change = { by = "fixer", files = ["api/user.go", "db/schema.go"], edited = ["db/schema.go"] }
  }
  expect = { checks = [] }

  case "is kept" {}
  case "is left: the fix is discarded" {
    given = { change = { out_of_scope = ["db/schema.go"] } }
    expect = {
      checks   = ["fixer-stays-in-scope"]
      class    = "fixer-scope-violation"
      evidence = ["db/schema.go"]
      rungs    = ["discard", "quarantine"]
    }
  }
  case "is any file, where the task declares none" {
    given = { task = { files = [] }, change = { out_of_scope = ["db/schema.go"] } }
  }
  case "never takes in what judges the task" {
    given  = { task = { files = [] }, change = { protected = ["Makefile"] } }
    expect = { checks = ["fixer-leaves-the-judges-alone"], class = "fixer-scope-violation" }
  }
  case "does not bind the implementer, since plans list files incompletely" {
    given = { change = { by = "implementer", out_of_scope = ["db/schema.go"], protected = ["Makefile"] } }
  }
}
