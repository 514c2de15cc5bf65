package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const harnessIndex = `{"steps": [
  {"step": 0, "name": "old", "status": "completed", "summary": "Made the base."},
  {"step": 1, "name": "core", "status": "pending", "owned_paths": ["src\\a.c"]},
  {"step": 2, "name": "check", "status": "pending", "owned_paths": []}
]}`

// writePhases makes a repo with one phase, and returns its phases folder.
func writePhases(t *testing.T, index string) string {
	root := t.TempDir()
	write(t, root, ".git/HEAD", "")
	write(t, root, "src/b.c", "")
	if err := os.Symlink("src", filepath.Join(root, "link")); err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(root, "phases")
	write(t, dir, "index.json", `{"phases": [{"dir": "one", "status": "pending"}]}`)
	write(t, dir, "one/index.json", index)
	write(t, dir, "one/step1.md", "Do it.\n## Acceptance Criteria\n'''bash\nmake test\n'''\n")
	write(t, dir, "one/step2.md", "Check it.")
	return dir
}

func TestPhases(t *testing.T) {
	dir := writePhases(t, harnessIndex)
	equal(t, edges(mustRead(t, dir, Options{})), "one/0 one/1~one/0 one/2<one/1")
	p := mustRead(t, filepath.Join(dir, "one"), Options{})
	equal(t, []string{p.Name, p.Tasks[1].Files[0], p.Tasks[1].Accept[0]}, []string{"one", "src/a.c", "make test"})
	equal(t, []bool{p.Tasks[2].Exact, len(p.Tasks[2].Files) == 0}, []bool{true, true})
	contains(t, p.Preamble, "Made the base.")
}

func TestOwnedPathsAreExactFiles(t *testing.T) {
	for owned, want := range map[string]string{
		`["../x"]`: "leaves", `["src/../x"]`: "through ..", `["/x"]`: "leaves", `["C:\\x"]`: "leaves", `["src/*.c"]`: "glob",
		`["src"]`: "folder", `["new/"]`: "folder", `[""]`: "folder", `["a/.GIT/config"]`: "git's own", `["link/b.c"]`: "the link",
		`["phases/one/step1.md"]`: "control file", `null`: "no list", `"a.c"`: "no list",
	} {
		_, err := Read(writePhases(t, strings.Replace(harnessIndex, "[]", owned, 1)), Options{})
		contains(t, fmt.Sprint(err), "one/index.json:4: ", want)
	}
}

func TestTampering(t *testing.T) {
	p := mustRead(t, filepath.Join(writePhases(t, harnessIndex), "one"), Options{})
	edited := func(from, to string) []byte { return []byte(strings.Replace(harnessIndex, from, to, 1)) }
	before, own := []byte(harnessIndex), edited(`"pending"`, "\n"+`"blocked", "blocked_reason": "No key."`)
	equal(t, len(p.Tampered("1", before, own)), 0)
	equal(t, p.Reported("1", before, own), Outcome{Status: Blocked, Text: "No key."})
	equal(t, p.Tampered("2", before, own), []string{"steps[1].status", "steps[1].blocked_reason"})
	equal(t, p.Tampered("1", before, edited(`a.c"`, `a.c", "b.c"`)), []string{"steps[1].owned_paths"})
	equal(t, p.Tampered("1", before, []byte("{")), []string{""})
}

func TestHistoryOnlyGrows(t *testing.T) {
	dir := writePhases(t, harnessIndex)
	p := mustRead(t, dir, Options{})
	top, index := p.Path, p.Index("one/1")
	files := map[string][]byte{top: []byte(`{"phases": [{"dir": "one", "status": "pending"}]}`), index: []byte(harnessIndex)}
	failure := []Outcome{{ID: "one/1", Status: Errored, Text: "Red.", Class: "red", Attempt: "1", At: time.Unix(0, 0)}}
	files[index] = p.Record(files, failure)[index]
	entry := `{"status":"error","at":"1970-01-01T00:00:00Z","message":"Red.","attempt_id":"1","fail_class":"red","retry_key":"one/step1/red"}`
	contains(t, string(files[index]), entry, `"status": "error"`, `"error_message": "Red."`)
	equal(t, len(p.Record(files, failure)), 0)

	p.Resume(files)
	equal(t, p.Tasks[1].Stopped, "error: Red.")
	files[index] = []byte(strings.Replace(string(files[index]), `"status": "error"`, `"status": "pending"`, 1))
	p.Resume(files)
	equal(t, p.Tasks[1].Stopped, "")

	changed := p.Record(files, []Outcome{{ID: "one/1", Status: Completed, Text: "Green."}, {ID: "one/2", Status: Completed}})
	contains(t, string(changed[index]), entry+`, {"status":"completed"`, `"summary": "Green."`, `"error_message": null`)
	contains(t, string(changed[top]), `"status": "completed"`)
}
