package testdiff

import (
	"context"

	"runplan/builtins/imports"
	"runplan/engine/internal/git"
)

// Imports returns the import graph of a commit. A file that cannot be read
// counts as empty.
func Imports(ctx context.Context, repo *git.Repo, commit string) (*imports.Graph, error) {
	files, err := repo.Files(ctx, commit)
	if err != nil {
		return nil, err
	}
	return imports.New(files, func(file string) string {
		contents, _ := repo.ReadFiles(ctx, commit, []string{file})
		return string(contents[file])
	}), nil
}
