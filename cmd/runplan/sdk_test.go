package main

import (
	"strings"
	"testing"
)

// Temporal's SDK would double the binary, and slow the shim under every command.
func TestImportsKeepTemporalInTheFleet(t *testing.T) {
	found := false
	for _, line := range goList(t, `{{.ImportPath}} {{join .Deps " "}}`) {
		pkg, deps, _ := strings.Cut(line, " ")
		uses := strings.Contains(deps, "go.temporal.io/") || strings.Contains(deps, "google.golang.org/grpc")
		if found = found || uses; uses && pkg != "runplan/engine/fleet" && pkg != "runplan/cmd/runplan-fleet" {
			t.Errorf("%s depends on Temporal's SDK", pkg)
		}
	}
	if !found {
		t.Error("no package depends on the SDK, so this test looks in the wrong place")
	}
}
