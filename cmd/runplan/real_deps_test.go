//go:build realtools

package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestRealManagers takes each package manager through the same scenario.
func TestRealManagers(t *testing.T) {
	t.Parallel()
	for _, manager := range []string{"cargo", "yarn-berry", "npm", "pnpm", "yarn", "bun", "go", "uv"} {
		t.Run(manager, func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, realDepsParams(t, "managers", manager))
		})
	}
}

// TestRealMonorepos does the same for the JavaScript managers' workspaces.
func TestRealMonorepos(t *testing.T) {
	t.Parallel()
	for _, manager := range []string{"yarn-berry", "npm", "pnpm", "yarn", "bun"} {
		t.Run(manager, func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, realDepsParams(t, "monorepos", manager))
		})
	}
}

// TestRealProjects runs the scenarios that are about one kind of project.
func TestRealProjects(t *testing.T) {
	t.Parallel()
	testscript.Run(t, realDepsParams(t, "projects", ""))
}

// realDepsParams adds the pinned managers and a registry of the scenario's own.
// `registry up|down` switches it, and `registry unused` fails if it has been
// asked anything since.
func realDepsParams(t *testing.T, folder, manager string) testscript.Params {
	root := projectRoot(t)
	tools := filepath.Join(cmp.Or(os.Getenv("RUNPLAN_TOOLS"), filepath.Join(root, ".tools")), "deps")
	if _, err := os.Stat(filepath.Join(tools, "installed")); err != nil {
		t.Skip("the package managers are not installed: run make tools-deps")
	}
	params := scriptParams(t, filepath.Join(root, "testdata", "toolchains", folder))
	isolate := params.Setup
	params.Setup = func(env *testscript.Env) error {
		if err := isolate(env); err != nil {
			return err
		}
		r := newRegistry("alpha", "bravo", "carol", "delta")
		env.Defer(r.Close)
		env.Values["registry"] = r
		env.Setenv("MANAGER", manager)
		env.Setenv("TOOLS", tools)
		env.Setenv("PROJECT", filepath.Join(root, "testdata", "toolchains", "project.sh"))
		if err := linkManagers(env, tools, manager); err != nil {
			return err
		}
		return useRegistry(env, r.URL)
	}
	params.Cmds = maps.Clone(params.Cmds)
	params.Cmds["registry"] = func(ts *testscript.TestScript, _ bool, args []string) {
		r := ts.Value("registry").(*registry)
		if asked := r.requests.Swap(0); args[0] == "unused" && asked > 0 {
			ts.Fatalf("the registry got %d requests", asked)
		}
		r.down.Store(args[0] == "down")
	}
	return params
}

func linkManagers(env *testscript.Env, tools, manager string) error {
	programs := map[string]string{}
	for _, name := range []string{"npm", "npx", "pnpm", "yarn", "bun"} {
		programs[name] = filepath.Join(tools, "node", "node_modules", ".bin", name)
	}
	if manager == "yarn-berry" {
		programs["yarn"] = filepath.Join(tools, "berry", "node_modules", ".bin", "yarn")
	}
	for _, name := range []string{"cargo", "rustc", "rustdoc", "uv", "python3"} {
		programs[name] = filepath.Join(tools, "conda", "bin", name)
	}
	for _, name := range []string{"node", "cc", "as", "ld"} {
		programs[name], _ = exec.LookPath(name) // a scenario that needs it fails, saying so
	}
	for name, path := range programs {
		if path == "" {
			continue
		}
		if err := os.Symlink(path, filepath.Join(env.WorkDir, ".bin", name)); err != nil {
			return err
		}
	}
	return nil
}

// useRegistry points every manager at the registry, with its store in $WORK/store.
func useRegistry(env *testscript.Env, url string) error {
	home, store := env.Getenv("HOME"), filepath.Join(env.WorkDir, "store")
	for name, value := range map[string]string{
		"XDG_CACHE_HOME": store, "XDG_DATA_HOME": store, "YARN_CACHE_FOLDER": store + "/yarn", "BUN_INSTALL_CACHE_DIR": store + "/bun",
		"GOPROXY": url + "/go", "GOSUMDB": "off", "GOMODCACHE": store + "/go", "GOFLAGS": "-modcacherw",
		"CARGO_HOME": store + "/cargo", "CARGO_NET_RETRY": "0",
		"UV_DEFAULT_INDEX": url + "/python", "UV_PYTHON_DOWNLOADS": "never", "UV_HTTP_RETRIES": "0",
	} {
		env.Setenv(name, value)
	}
	for file, text := range map[string]string{
		home + "/.npmrc":  fmt.Sprintf("registry=%s/npm/\ncache=%s/npm\nupdate-notifier=false\naudit=false\n", url, store),
		home + "/.yarnrc": fmt.Sprintf("registry \"%s/npm/\"\ndisable-self-update-check true\n", url),
		home + "/.yarnrc.yml": fmt.Sprintf("npmRegistryServer: %s/npm\nunsafeHttpWhitelist: [127.0.0.1]\nglobalFolder: %s/berry\n"+
			"httpRetry: 0\nenableTelemetry: false\n", url, store),
		env.WorkDir + "/.cargo/config.toml": fmt.Sprintf("[source.crates-io]\nreplace-with = 'here'\n[source.here]\nregistry = 'sparse+%s/cargo/'\n", url),
	} {
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
