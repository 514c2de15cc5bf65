package layout

import (
	"path/filepath"
	"regexp"

	"runplan/engine/internal/git"
)

// The prefixes of the refs of all runs.
const (
	AllBranches = Heads + "runplan/"
	AllRefs     = "refs/runplan/"
	AllRescues  = Heads + "rescue"
)

// HealBranches begins the name of each branch that heal makes.
const HealBranches = "runplan/heal-"

// Checkups is the folder for doctor's reports.
func Checkups(repo *git.Repo) string { return filepath.Join(States(repo), "+doctor") }

var (
	reserved     = regexp.MustCompile(`^(\.|\+[a-z])`)
	rescueBranch = regexp.MustCompile(`^` + AllRescues + `[/-](.+-.+)-\d{8}T\d{6}Z(?:\.\d+)?$`)
)

// IsReserved reports whether no run's name is escaped to this one.
func IsReserved(name string) bool { return reserved.MatchString(name) }

// SplitRescue returns the "run-task" of a ref that is named as rescue branches are.
func SplitRescue(ref string) (runAndTask string, ok bool) {
	if parts := rescueBranch.FindStringSubmatch(ref); parts != nil {
		return parts[1], true
	}
	return "", false
}
