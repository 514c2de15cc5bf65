package builtins

import _ "embed"

// The classes that the core raises itself. They exist under any pack, which
// may reword them.
const (
	ClassUnknown             = "unknown"
	ClassPlanInvalid         = "plan-invalid"
	ClassPolicyInvalid       = "policy-invalid"
	ClassUsage               = "usage"
	ClassNotAGitRepo         = "not-a-git-repo"
	ClassRunActive           = "run-active"
	ClassJournalCorrupt      = "journal-corrupt"
	ClassJournalAppendFailed = "journal-append-failed"
	ClassJournalStateUnknown = "journal-state-unknown"
	ClassOrphanWorktree      = "orphan-worktree"
	ClassBaseMoved           = "base-moved"
	ClassRunconfigReadFailed = "runconfig-read-failed"
	ClassLandRefused         = "land-refused"
)

//go:embed classes.hcl
var coreClasses []byte
