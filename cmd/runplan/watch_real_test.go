//go:build realtools

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/rogpeppe/go-internal/txtar"
)

// t1 works until it is let go, t2 gives up, and t3 meets a usage limit.
const watchedRun = `
-- repo/README.md --
-- small.json --
{"name": "small", "tasks": [{"id": "t1", "title": "one"}]}
-- agent --
#!/bin/sh
[ "$1" = --health ] && exit 0
case $RUNPLAN_TASK in
t1) printf 'editing \033[31mthe 幅広い file\n'; until [ -e "$WORK/go" ]; do sleep 0.1; done; echo done >t1.txt ;;
t2) echo '{"status": "blocked", "summary": "No way.", "costUsd": 1.5}' >"$RUNPLAN_RESULT" ;;
t3) echo '{"status": "quota", "resetsInSeconds": 3000}' >"$RUNPLAN_RESULT" ;;
esac
`

// terminal is a shell in a tmux server of the test's own.
type terminal struct {
	*playground
	socket string
}

func newTerminal(t *testing.T) *terminal {
	archive := txtar.Parse([]byte(watchedRun))
	tasks := []string{`{"id": "t1", "deps": [], "title": "支払い画面を追加して、注文の確認メールを送信できるようにする 👩‍👩‍👧 \u001b]0;x\u0007"}`}
	for i := 2; i <= 500; i++ {
		tasks = append(tasks, fmt.Sprintf(`{"id": "t%d", "title": "Task %d", "deps": [%s]}`, i, i, strings.Repeat(`"t3"`, min(i/4, 1))))
	}
	archive.Files = append(archive.Files, txtar.File{Name: "big.json", Data: []byte(`{"name": "big", "tasks": [` + strings.Join(tasks, ",") + `]}`)})
	sockets, err := os.MkdirTemp("", "tmux") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{newPlayground(t, archive), filepath.Join(sockets, "socket")}
	term.env = append(term.env, "LC_ALL=C.UTF-8", "PS1=ready> ", "HISTFILE=/dev/null") // bash would write one while the folder is removed
	if err := os.Chmod(filepath.Join(term.dir, "agent"), 0o755); err != nil {
		t.Fatal(err)
	}
	term.tmux("new-session", "-d", "-x", "80", "-y", "24", "bash", "--norc")
	t.Cleanup(func() {
		term.letGo()
		term.run(tmuxProgram(), "-S", term.socket, "kill-server")
		_ = os.RemoveAll(sockets)
	})
	return term
}

func tmuxProgram() string { return filepath.Join(os.Getenv("RUNPLAN_TOOLS"), "tmux", "bin", "tmux") }

func (t *terminal) tmux(args ...string) string {
	t.Helper()
	out, errs, code := t.run(tmuxProgram(), append([]string{"-u", "-S", t.socket, "-f", os.DevNull}, args...)...)
	if code != 0 {
		t.Fatalf("tmux %v: %s", args, errs)
	}
	return out
}

func (t *terminal) enter(line string) { t.tmux("send-keys", line, "Enter") }

func (t *terminal) letGo() { t.run("touch", filepath.Join(t.dir, "go")) }

// await returns what look gives, once that matches every pattern.
func (t *terminal) await(look func() string, patterns ...string) string {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		text, missing := look(), ""
		for _, pattern := range patterns {
			if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
				missing = pattern
			}
		}
		if missing == "" {
			return text
		}
		if time.Now().After(deadline) {
			t.Fatalf("no %s in:\n%s", missing, text)
		}
	}
}

// screen has spaces where the cursor was moved by a tab, which tmux keeps.
func (t *terminal) screen() string {
	var screen string
	for piece := range strings.SplitAfterSeq(t.tmux("capture-pane", "-p"), "\t") {
		piece, tabbed := strings.CutSuffix(piece, "\t")
		if screen += piece; tabbed {
			screen += strings.Repeat(" ", 8-lastColumn(screen)%8)
		}
	}
	return screen
}

func lastColumn(text string) int { return ansi.StringWidth(text[strings.LastIndex(text, "\n")+1:]) }

func (t *terminal) coloured() string   { return t.tmux("capture-pane", "-p", "-e") }
func (t *terminal) scrollback() string { return t.tmux("capture-pane", "-p", "-J", "-S", "-") }

