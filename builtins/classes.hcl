# The classes that runplan raises itself, under any pack.

class "unknown" {
  summary = "No rule explains this failure."
  next    = "Read the evidence, mend the cause, and run `runplan retry RUN TASK --from-work`. `runplan explain RUN TASK --as-test` starts a test for a rule of your own."
}

class "plan-invalid" {
  scope   = "run"
  summary = "The plan cannot be run as written."
  next    = "Correct the lines listed, and check the result with `runplan plan`."
}

class "policy-invalid" {
  summary = "A policy file has a mistake."
  next    = "Correct the lines listed, and check the result with `runplan policy check`."
}

class "usage" {
  summary = "The command line is not valid."
  next    = "See `runplan --help`."
}

class "not-a-git-repo" {
  scope   = "run"
  summary = "runplan needs a git repository with at least one commit."
  next    = "Run it inside one, or name one with -C."
}

class "run-active" {
  summary = "Another runplan process is working on this run."
  next    = "Wait for it, end it with `runplan stop`, or start a separate run with --name."
}

class "journal-corrupt" {
  scope   = "run"
  summary = "A line of the run's journal cannot be read."
  next    = "Move the journal aside and run again: what landed is rebuilt from git."
}

class "journal-append-failed" {
  summary = "The journal could not be written. The run went on, and kept the records to write later."
  next    = "Check the free space and the permissions of the repository's git folder."
}

class "journal-state-unknown" {
  summary = "The journal holds a state that this version does not know, so git decided."
  next    = "Nothing, unless a newer runplan wrote it: then use that version."
}

class "orphan-worktree" {
  summary = "An earlier start left a worktree behind."
  next    = "Look at its rescue branch, if it held work."
}

class "base-moved" {
  summary = "The base branch has moved since the run started."
  next    = "`runplan land` gates the run's work on the new tip before it merges."
}

class "runconfig-read-failed" {
  summary = "The run's configuration could not be read."
  next    = "Run the same command again: each start takes a new snapshot."
}

class "land-refused" {
  summary = "Landing would overwrite a file, or git could not sign, move or push the branch."
  next    = "Settle what the message names, and land again."
}
