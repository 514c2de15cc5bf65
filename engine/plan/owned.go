package plan

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"runplan/engine/plan/internal/tree"
)

// readOwnedPaths reads the only files that a step may change.
func (r *reader) readOwnedPaths(d *draft, step *tree.Node, phaseDir string) {
	owned := step.Get("owned_paths")
	if !owned.Is(tree.List) {
		r.fail(step.Line, `step %s has no list of "owned_paths", though other steps do; list its files, or write [] for none`, d.ID)
		return
	}
	d.Exact = true
	root := repoRoot(phaseDir)
	for _, n := range owned.Items {
		written := strings.ReplaceAll(r.text(n), `\`, "/")
		if fault := ownershipFault(written, root, phaseDir); fault != "" {
			r.fail(n.Line, "the owned path %q of step %s %s; name each file exactly, from the repo's root", n.Text(), d.ID, fault)
		} else {
			d.Files = append(d.Files, path.Clean(written))
		}
	}
}

func ownershipFault(written, root, phaseDir string) string {
	clean, inside := cleanPath(written)
	segments := strings.Split(strings.ToLower(written), "/")
	info, err := os.Stat(filepath.Join(root, clean))
	switch {
	case !inside || slices.Contains(segments, ".."):
		return "leaves the repo or goes through .."
	case strings.ContainsAny(written, "*?"):
		return "is a glob"
	case slices.Contains(segments, ".git"):
		return "is inside git's own folder"
	case Covers("phases", strings.ToLower(clean)) || phaseDir != root && Covers(strings.ToLower(phaseDir), strings.ToLower(filepath.Join(root, clean))):
		return "is a control file"
	case linkIn(root, clean) != "":
		return "goes through the link " + linkIn(root, clean)
	case clean == "." || strings.HasSuffix(written, "/") || err == nil && info.IsDir():
		return "is a folder"
	}
	return ""
}

// linkIn returns the part of a path below dir that is a symbolic link, or "".
func linkIn(dir, name string) string {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return name
		}
	}
	return ""
}

// repoRoot returns the checkout that holds dir, or dir where there is none.
func repoRoot(dir string) string {
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return at
		}
	}
	return dir
}
