package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// write puts a file in dir. A ' in its text stands for a backtick.
func write(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "'", "`")), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustRead(t testing.TB, path string, o Options) *Plan {
	t.Helper()
	p, err := Read(path, o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func readText(t testing.TB, name, text string) *Plan {
	t.Helper()
	return mustRead(t, write(t, t.TempDir(), name, text), Options{})
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func marshal(t testing.TB, v any) string {
	t.Helper()
	out, err := json.MarshalIndent(v, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

// edges writes a plan's graph as "b<a" for a need and "b~a" for an order.
func edges(p *Plan) string {
	var tasks []string
	for _, t := range p.Tasks {
		text := t.ID
		if len(t.Deps) > 0 {
			text += "<" + strings.Join(t.Deps, ",")
		}
		if len(t.After) > 0 {
			text += "~" + strings.Join(t.After, ",")
		}
		tasks = append(tasks, text)
	}
	return strings.Join(tasks, " ")
}

func repeated(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i+1)
	}
	return b.String()
}

func TestInvalidPlans(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"empty":            {" \n", []string{"the plan is empty", "### Task 1"}},
		"binary":           {"\x89PNG\x00\x00\x01", []string{"binary"}},
		"no tasks":         {"# Notes\n\nNothing here.\n", []string{"no tasks", "### Task 1"}},
		"line breaks lost": {"# Plan " + strings.Repeat("### Task 1: Do it **Files:** a.go ", 9), []string{"line breaks"}},
		"too large":        {strings.Repeat("x", maxBytes+1), []string{"16 MiB"}},
		"too long":         {"x" + strings.Repeat("\n", maxLines+1), []string{"a million lines"}},
		"too many":         {repeated(maxTasks+1, "## Task %d\n"), []string{"10001 tasks", "10,000"}},
		"bad JSON":         {"{\n\"tasks\": [\n{\"id\" 1}\n]}", []string{":3: not valid JSON"}},
		"every problem": {`{"tasks": [
			{"id": "a", "title": "A", "deps": ["b"]},
			{"id": "b", "title": "B", "deps": ["a"], "files": ["../x"]},
			{"id": "a", "title": "again"},
			{"id": "c", "deps": ["bb"], "done": "perhaps"},
			{"id": "d", "title": "D", "wave": 1, "files": ["./f"]},
			{"id": "e", "title": "E", "wave": 1, "files": ["f", "/etc/passwd"]}]}`,
			[]string{":2: tasks wait for each other in a cycle: a -> b -> a", `:3: the path "../x"`, `:4: duplicate task id "a"`, ":5: task c has neither",
				`:5: task c refers to an unknown task "bb" (did you mean "b"?)`, ":5: done must be", ":7: tasks d and e of wave 1 both declare f", `:7: the path "/etc/passwd"`}},
		"Markdown": {"## Task 1: A\n**Blocked by:** 9\n**Files:** '../x.go'\n## Task 2: B\n## Task 2: C\n## Task 3: D\nBlocked by: 2\n**Wave:** soon\n",
			[]string{`:2: task 1 refers to an unknown task "9"`, ":3: the path", `:7: task 3 refers to the duplicate task id "2"`, ":8: the wave"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Read(write(t, t.TempDir(), "p", c.text), Options{})
			if invalid := (*Invalid)(nil); !errors.As(err, &invalid) {
				t.Fatalf("got %v, want an *Invalid", err)
			}
			for _, want := range c.want {
				if !strings.Contains(err.Error(), want) {
					t.Errorf("missing %q in:\n%v", want, err)
				}
			}
		})
	}
}

func TestMissingPlan(t *testing.T) {
	_, err := Read("nowhere.md", Options{})
	equal(t, fmt.Sprint(err), "nowhere.md: there is no such file; check the path")
}

func TestNames(t *testing.T) {
	for path, want := range map[string]string{"docs/auth.md": "auth", "plan.md": "plan", "specs/004-add/tasks.md": "004-add", ".taskmaster/tasks/tasks.md": "taskmaster"} {
		equal(t, readText(t, path, "## Task 1: A").Name, want)
	}
	equal(t, readText(t, "x.json", `{"name": "p", "tasks": [{"id": "a", "title": "A"}]}`).Name, "p")
}

func TestOnly(t *testing.T) {
	p := readText(t, "p.json", `{"tasks": [{"id": "a", "title": "A"}, {"id": "b", "title": "B", "deps": ["a"]},
		{"id": "c", "title": "C"}, {"id": "last", "title": "D", "deps": ["b"], "after": ["c"]}]}`)
	only, err := p.Only("last")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, edges(only), "a b<a last<b")
	if _, err = p.Only("lost"); err == nil || !strings.Contains(err.Error(), `did you mean "last"`) {
		t.Errorf("got %v", err)
	}
}

func TestWavePlan(t *testing.T) {
	p := readText(t, "p.md", `# Plan
Keep it small.
## Tasks
### Task T1: First
**Wave:** 1
**Blocks:** T3 | **Blocked by:** —

**Files:**
- Create: 'src/a.go' — holds 'b.go' too
- Modify: 'src/c.go:10-20', 'src/**/*.txt' (see 'd.go')

**Acceptance:**
- Run: 'go test ./src'
- Expected: PASS — and a bad input fails

- [ ] Commit: 'git commit -m x'
### Task T2: Second
**Wave:** 1
### Task T3: Third
**Wave:** 2
**Blocked by:** T2
### Task T4: Fourth
**Wave:** 3
## Notes
Be kind.
`)
	equal(t, edges(p), "T1 T2 T3<T2,T1 T4<T1,T2,T3")
	equal(t, p.Tasks[0].Files, []string{"src/a.go", "src/c.go", "src/**/*.txt"})
	equal(t, p.Tasks[0].Accept, []string{"go test ./src"})
	equal(t, p.Preamble, "# Plan\nKeep it small.\n## Tasks\n## Notes\nBe kind.")
	equal(t, marshal(t, readText(t, "again.json", marshal(t, p)).Tasks), marshal(t, p.Tasks))
}
