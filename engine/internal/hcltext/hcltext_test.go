package hcltext

import (
	"flag"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"runplan/dsl"
)

func TestQuotedTextStaysText(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	type facts struct {
		Text string `expr:"text"`
	}
	loaded, err := (&dsl.Vocabulary{Facts: facts{}}).Load(&struct{}{})
	if err != nil {
		t.Fatal(err)
	}
	scraps := rapid.OneOf(rapid.SampledFrom([]string{"$", "%", "{", "}", `"`, `\`, "\n", "\r", "${a}", "\x1b", "EOT"}), rapid.StringN(0, 3, -1))
	rapid.Check(t, func(t *rapid.T) {
		text := ""
		for _, scrap := range rapid.SliceOf(scraps).Draw(t, "scraps") {
			text += scrap
		}
		given, err := loaded.ParseGiven("facts", "{ text = "+Quote(text)+" }")
		var f facts
		if given.ApplyTo(&f); err != nil || f.Text != norm.NFC.String(text) {
			t.Fatalf("%q came back as %q: %v", text, f.Text, err)
		}
	})
}
