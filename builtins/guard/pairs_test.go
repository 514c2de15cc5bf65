package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// hosts are the files that hold a pair's statements, by language.
var hosts = map[string][2]string{
	"go":   {"a_test.go", "package a\nimport (\"errors\"; \"strings\"; \"reflect\"; \"slices\"; \"math\"; \"time\"; \"fmt\"; \"bytes\"; \"cmp\")\nfunc TestA(t *testing.T) {\n%s\n}\n%s"},
	"js":   {"a.test.ts", "import assert from 'node:assert/strict';\ntest('a', async (t) => {\n%s\n});\n%s"},
	"py":   {"test_a.py", "import pytest, math, re, json\nclass TestA(TestCase):\n  def test_a(self):\n    %s\n%s"},
	"rs":   {"tests/a.rs", "#[test]\nfn a() {\n%s\n}\n%s"},
	"java": {"ATest.java", "class ATest {\n@Test void a() {\n%s\n}\n%s\n}"},
}

var difference = regexp.MustCompile(`«([^→]*)→([^»]*)»`)

// side writes out one side of a pair. Its text is a test's statements, and
// after ¶ the rest of the file; or a whole file, if the host is a path.
func side(host, text, keep string) Files {
	text = difference.ReplaceAllString(text, keep)
	file, known := hosts[host]
	if !known {
		return Files{host: strings.ReplaceAll(text, "⏎", "\n") + "\n"}
	}
	body, rest, _ := strings.Cut(text, "¶")
	return Files{file[0]: fmt.Sprintf(file[1], strings.ReplaceAll(body, "⏎", "\n    "), strings.ReplaceAll(rest, "⏎", "\n"))}
}

// TestPairs reads lines of the form "fine go: text" or "weak go: text", where
// the text marks each edit as «before→after» and each new line as ⏎.
func TestPairs(t *testing.T) {
	lists, _ := filepath.Glob("testdata/pairs/*.txt")
	for _, list := range lists {
		data, err := os.ReadFile(list)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			head, text, _ := strings.Cut(strings.TrimSpace(line), ": ")
			want, host, _ := strings.Cut(head, " ")
			found := Compare(side(host, text, "$1"), side(host, text, "$2"), nil).Findings
			if !difference.MatchString(text) || len(found) > 0 != (want == "weak") {
				t.Errorf("%s: %s\tgot %+v", list, line, found)
			}
		}
	}
}
