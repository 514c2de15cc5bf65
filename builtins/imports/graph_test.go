package imports

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"runplan/builtins/testlog"
)

func graphOf(files map[string]string) *Graph {
	return New(slices.Collect(maps.Keys(files)), func(file string) string { return files[file] })
}

func TestReach(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/projects.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []struct{ mark, newline string }{{"", "\n"}, {"\ufeff", "\r\n"}} {
		files := map[string]string{}
		for _, file := range archive.Files {
			files[file.Name] = saved.mark + strings.ReplaceAll(string(file.Data), "\n", saved.newline)
		}
		graph := graphOf(files)
		for line := range strings.Lines(string(archive.Comment)) {
			if from, want, ok := strings.Cut(line, ": "); ok {
				reach := graph.Reach(from)
				delete(reach, from)
				if diff := cmp.Diff(strings.Fields(want), reach.Files()); diff != "" {
					t.Errorf("%s, lines ending in %q:\n%s", from, saved.newline, diff)
				}
			}
		}
	}
}

func TestChainIsTheShortestWay(t *testing.T) {
	reach := graphOf(map[string]string{"t.py": "import a, b", "a.py": "import b", "b.py": "import c", "c.py": "import t", "d.py": ""}).Reach("t.py", "gone.py")
	if got := reach.Chain("c.py"); !slices.Equal(got, []string{"t.py", "b.py", "c.py"}) {
		t.Errorf("chain to c.py: %v", got)
	}
	if reach.Chain("d.py") != nil || reach.Has("gone.py") {
		t.Errorf("reached %v", reach)
	}
}

func FuzzReach(f *testing.F) {
	for _, seed := range []string{"import", "from import (", "import '/'", "import ''\nfunc (", `{"exports":{:}}`, "mod ;include!", "require('?')"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		files := map[string]string{}
		for name := range strings.FieldsSeq("a_test.go go.mod a.js package.json tsconfig.json a.py a.rs Cargo.toml A.java") {
			files[name] = text
		}
		if reach := graphOf(files).Reach(slices.Collect(maps.Keys(files))...); len(reach) != len(files) {
			t.Errorf("reached %v", reach.Files())
		}
	})
}

func TestLocate(t *testing.T) {
	graph := graphOf(map[string]string{
		"go.mod": "module m", "a/a_test.go": "func TestX(t)", "a/b_test.go": "func TestXY(t)", "b/a_test.go": "func TestX(t)",
		"web/test/a.js": "it('adds up', f)", "web/src/sum.js": "", "api/test/a.js": "", "tests/test_cart.py": "def test_total(self):",
		"src/test/java/p/CartTest.java": "", "src/lib.rs": "fn parses() {}", "t/smoke.t": "echo ok 1 - boots",
	})
	for test, want := range map[testlog.Failure]string{
		{Suite: "m/a", Name: "TestX/empty", File: "a_test.go"}: "a/a_test.go",
		{Name: "m/a"}:                                         "a/a_test.go a/b_test.go",
		{Suite: "test/a.js", Name: "x"}:                       "api/test/a.js web/test/a.js",
		{Name: "sum > adds up", File: "web/src/sum.js"}:       "web/test/a.js",
		{Suite: "tests.test_cart.Cart", Name: "test_total"}:   "tests/test_cart.py",
		{Suite: "tests/test_cart.py", Name: "test_total[1/]"}: "tests/test_cart.py",
		{Name: "p.CartTest.adds"}:                             "src/test/java/p/CartTest.java",
		{Name: "tests::parses"}:                               "src/lib.rs",
		{Name: "boots"}:                                       "t/smoke.t",
		{Name: "nowhere", File: "web/src/sum.js"}:             "",
	} {
		if got := strings.Join(graph.Locate(test, "."), " "); got != want {
			t.Errorf("%+v is in %q, want %q", test, got, want)
		}
	}
}

func TestWhatACommandRuns(t *testing.T) {
	graph := graphOf(map[string]string{
		"Makefile": "test:\n\tsh scripts/run.sh", "scripts/run.sh": "# not other.py\nfor t in tests/t_*.sh; do sh $t; done",
		"tests/t_a.sh": `. "$(dirname "$0")/../lib/a.sh"; $ROOT/lib/tool`, "lib/a.sh": "make", "lib/tool": "",
		"package.json": `{"scripts": {"start": "node src/sum.js", "test": "npm run a:b", "a:b": "node check.js || npm test"}}`, "check.js": "", "src/sum.js": "",
		"pkg/calc.py": "", "other.py": "", "test_calc.py": "", "main.go": "", "a/a.go": "", "a/a_test.go": "",
	})
	for _, c := range []struct{ command, started, swept string }{
		{"make test", "Makefile scripts/run.sh", "tests/t_a.sh lib/a.sh lib/tool"},
		{"npm test", "check.js", ""},
		{`node -e "require('./src/sum')"`, "src/sum.js", ""},
		{`python3 -c "from pkg import calc"`, "pkg/calc.py", ""},
		{"python3 -m pkg.calc", "pkg/calc.py", ""},
		{"python3 -m unittest", "", "a/a_test.go check.js test_calc.py"},
		{"go test ./... >/dev/null", "", "a/a_test.go"},
		{`test "$(go run .)" = 5`, "", "main.go"},
		{"echo $((2 * 3))", "", ""},
	} {
		if got := strings.Join(graph.Started(c.command, "."), " "); got != c.started {
			t.Errorf("%s starts %q, want %q", c.command, got, c.started)
		}
		if got, want := graph.Swept(c.command, "."), strings.Fields(c.started+" "+c.swept); !slices.Equal(got, want) {
			t.Errorf("%s sweeps %q, want %q", c.command, got, want)
		}
	}
}
