package logtext

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestClean(t *testing.T) {
	for in, want := range map[string]string{
		"\x1b[1;31mFAIL\x1b[0m\tx\r\n":                "FAIL\tx\n",
		"\x1b]0;title\aafter":                         "after",
		"\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\ on": "link on",
		"\x1b]never ended\nnext":                      "never ended\nnext",
		"10%\r100%":                                   "10%\n100%",
		"a\x00b\x7f\u009bc\u202ed\x1b(Be\x1b":         "abcde",
		"bad\xffbyte é":                               "bad\ufffdbyte é",
	} {
		if got := Clean(in); got != want {
			t.Errorf("Clean(%q) = %q, want %q", in, got, want)
		}
	}
	if got := Line(" a\n\tb \x1b[2J"); got != "a b" {
		t.Errorf("Line = %q", got)
	}
}

func TestClipKeepsBothEnds(t *testing.T) {
	long := "first" + strings.Repeat("é", 5000) + "last"
	for _, limit := range []int{40, 2000} {
		if got := Clip(long, limit); !strings.HasPrefix(got, "first") || !strings.HasSuffix(got, "last") || len(got) > limit {
			t.Errorf("Clip to %d = %q", limit, got)
		}
	}
}

func TestMask(t *testing.T) {
	masker := NewMasker([]string{
		"MY_API_KEY=hunter2hunter2", `PGPASSWORD=pa"ss<word`, "DEPLOY_KEY=line-one-of-it\nline-two-of-it",
		"GIT_AUTHOR_NAME=Somebody", "SSH_AUTH_SOCK=/run/agent", "PWD=/some/where", "MAX_TOKENS=100000", "A_TOKEN=1",
	})
	token := "ghp_" + strings.Repeat("a1", 18)
	for in, want := range map[string]string{
		"key=hunter2hunter2.":       "key=[masked].",
		`{"out":"pa\"ss<word"}`:     `{"out":"[masked]"}`,
		"> line-two-of-it":          "> [masked]",
		`"x\n` + token + `"`:        `"x\n[masked]"`,
		"postgres://me:s3cret@db/x": "postgres://me:[masked]@db/x",
	} {
		if got := masker.Mask(in); got != want {
			t.Errorf("Mask(%q) = %q, want %q", in, got, want)
		}
	}
	plain := "Somebody /run/agent /some/where 100000 1 task-" + strings.Repeat("a", 30) + " http://host:80/a@b"
	if got := masker.Mask(plain); got != plain {
		t.Errorf("ordinary text became %q", got)
	}
}

func FuzzCleanAndClip(f *testing.F) {
	f.Add("\x1b[31mé\r\n\x1b]x\a\xff", 5)
	f.Fuzz(func(t *testing.T, s string, limit int) {
		clean := Clean(s)
		control := strings.ContainsFunc(clean, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
		if !utf8.ValidString(clean) || control || Clean(clean) != clean {
			t.Errorf("Clean(%q) = %q", s, clean)
		}
		if clipped := Clip(clean, limit); len(clipped) > max(limit, 0) || !utf8.ValidString(clipped) {
			t.Errorf("Clip(%q, %d) = %q", clean, limit, clipped)
		}
	})
}
