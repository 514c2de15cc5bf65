//go:build realtools

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// The second task is blocked until its prompt has the README's hint.
const newcomer = `-- repo/go.mod --
module shop

go 1.26
-- repo/api/api.go --
package api
-- repo/api/api_test.go --
package api

import "testing"

func TestNothingYet(t *testing.T) {}
-- agent --
#!/bin/sh
[ "$1" = --health ] && exit 0
if [ "$RUNPLAN_TASK" = 1 ]; then
	mkdir limit && echo 'package limit' >limit/bucket.go
else
	echo 'package api' >api/limit.go
	grep -q 'handlers are in api/' || echo '{"status": "blocked", "summary": "Where are the handlers?"}' >"$RUNPLAN_RESULT"
fi
`

// Each runplan line of the README's shell blocks is run, in order, on its plan.
func TestRealReadme(t *testing.T) {
	readme := manual(t)[filepath.Join(projectRoot(t), "README.md")]
	block := func(language string) []byte {
		return []byte(regexp.MustCompile("(?ms)^```" + language + "\n(.*?)^```$").FindStringSubmatch(readme)[1])
	}
	archive := txtar.Parse([]byte(newcomer))
	archive.Files = append(archive.Files, txtar.File{Name: "repo/plan.md", Data: block("markdown")})
	p := newPlayground(t, archive)
	home, env := elsewhere(t, filepath.Dir(buildRunplan(t, "")))
	p.env = append(p.env, env...)
	seat := `agent "mine" { command = ["` + filepath.Join(p.dir, "agent") + `"] }` + "\n" + `seat "implementer" { standard = ["mine"] }`
	config := &txtar.Archive{Files: []txtar.File{
		{Name: ".config/runplan/seat.hcl", Data: []byte(seat)}, {Name: ".config/runplan/readme.hcl", Data: block("hcl")},
	}}
	if err := txtar.Write(config, home); err != nil || os.Chmod(filepath.Join(p.dir, "agent"), 0o755) != nil {
		t.Fatal(err)
	}

	for _, line := range regexp.MustCompile(`(?m)^runplan .*# .*|^runplan retry .*`).FindAllString(readme, -1) {
		want := 0
		if strings.HasSuffix(line, "# run it") {
			want = 4
		}
		if stdout, stderr, code := p.run("sh", "-c", line); code != want {
			t.Fatalf("%s: exit %d, not %d\n%s%s", line, code, want, stdout, stderr)
		}
		if strings.HasSuffix(line, "for you to commit") {
			p.git("add", ".runplan")
			p.git("commit", "-qm", "policy")
		}
	}
	p.git("cat-file", "-e", "main:api/limit.go")
	if branches := p.git("branch", "--format=%(refname:short)"); strings.TrimSpace(branches) != "main" {
		t.Errorf("gc left these branches:\n%s", branches)
	}
}
