package slot

import (
	"path/filepath"
	"regexp"
)

// Relative writes the paths in a command's output from the root of the project,
// whichever slot it ran in.
func (p *Pool) Relative(output string) string {
	dir, err := filepath.EvalSymlinks(p.dir)
	if err != nil {
		return output
	}
	worktree := regexp.QuoteMeta(dir) + `/\d+/w/` + regexp.QuoteMeta(filepath.Base(p.repo.Root))
	pattern, err := regexp.Compile(`(?:file://)?` + worktree + `/`)
	if err != nil {
		return output // the path is not UTF-8, which the output is
	}
	return pattern.ReplaceAllString(output, "")
}
