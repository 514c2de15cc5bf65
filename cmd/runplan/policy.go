package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"runplan/dsl"
	"runplan/engine/authoring"
	"runplan/engine/policy"
	"runplan/engine/policytest"
	"runplan/rules"
)

var policyCheckCommand = &command{
	name:    "policy check",
	args:    "[PATH…]",
	summary: "Find mistakes in a policy, and what in it can never take effect",
	setup: func(flags *pflag.FlagSet) action {
		extra := policyFlag(flags)
		return func(_ context.Context, term *console, paths []string) error {
			sources, err := policytest.Find(policy.Root(), *extra, paths)
			if err != nil {
				return invalidPolicy(err)
			}
			suite, err := policytest.Load(sources)
			if err != nil {
				return invalidPolicy(err)
			}
			findings := authoring.Lint(suite.Policy, sources.Layers[0])
			text := "The policy loads, and nothing was found that can never take effect.\n"
			if len(findings) > 0 {
				text = findings.Error() + "\n"
			}
			return attentionIf(len(findings) > 0, term.show(map[string]any{"findings": findings}, text))
		}
	},
}

var policyFmtCommand = &command{
	name:    "policy fmt",
	args:    "[PATH…]",
	summary: "Lay policy files out in the standard way (default: those in .runplan)",
	setup: func(flags *pflag.FlagSet) action {
		check := flags.Bool("check", false, "change nothing, and exit 4 if a file would change")
		return func(_ context.Context, term *console, paths []string) error {
			if len(paths) == 0 {
				paths = []string{filepath.Join(policy.Root(), policy.RepoFolder)}
				if _, err := os.Stat(paths[0]); err != nil {
					return usagef("there is no %s folder here. Name the files or folders to lay out.", policy.RepoFolder)
				}
			}
			files, err := authoring.Format(paths, !*check)
			if _, invalid := errors.AsType[dsl.Diagnostics](err); invalid {
				return invalidPolicy(err)
			} else if err != nil {
				return err
			}
			return attentionIf(*check && len(files) > 0, term.show(map[string]any{"files": files}, prefixedLines("", files)))
		}
	},
}

var policyShowCommand = &command{
	name:     "policy show",
	args:     "[TYPE] [NAME]",
	summary:  "Print the policy in force, with each block's origin and what it replaced",
	examples: []string{"runplan policy show ladder gate-red-code", "runplan policy show --table"},
	setup: func(flags *pflag.FlagSet) action {
		extra := policyFlag(flags)
		table := flags.Bool("table", false, "a table of classes and their ladders")
		mermaid := flags.Bool("mermaid", false, "the same as a Mermaid diagram")
		return func(_ context.Context, term *console, words []string) error {
			p, err := policyInForce(*extra)
			if err != nil {
				return err
			}
			entries, err := authoring.Select(p, words)
			if err != nil {
				return usagef("%v", err)
			}
			classes, text := authoring.Handlings(p, entries), authoring.Source(entries)
			switch {
			case *table && *mermaid:
				return usagef("choose one of --table and --mermaid.")
			case *table:
				text = authoring.Table(classes)
			case *mermaid:
				text = authoring.Mermaid(classes)
			}
			return term.show(map[string]any{"digest": p.Digest(), "blocks": entries, "classes": classes}, text)
		}
	},
}

var policyFactsCommand = &command{
	name:    "policy facts",
	args:    "[WORD]",
	summary: "List the facts, functions and actions that a policy may name",
	setup: func(flags *pflag.FlagSet) action {
		markdown := flags.Bool("markdown", false, "print the whole reference page, blocks included")
		return func(_ context.Context, term *console, words []string) error {
			reference := authoring.Describe()
			for _, word := range words {
				reference = reference.Matching(word)
			}
			text := reference.Text()
			if *markdown {
				text = reference.Markdown()
			}
			if text == "" {
				return usagef("no fact, function or action has %q in its name. `runplan policy facts` lists them all.", strings.Join(words, " "))
			}
			return term.show(reference, text)
		}
	},
}

var policyEjectCommand = &command{
	name:    "policy eject",
	args:    "[TOPIC…]",
	summary: "Copy shipped policy files, with their tests, into .runplan to edit",
	setup: func(*pflag.FlagSet) action {
		return func(_ context.Context, term *console, topics []string) error {
			done, err := authoring.Eject(policy.Root(), topics)
			if err != nil {
				return usagef("%v", err)
			}
			text := prefixedLines("wrote ", done.Written) + prefixedLines("kept your ", done.Kept)
			if len(topics) == 0 {
				text += "With pack.hcl, this folder takes the shipped pack's place, also after an upgrade.\n"
			} else {
				text += "Each block replaces the shipped one of its name. To remove one, write enabled = false in it.\n"
			}
			return term.show(done, text)
		}
	},
}

// policyInForce loads the layers around the current folder, and then extra.
func policyInForce(extra []string) (*rules.Policy, error) {
	p, err := policy.Load(policy.Root(), extra)
	return p, invalidPolicy(err)
}

// attentionIf turns the result of showing findings into exit code 4.
func attentionIf(found bool, shown error) error {
	if found && shown == nil {
		return errAttention
	}
	return shown
}

func prefixedLines(prefix string, lines []string) string {
	var b strings.Builder
	for _, line := range lines {
		fmt.Fprintf(&b, "%s%s\n", prefix, line)
	}
	return b.String()
}
