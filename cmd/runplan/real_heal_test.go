//go:build realtools

package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestRealHeal heals Go, Node and Python projects, with their own runners and package managers.
func TestRealHeal(t *testing.T) {
	t.Parallel()
	params := realDepsParams(t, "", "")
	params.Dir = filepath.Join(projectRoot(t), "testdata", "heal", "projects")
	testscript.Run(t, params)
}
