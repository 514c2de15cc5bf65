package prose

import (
	"slices"
	"strings"
	"testing"

	"runplan/engine/plan/internal/markdown"
)

// In these tables a ' stands for a backtick.
func ticked(s string) string { return strings.ReplaceAll(s, "'", "`") }

func TestAccept(t *testing.T) {
	for text, want := range map[string]string{
		"Run: 'go test ./...'\nExpected: PASS": "go test ./...",
		"Run: 'go test ./...'":                 "go test ./...",
		"Run: 'go test ./a'\nExpected: FAIL\n\nRun: 'go test ./a'\nExpected: PASS":                              "go test ./a",
		"Run: 'go test ./a'\nExpected: PASS\n\nRun: 'go test ./a'\nExpected: FAIL":                              "",
		"**Step 2: Run it to see it fail**\n\nRun: 'pytest'":                                                    "",
		"**Step 2: Verify red**\n\nRun:\n\n    pytest a":                                                        "",
		"Run:\n\n    pytest a\n\nExpected: 3 passed, 0 failed":                                                  "pytest a",
		"Run: 'npx tsc --noEmit'\nExpected: no type errors":                                                     "npx tsc --noEmit",
		"Run: 'cargo build'\nExpected: compile error, Foo is missing":                                           "",
		"运行：'pytest'\n预期：失败":                                                                                    "",
		"RUN: 'pytest'\nEXPECTED: pass":                                                                         "pytest",
		"Run: 'git commit -m x'\nExpected: PASS":                                                                "",
		"Run: 'go test ./... && git commit -am x'":                                                              "",
		"Run: 'grep -rn old src'\nExpected: no matches":                                                         "",
		"Run: 'nix develop -c grep -rn old src'":                                                                "",
		"Run: 'npm run dev'\nExpected: PASS":                                                                    "",
		"Run: 'go run ./cmd/server'\nExpected: OK":                                                              "",
		"Run: 'python -m http.server'\nExpected: OK":                                                            "",
		"Run: 'jest --watch'":                                                                                   "",
		"Run: 'openspec list'":                                                                                  "",
		"Run: 'npm test -- server'":                                                                             "npm test -- server",
		"Run: 'go test ./internal/server'":                                                                      "go test ./internal/server",
		"Run: 'npm install vitest'":                                                                             "",
		"Run: 'cd /Users/someone/app && npm test'":                                                              "",
		"Run: 'cd \"/Users/some one/app\" && pytest'":                                                           "",
		"Run: 'make -C /srv/app test'":                                                                          "",
		"Run: 'pnpm --filter @app/server exec vitest run a.test.ts'":                                            "pnpm --filter @app/server exec vitest run a.test.ts",
		"Run: 'npx tsc --noEmit | grep Card'\nExpected: no output":                                              "",
		"Run: 'pytest <test file>'":                                                                             "",
		"Run: the whole suite":                                                                                  "",
		"Run: 'cat a.txt'\nExpected: shows the header":                                                          "",
		"- [ ] run 'make test' - must pass before the next task":                                                "make test",
		"- [ ] Run 'npm test', 'npm run lint', and 'npm run dev'":                                               "npm test;npm run lint",
		"- [ ] Make 'go test' faster":                                                                           "",
		"**Acceptance:** 'test -f a.txt'":                                                                       "test -f a.txt",
		"**Acceptance:** 'grep -q hello a.txt'":                                                                 "grep -q hello a.txt",
		"**Acceptance:** 'false'":                                                                               "false",
		"**Acceptance:** go test ./...":                                                                         "go test ./...",
		"**Acceptance:** swift build passes":                                                                    "",
		"**Acceptance:** npm test lulus":                                                                        "",
		"**Acceptance:** npm run build 성공":                                                                      "",
		"**Acceptance:** go build ./... compiles":                                                               "",
		"**Acceptance:** npx tsc --noEmit clean":                                                                "",
		"**Acceptance:** npm run build creates dist/a.js":                                                       "",
		"**Acceptance:** npm run db:check berhasil dua kali.":                                                   "",
		"**Acceptance:** cd web && npm run coverage":                                                            "cd web && npm run coverage",
		"**Acceptance:** python -m pytest tests -k parser":                                                      "python -m pytest tests -k parser",
		"**Acceptance:** grep -q hello notes":                                                                   "grep -q hello notes",
		"- [ ] Run 'npm test' to record a baseline":                                                             "",
		"- [ ] Run 'cargo clippy' when clippy is available":                                                     "",
		"**Acceptance:** make sure that it works":                                                               "",
		"**Acceptance:** 'parse(x)' returns 3":                                                                  "",
		"**Acceptance:**\n- './check.sh'\n- 'src/a.ts' exists\n- 'make lint' passes":                            "./check.sh;make lint",
		"**Acceptance:**\n- Run: 'mytool --selfcheck'\n- Run: '! grep -q old a'":                                "mytool --selfcheck;! grep -q old a",
		"**Acceptance:**\n- Run: 'grep -rn old src'\n- Expected: nothing":                                       "",
		"## Acceptance Criteria\n\n'''bash\n# all of it\ncd web\nnpm test \\\n  --ci # quick\nnpm run dev\n'''": "cd web && npm test --ci",
		"## Acceptance Criteria\n\n'''bash\nnpm start &\nnpm run test:e2e\n'''":                                 "",
		"## Acceptance Criteria\n\n'''go\ngo test()\n'''":                                                       "",
		"**Step 1: Write the script**\n\n'''bash\ngo test ./...\n'''":                                           "",
	} {
		if got := strings.Join(Accept(markdown.Parse(ticked(text)), InStep), ";"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestListed(t *testing.T) {
	for entry, want := range map[string]string{
		"Modify: 'a/b.go:12-40' — calls 'c.go'":     "a/b.go",
		"**Test:** 'a_test.go' (extend 'b.go')":     "a_test.go",
		"Modify: 'a.py:10,20', 'b.py#L3', 'Parser'": "a.py b.py",
		"Create: src/a.ts; src/{b,c}.ts":            "src/a.ts src/{b,c}.ts",
		"Rename: 'old.go' → 'new.go'":               "old.go new.go",
		"修改：'文档/说明.md'":                             "文档/说明.md",
		"Create: 'bin/tool'":                        "bin/tool",
		"Modify: 'app/.../Main.kt'":                 "app/**/Main.kt",
		"Modify: 'app/(auth)/[id]/page.tsx'":        "app/(auth)/[id]/page.tsx",
		"None (verification only)":                  "",
		"N/A":                                       "",
	} {
		if got := strings.Join(Listed(ticked(entry)), " "); got != want {
			t.Errorf("%q: got %q, want %q", entry, got, want)
		}
	}
}

func TestNeedsPerson(t *testing.T) {
	for title, want := range map[string]bool{
		"Manual testing - basic flows":               true,
		"[US1] Manually verify the login page":       true,
		"Final manual smoke test":                    true,
		"Manual end-to-end verification":             true,
		"Verify the layout manually in a browser":    true,
		"Get approval from the security team":        true,
		"Present the proposal for approval":          true,
		"Rotate the key (manual)":                    true,
		"手动测试登录":                                     true,
		"Create manual test checklist":               false,
		"Manual test checklist in docs/qa.md":        false,
		"Write the user manual":                      false,
		"Add a manual retry button":                  false,
		"Manual trigger for the sync job":            false,
		"Implement the approval workflow":            false,
		"Request approval endpoint":                  false,
		"Checkpoint: ask the user if questions come": false,
	} {
		if got := NeedsPerson(title, ""); got != want {
			t.Errorf("%q: got %v", title, got)
		}
	}
	if !NeedsPerson("Check the dark theme", "4. Manual verification") || NeedsPerson("Fix what was found", "4. Manual verification") {
		t.Error("in a phase of manual checks, exactly the checks need a person")
	}
}

func TestPrograms(t *testing.T) {
	got := Programs(`cd a && CI=1 nix develop -c go test "x | y" 2>&1 | tee log; ./run.sh`)
	if want := []string{"nix", "tee"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for command, want := range map[string]string{
		`timeout 5s env A=1 hurl x`:                "hurl",
		`test "$(jq .a f | wc -l)" = 1`:            "jq wc",
		`bash -c "hurl x" && sh -ec 'k6 run'`:      "hurl k6",
		`for f in a; do hurl $f || break; done`:    "hurl",
		`f() { true; }; f; grep '$(shell x)' a.mk`: "grep",
	} {
		if got := strings.Join(Programs(command), " "); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
