package git

import (
	"context"
	"regexp"
	"strconv"
	"strings"
)

// Gitlink is a submodule as one commit has it.
type Gitlink struct{ Path, Commit string }

var submodulePath = regexp.MustCompile(`(?im)^\s*path\s*=\s*(.*)`)

// Submodules returns those that a commit or tree both declares and links to.
func (r *Repo) Submodules(ctx context.Context, commit string) ([]Gitlink, error) {
	root, err := r.Tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	files, err := r.ReadFiles(ctx, root, []string{".gitmodules"})
	if err != nil {
		return nil, err
	}
	var links []Gitlink
	for _, match := range submodulePath.FindAllStringSubmatch(string(files[".gitmodules"]), -1) {
		path := strings.TrimSuffix(unquote(match[1]), "/")
		found, err := r.lookUp(ctx, root, path)
		if err != nil {
			return nil, err
		}
		if found.Kind == Submodule {
			links = append(links, Gitlink{path, found.ID})
		}
	}
	return links, nil
}

func unquote(value string) string {
	value = strings.TrimSpace(value)
	if text, err := strconv.Unquote(value); err == nil && value[0] == '"' {
		return text
	}
	return value
}
