package journal

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFollowerReadsEachRecordOnce(t *testing.T) {
	const a, b, c = `{"kind":"a"}` + "\n", `{"kind":"b"}` + "\n", `{"kind":"c"}` + "\n"
	follower := Follower{Path: filepath.Join(t.TempDir(), "journal.jsonl")}
	for _, moment := range []struct {
		name, file, want string
		anew             bool
	}{
		{"empty", "", "", false},
		{"a torn line waits", a + b[:5], "a", false},
		{"nothing new", a + b[:5], "", false},
		{"whole but for its newline", a + strings.TrimSpace(b), "b", false},
		{"its newline", a + b, "", false},
		{"more", a + b + c + a[:3], "c", false},
		{"the torn line was cut off", a + b + c + b, "b", false},
		{"replaced by a shorter one", c, "c", true},
		{"replaced by a longer one", b + a, "ba", true},
	} {
		if err := os.WriteFile(follower.Path, []byte(moment.file), 0o644); err != nil {
			t.Fatal(err)
		}
		records, anew, err := follower.Next()
		got := ""
		for _, r := range records {
			got += r.Kind
		}
		if got != moment.want || anew != moment.anew || err != nil {
			t.Errorf("%s: got %q, anew %v, %v; want %q, anew %v", moment.name, got, anew, err, moment.want, moment.anew)
		}
	}

	if err := os.WriteFile(follower.Path, []byte(b+a+"oops\n"+c), 0o644); err != nil {
		t.Fatal(err)
	}
	_, _, err := follower.Next()
	if corrupt, ok := errors.AsType[*CorruptError](err); !ok || corrupt.Line != 3 {
		t.Errorf("a bad third line gave %v", err)
	}
}

func TestOwnerIsWhoeverHoldsTheLock(t *testing.T) {
	dir := t.TempDir()
	release, err := Lock(dir)
	if err != nil {
		t.Fatal(err)
	}
	if owner := Owner(dir); owner == nil || owner.PID != os.Getpid() {
		t.Errorf("while it is locked, the owner is %+v", owner)
	}
	release()
	if owner := Owner(dir); owner != nil {
		t.Errorf("once it is released, the owner is %+v", owner)
	}
}
