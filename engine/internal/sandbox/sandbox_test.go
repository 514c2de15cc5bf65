package sandbox

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runplan/engine/internal/process"
)

func TestInnerFoldersAreMountedOverOuterOnes(t *testing.T) {
	temp, _ := filepath.EvalSymlinks(t.TempDir())
	for _, dir := range []string{"/home/slot", "/elsewhere"} {
		if err := os.MkdirAll(temp+dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(temp+"/elsewhere", temp+"/home/link"); err != nil {
		t.Fatal(err)
	}
	box := Sandbox{
		Program:  "bwrap",
		Writable: []string{"~/made/", "~/absent", "$UNSET/", "relative/", "~/link", temp},
		ReadOnly: []string{temp + "/home", ""},
	}
	var got []string
	for _, m := range box.mounts(process.Command{Dir: temp + "/home/slot", Env: []string{"HOME=" + temp + "/home"}}) {
		got = append(got, m.option+" "+strings.Replace(m.path, temp, "T", 1))
	}
	want := "--bind-try T, --ro-bind-try T/home, --bind-try T/elsewhere, --bind-try T/home/made, --bind-try T/home/slot"
	if strings.Join(got, ", ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, ", "), want)
	}
}
