package toolchain_test

import (
	"testing"

	"runplan/engine/internal/toolchain"
	"runplan/engine/policy"
	"runplan/rules"
)

// FuzzDetect gives every manifest and lockfile the same arbitrary content.
func FuzzDetect(f *testing.F) {
	pack, err := policy.Pack()
	if err != nil {
		f.Fatal(err)
	}
	p, err := rules.Load(pack)
	if err != nil {
		f.Fatal(err)
	}
	blocks := toolchain.Resolve(p.Toolchains)
	f.Add(`{"workspaces": ["a", "!b/*"], "scripts": {"test": "jest"}, "dependencies": {"x": "^1"}}`, uint16(0xffff))
	f.Add("[workspace]\nmembers = ['a']\n[project]\ndependencies = ['x>=1']\n", uint16(0x0ff0))
	f.Add("module m\nrequire x v1.0.0\n# yarn lockfile v1\ntest:\n//r/:_authToken=${TOKEN}\n", uint16(0xf0f5))
	names := []string{
		"package.json", "a/package.json", "yarn.lock", "pnpm-workspace.yaml", "pnpm-lock.yaml", ".npmrc", "Cargo.toml", "a/Cargo.toml",
		"pyproject.toml", "requirements.txt", "go.mod", "go.work", "a/go.mod", "Makefile",
	}
	f.Fuzz(func(t *testing.T, content string, present uint16) {
		project := files{}
		for i, name := range names {
			if present&(1<<i) != 0 {
				project[name] = content
			}
		}
		found := detect(blocks, project)
		for _, one := range found {
			if one.Dir != "." && one.Dir != "a" {
				t.Fatalf("%s was found in %q", one.Name, one.Dir)
			}
		}
		if added := toolchain.Added(found, found); len(added) > 0 {
			t.Fatalf("a project adds %v to itself", added)
		}
	})
}
