package profile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runplan/engine/internal/process"
	"runplan/engine/policy"
	"runplan/rules"
)

func shipped(t *testing.T) *rules.Policy {
	pack, err := policy.Pack()
	if err != nil {
		t.Fatal(err)
	}
	p, err := rules.Load(pack)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestCommandsAreCapped(t *testing.T) {
	limits := caps{runnersOf(shipped(t)), 2}
	for script, want := range map[string]string{
		"jest":                                  "jest --maxWorkers=2",
		"CI=1 npx  jest -w 50% 'a b' 2>&1|tail": "CI=1 npx  jest -w 2 'a b' 2>&1|tail",
		"tsc && ./node_modules/.bin/jest a":     "tsc && ./node_modules/.bin/jest --maxWorkers=2 a",
		"go test -p=8 -parallel 1 ./...":        "go test -p=2 -parallel 1 ./...",
		"go test -p $(nproc) -pgo=off":          "go test -p 2 -pgo=off",
		"uv run python -m pytest -nauto":        "uv run python -m pytest -n2",
		"node --import tsx --test test/":        "node --import tsx --test --test-concurrency=2 test/",
		"cargo test -j8 -- --test-threads=16":   "cargo test -j2 -- --test-threads=2",
		"make -j test; make --jobs":             "make -j2 test; make --jobs=2",
		"(cd web\nplaywright test)":             "(cd web\nplaywright test --workers=2)",
		"jest --runInBand":                      "",
		"jest --maxWorkers=1":                   "",
		"pytest -n 0; pytest":                   "",
		"node server.js; playwright install":    "",
		`echo jest "a; jest"; RUN=bin/jest ./x`: "",
		"cat <<E\njest\nE":                      "",
	} {
		if want == "" {
			want = script
		}
		if got, _ := limits.apply(process.Shell(script), nil, t.TempDir()); got[2] != want {
			t.Errorf("%q became %q, want %q", script, got[2], want)
		}
	}
}

func TestNoNumberIsRaised(t *testing.T) {
	limits, dir := caps{runnersOf(shipped(t)), 2}, t.TempDir()
	for name, text := range map[string]string{"jest.config.js": "{maxWorkers: 1}", "pytest.ini": "[pytest]\r\naddopts =\r\n  -q\r\n  -n 8\r\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	argv, env := limits.apply(process.Shell("jest; vitest --maxWorkers=1; pytest"), []string{"GOMAXPROCS=1", "RUST_TEST_THREADS=9", "GOFLAGS=-p=9 -mod=mod"}, dir)
	if want := "jest --maxWorkers=1; vitest --maxWorkers=1; pytest --maxprocesses=2"; argv[2] != want {
		t.Errorf("got %q, want %q", argv[2], want)
	}
	for want := range strings.SplitSeq("GOMAXPROCS=1,RUST_TEST_THREADS=2,VITEST_MAX_FORKS=1,GOFLAGS=-p=2 -mod=mod", ",") {
		if !slices.Contains(env, want) {
			t.Errorf("%s is not in %q", want, env)
		}
	}
}
