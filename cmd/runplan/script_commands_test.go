package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"repo":    makeRepo,
	"exits":   expectExit,
	"json":    expectJSON,
	"journal": showJournal,
	"await":   awaitFile,
	"gone":    awaitDeath,
}

var goCache = sync.OnceValues(func() (string, error) {
	out, err := exec.Command("go", "env", "GOCACHE").Output()
	return strings.TrimSpace(string(out)), err
})

// makeRepo commits the scenario's repo folder, and enters it.
func makeRepo(ts *testscript.TestScript, _ bool, initFlags []string) {
	ts.Check(os.MkdirAll(ts.MkAbs("repo"), 0o755))
	ts.Check(ts.Chdir("repo"))
	ts.Check(ts.Exec("git", append([]string{"init", "-q"}, initFlags...)...))
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", "base"))
}

func expectExit(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// expectJSON compares one value of the document on stdout with its text.
func expectJSON(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: json PATH WANT")
	}
	var doc any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &doc))
	got := strings.Join(pick(doc, strings.Split(args[0], ".")), " ")
	if (got == args[1]) == negated {
		ts.Fatalf("%s is %q; compared with %q", args[0], got, args[1])
	}
}

// pick follows a path into a document; a list is indexed by a number, and
// otherwise stands for each of its elements.
func pick(value any, path []string) []string {
	switch v := value.(type) {
	case []any:
		if len(path) > 0 {
			if i, err := strconv.Atoi(path[0]); err == nil && i < len(v) {
				return pick(v[i], path[1:])
			}
		}
		var all []string
		for _, element := range v {
			all = append(all, pick(element, path)...)
		}
		return all
	case map[string]any:
		if len(path) > 0 {
			return pick(v[path[0]], path[1:])
		}
	case string:
		return []string{v}
	}
	text, _ := json.Marshal(value)
	return []string{string(text)}
}

// showJournal prints "kind task state failClass action" for each record,
// leaving out what a record lacks.
func showJournal(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 1 {
		ts.Fatalf("usage: journal RUN")
	}
	for line := range strings.Lines(ts.ReadFile(".git/runplan/" + args[0] + "/journal.jsonl")) {
		var r struct {
			Kind, Task, State string
			Detail            struct{ FailClass, Action string }
		}
		ts.Check(json.Unmarshal([]byte(line), &r))
		words := strings.Fields(strings.Join([]string{r.Kind, r.Task, r.State, r.Detail.FailClass, r.Detail.Action}, " "))
		_, err := ts.Stdout().Write([]byte(strings.Join(words, " ") + "\n"))
		ts.Check(err)
	}
}

// awaitFile waits for a background command to create a file.
func awaitFile(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 1 {
		ts.Fatalf("usage: await FILE")
	}
	for range 3000 {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	ts.Fatalf("%s never appeared", args[0])
}

// awaitDeath waits for the processes whose ids a file lists to be gone.
func awaitDeath(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 1 {
		ts.Fatalf("usage: gone FILE")
	}
	for word := range strings.FieldsSeq(ts.ReadFile(args[0])) {
		pid, err := strconv.Atoi(word)
		ts.Check(err)
		for tries := 0; isRunning(pid); tries++ {
			if tries == 500 {
				ts.Fatalf("process %d is still running", pid)
			}
			time.Sleep(20 * time.Millisecond)
		}
	}
}

// isRunning is false for a zombie, which has ended though nobody has noticed.
func isRunning(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}
