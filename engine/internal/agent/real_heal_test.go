//go:build realtools

package agent

import (
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"runplan/engine/internal/standin"
)

// A person's own session runs a failing test. Its hook starts a heal, in which
// the real Claude Code diagnoses and fixes, and the session is told of the branch.
func TestRealHookHealsThroughClaude(t *testing.T) {
	if !offline(t) {
		return
	}
	binary := buildRunplan(t)
	for cli, argv := range map[string][]string{
		standin.Claude: {"-p", "Run the tests.", "--allowedTools", "Bash(go test:*)"},
		standin.Gemini: {"-p", "Run the tests.", "--skip-trust", "--model", "flash", "--allowed-tools", "run_shell_command"},
	} {
		t.Run(cli, func(t *testing.T) {
			var diagnoses, told, fixerTold atomic.Int32
			runTests := standin.Reply{Shell: "go test ./..."}
			fix := []standin.Reply{runTests, {Shell: "rm add.go"}, source("add", "func Add(a, b int) int { return a + b }")}
			w := newWorld(t, func(r standin.Request) standin.Reply {
				switch {
				case strings.Contains(r.Prompt, "# Your diagnosis") && r.Step == 0:
					diagnoses.Add(1)
					return source("scribble", "// A diagnoser has no tool to write this with.")
				case strings.Contains(r.Prompt, "# Your diagnosis"):
					return standin.Reply{Text: "It subtracts.\n" + `{"kind": "logic-error", "file": "add.go", "line": 3}`}
				case strings.Contains(r.Prompt, "Mend one fault") && r.Step < len(fix):
					if strings.Contains(r.Body, "runplan heal looked") {
						fixerTold.Add(1)
					}
					return fix[r.Step]
				case strings.Contains(r.Body, "healed on runplan/heal-") && !strings.Contains(r.Body, "diagnoser changed files"):
					told.Add(1)
				case strings.Contains(r.Prompt, "Run the tests.") && r.Step == 0:
					return runTests
				}
				return standin.Reply{Text: "Done."}
			})
			w.link(binary)
			for _, file := range []standin.Reply{source("add", "func Add(a, b int) int { return a - b }"), testOf("Add", "Add(1, 2) == 3")} {
				w.write("repo/"+file.File, file.Content)
			}
			w.goProject()
			setUp := exec.Command(binary, "init", "--agent", "claude", "--hook", cli)
			setUp.Dir, setUp.Env = w.path("repo"), w.env
			w.must(setUp.Run())
			w.git("add", "-A")
			w.git("commit", "-qm", "Set runplan up")

			// Claude Code keeps a subscription's token from its hooks, so the heal needs a key.
			session := exec.Command(w.path("bin/"+cli), argv...)
			session.Dir, session.Env = w.path("repo"), append(w.env, "GEMINI_CLI_TRUST_WORKSPACE=true", "ANTHROPIC_API_KEY=made-up-key")
			out, err := session.CombinedOutput()
			if err != nil || diagnoses.Load() != 1 || told.Load() == 0 || fixerTold.Load() > 0 {
				t.Fatalf("%d diagnoses; the session was told %d times, and the fixer %d. %v\n%s%s",
					diagnoses.Load(), told.Load(), fixerTold.Load(), err, out, w.read("repo/.git/runplan/+heal/log.jsonl"))
			}
			if patch := w.git("log", "-p", "--branches=runplan/heal-*", "^HEAD"); !strings.Contains(patch, "+func Add(a, b int) int { return a + b }") {
				t.Errorf("the branch holds:\n%s", patch)
			}
			if dirty := w.git("status", "--porcelain"); dirty != "" {
				t.Errorf("the checkout has changed:\n%s", dirty)
			}
		})
	}
}
