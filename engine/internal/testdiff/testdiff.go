// Package testdiff gives the test guard the files that it needs to judge a
// change, from commits or from the user's checkout; and the import graph its own.
package testdiff

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"runplan/builtins/guard"
	"runplan/engine/internal/git"
)

// mostContext bounds the unchanged files that are read for their helpers.
const mostContext = 300

// Checkout stands for the user's working tree, in place of a commit.
const Checkout = ""

// Compare judges the change from one commit to another, or to the Checkout.
// changed lists the paths that differ, and gates the gates' commands.
func Compare(ctx context.Context, repo *git.Repo, from, to string, changed, gates []string) (guard.Result, error) {
	var unread error
	gates = guard.WithScripts(gates, changed, func(file string) string {
		found, err := Read(ctx, repo, from, []string{file})
		unread = errors.Join(unread, err)
		return found[file]
	})
	changed = slices.DeleteFunc(slices.Clone(changed), func(file string) bool { return !guard.Reads(file, gates) })
	if len(changed) == 0 || unread != nil {
		return guard.Result{}, unread
	}
	files, err := repo.Files(ctx, from)
	if err != nil {
		return guard.Result{}, err
	}
	unchanged := helpers(files, changed)
	before, err := Read(ctx, repo, from, slices.Concat(changed, unchanged))
	if err != nil {
		return guard.Result{}, err
	}
	after, err := Read(ctx, repo, to, changed)
	if err != nil {
		return guard.Result{}, err
	}
	for _, file := range unchanged {
		after[file] = before[file]
	}
	return guard.Compare(before, after, gates), nil
}

func helpers(files, changed []string) []string {
	isChanged := map[string]bool{}
	examples := map[string]string{} // one changed file of each kind in each folder
	for _, file := range changed {
		isChanged[file] = true
		if kind := path.Dir(file) + path.Ext(file); path.Base(examples[kind]) != "conftest.py" {
			examples[kind] = file
		}
	}
	var found []string
	for _, file := range files {
		for dir := path.Dir(file); !isChanged[file] && len(found) < mostContext; dir = path.Dir(dir) {
			if example := examples[dir+path.Ext(file)]; example != "" && guard.Helps(file, example) {
				found = append(found, file)
				break
			}
			if dir == "." {
				break
			}
		}
	}
	return found
}

// Read returns those of the paths that exist in a commit, or in the Checkout.
func Read(ctx context.Context, repo *git.Repo, commit string, paths []string) (guard.Files, error) {
	if commit == Checkout {
		return readCheckout(repo.Root, paths)
	}
	contents, err := repo.ReadFiles(ctx, commit, paths)
	files := guard.Files{}
	for file, content := range contents {
		files[file] = string(content)
	}
	return files, err
}

func readCheckout(root string, paths []string) (guard.Files, error) {
	files := guard.Files{}
	for _, file := range paths {
		name := filepath.Join(root, filepath.FromSlash(file))
		info, err := os.Lstat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
			continue
		case err != nil:
		case info.Mode()&fs.ModeSymlink != 0:
			files[file], err = os.Readlink(name) // as git stores it
		case info.Mode().IsRegular():
			var content []byte
			content, err = os.ReadFile(name)
			files[file] = string(content)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
