package main

import (
	"testing"

	"runplan/cmd/internal/cli/clitest"
)

func TestQuotedCommandsAreReal(t *testing.T) { clitest.CheckQuoted(t, program, "../..") }
