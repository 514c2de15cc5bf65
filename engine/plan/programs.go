package plan

import "runplan/engine/plan/internal/prose"

// Programs returns the programs that a shell command looks for on PATH.
func Programs(command string) []string { return prose.Programs(command) }
