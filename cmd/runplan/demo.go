package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"runplan/engine"
	"runplan/engine/demo"
	"runplan/engine/report"
)

var demoCommand = &command{
	name:    "demo",
	args:    "[DIR]",
	summary: "Run a plan on a small Go project with a scripted agent; needs no key",
	setup: func(*pflag.FlagSet) action {
		return func(ctx context.Context, term *console, args []string) error {
			if len(args) > 1 {
				return usagef("name at most one folder for the demo's project.")
			}
			options, err := demo.Create(ctx, strings.Join(args, ""))
			if err != nil {
				return err
			}
			term.note("Running a six-task plan in " + options.Dir + " with a scripted agent, not a model.\n")
			result, err := engine.Run(ctx, withProgress(options, term))
			if err != nil {
				return err
			}
			if !demo.AsScripted(result) {
				return showResult(term, result, false)
			}
			// The quarantine is part of the show, so it is no reason to fail.
			return term.show(result, report.Text(result)+demo.Tour(options.Dir, programName()))
		}
	},
}

// programName is how to start runplan from another folder.
func programName() string {
	if path, err := filepath.Abs(os.Args[0]); err == nil && strings.Contains(os.Args[0], "/") {
		return path
	}
	return "runplan"
}
