package rules_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"runplan/dsl"
	"runplan/rules"
)

var update = flag.Bool("update", false, "rewrite the expected messages")

var goWords = regexp.MustCompile(`builtins\.|dsl\.|cty\.|time\.Duration|interface ?\{|\[\]string|\bint\b|float64|reflect|goroutine`)

// problemsIn loads one file, and holds what it reports to the standard of every message.
func problemsIn(t rapid.TB, name, text string) dsl.Diagnostics {
	_, err := rules.Load(dsl.Layer{Files: []dsl.File{{Name: name, Source: []byte(text)}}})
	problems, ok := errors.AsType[dsl.Diagnostics](err)
	if err != nil && !ok {
		t.Fatalf("%s: not diagnostics: %v", name, err)
	}
	for _, p := range problems {
		if p.Line == 0 || p.Column == 0 || p.Cure == "" || goWords.MatchString(p.Message+p.Cure) {
			t.Errorf("a message lacks its place or cure, or speaks Go:\n%s", p)
		}
	}
	return problems
}

func TestMistakes(t *testing.T) {
	const path = "testdata/mistakes.txtar"
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(archive.Files); i += 2 {
		policy, want := archive.Files[i], &archive.Files[i+1]
		got := problemsIn(t, policy.Name, string(policy.Data)).Error() + "\n"
		if *update {
			want.Data = []byte(got)
		}
		if diff := cmp.Diff(string(want.Data), got); diff != "" || got == "\n" {
			t.Errorf("%s: accepted, or its message changed:\n%s", policy.Name, diff)
		}
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	text := strings.ReplaceAll(sample, "´", "`")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	want := load(t, text).Digest()
	for name, variant := range map[string]string{
		"BOM": "\ufeff" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": utf16,
		"trailing space":  strings.ReplaceAll(text, "<<-EXPR", "<<-EXPR  "),
		"no last newline": strings.TrimSpace(text), "a comment above": "# Mine\n" + text,
	} {
		if got := load(t, variant).Digest(); got != want {
			t.Errorf("%s reads differently", name)
		}
	}
}

func TestHostileFilesAreRefused(t *testing.T) {
	message := func(text string) string { return `prompt "p" { text = ` + text + " }" }
	for name, text := range map[string]string{
		"binary":       "\x00\x01\xff",
		"brackets":     message(strings.Repeat("(", 50_000)),
		"negations":    message(strings.Repeat("!", 50_000) + "true"),
		"sums":         message(strings.Repeat("1+", 5_000) + "1"),
		"directives":   message(`"` + strings.Repeat("%{if true}", 3_000) + `"`),
		"loops":        message(strings.Repeat("[for x in [1,2,3,4,5,6,7,8,9] : ", 12) + "x" + strings.Repeat("]", 12)),
		"doubling":     message(strings.Repeat("jsonencode(", 45) + `"x"` + strings.Repeat(")", 45)),
		"arithmetic":   message(`"${"1e99999999" + 1} x"`),
		"padding":      message(`format("%999999999d", 1)`),
		"number":       `settings { jobs = "1e99999999" }`,
		"expr nesting": rule("r", `when = "`+strings.Repeat("(", 50_000)+`"`),
		"expr loops":   rule("r", `when = "`+strings.Repeat("all([1,2,3,4,5,6,7,8,9], ", 12)+"true"+strings.Repeat(")", 12)+`"`),
	} {
		if len(problemsIn(t, name, text)) == 0 {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestALongChainOfBeforesLoads(t *testing.T) {
	const n = 5000
	var text strings.Builder
	for i := range n {
		text.WriteString(rule(fmt.Sprint(i), fmt.Sprintf(`before = "%d"`, i-1)))
	}
	p := load(t, rule("-1", ""), text.String())
	if first := p.Rules[0].Name; first != fmt.Sprint(n-1) || len(p.Rules) != n+1 {
		t.Errorf("%d rules, and the first is %s", len(p.Rules), first)
	}
}

func TestNoEditCrashesTheLoader(t *testing.T) {
	text := strings.ReplaceAll(sample, "´", "`")
	scraps := []string{"", `"`, "{", "}", "[", "]", "(", ")", "${", "%{", "\n", "`", "'", `\`, "=", ".", ",", "#", "null", "é", "1", " x ", "<<X\n", "?", "-", "task", "[]"}
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		edited := text
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			// The prime spreads rapid's small ones over the text.
			at := rapid.IntRange(0, 1<<20).Draw(t, "at") * 7919 % len(edited)
			end := min(len(edited), at+rapid.IntRange(0, 12).Draw(t, "cut"))
			edited = edited[:at] + rapid.SampledFrom(scraps).Draw(t, "scrap") + edited[end:]
		}
		_ = problemsIn(t, "edited.hcl", edited)
	})
}