func (t *terminal) modes() string {
	return t.tmux("display-message", "-p", "alternate #{alternate_on}, cursor #{cursor_flag}")
}

func (t *terminal) status() string {
	out, _, _ := t.run("runplan", "status")
	return out
}

const (
	runBig   = "runplan ../big.json --agent ../agent --gate true"
	runSmall = "runplan ../small.json --agent ../agent --gate true"
)

func TestRealLiveView(t *testing.T) {
	term := newTerminal(t)
	term.enter("stty -g >../before; " + runBig)
	picture := []string{
		`\A big on runplan/big +running +\S+ +\$1\.50$`, `^ holding agent .* next try in \d+m\d+s$`,
		`^ ● t1 +支払い.* implementer +\S+$`, `^ +editing the 幅広い file +\S+ ago$`,
		`^ ✗ t2 +Task 2 +quarantined +\S+ +\$1\.50$`, `^ ● t3 +Task 3 +held`, `^ +agent-quota #\d hold`, `↑↓ 1-\d+ of 500\n\z`,
	}
	for _, width := range []int{80, 120, 70, 80} {
		term.tmux("resize-window", "-x", fmt.Sprint(width), "-y", fmt.Sprint(width*3/10))
		screen := term.await(term.screen, append(picture, fmt.Sprintf(`^.{%d}COST$`, width-5))...)
		column := func(word string) int {
			before, _, _ := strings.Cut(screen, word)
			return lastColumn(before)
		}
		if column("implementer") != column("STEP") {
			t.Errorf("wide characters have moved a column:\n%s", screen)
		}
	}
	term.await(term.coloured, `\x1b\[31m✗`)
	term.tmux("send-keys", "End")
	term.await(term.screen, `^ ○ t500 +Task 500 +pending`, `-500 of 500$`)

	term.tmux("send-keys", "C-c")
	term.await(term.screen, `^ready> *\n*\z`)
	term.enter("echo exit $?; stty -g | cmp - ../before && echo as it was")
	term.await(term.scrollback, `^exit 130$`, `^as it was$`, `t2: quarantined: agent-blocked`, `0 of 500 tasks landed`)
	term.await(term.modes, "alternate 0, cursor 1")
}

func TestRealLiveViewEndsWithItsRun(t *testing.T) {
	term := newTerminal(t)
	term.enter("NO_COLOR=anything " + runSmall + "; echo exit $?")
	if screen := term.await(term.coloured, `editing the`, `TITLE`); strings.Contains(screen, "\x1b") {
		t.Errorf("NO_COLOR is set, yet the screen is %q", screen)
	}
	term.letGo()
	term.await(term.screen, `^exit 0$`)
	term.await(term.scrollback, `(?s)t1: implementer started.*t1: landed as.*1 of 1 task landed`)
	term.await(term.modes, "alternate 0, cursor 1")
}

func TestRealPlainLinesOnATerminal(t *testing.T) {
	for _, line := range []string{"TERM=dumb " + runSmall, runSmall + " --plain", runSmall + " | cat", runSmall + " &"} {
		term := newTerminal(t)
		term.enter(line)
		term.await(term.status, `t1, [1-9]\d*s ago: editing`) // by now a view would be up
		term.await(term.modes, "alternate 0, cursor 1")
		term.letGo()
		term.await(term.scrollback, `t1: landed as`, `1 of 1 task landed`)
	}
}

func TestRealRunOutlivesItsView(t *testing.T) {
	for name, leave := range map[string]func(*terminal){
		"q, and another terminal's view": func(term *terminal) {
			term.tmux("send-keys", "q")
			term.await(term.modes, "alternate 0, cursor 1")
			term.tmux("new-window", "bash", "--norc")
			term.enter("runplan status -f")
			term.await(term.screen, `^ ● t1 +one +implementer`, `q leave`)
		},
		"ctrl-z and bg": func(term *terminal) {
			term.tmux("send-keys", "C-z")
			term.await(term.screen, `Stopped`)
			term.enter("bg")
		},
		"a closed terminal": func(term *terminal) { term.tmux("kill-server") },
	} {
		t.Run(name, func(t *testing.T) {
			term := newTerminal(t)
			term.enter(runSmall)
			term.await(term.screen, `^ +editing the`)
			leave(term)
			term.letGo()
			term.await(term.status, `ended at`, `1 of 1 landed`)
		})
	}
}
