# What agents and gates may touch.

settings {
  # Beside its worktree, a confined command can write to these and to
  # settings.writable, which is the one to set for a project's own needs.
  caches = [
    "/tmp", "/var/tmp", "$TMPDIR", "~/.cache/", "$XDG_CACHE_HOME/", "~/Library/Caches",
    "$GOCACHE/", "$GOMODCACHE/", "$GOPATH/pkg", "~/go/pkg", "~/.config/go/telemetry",
    "~/.npm", "$npm_config_cache/", "$NPM_CONFIG_CACHE/", "~/.local/share/pnpm/store", "$XDG_DATA_HOME/pnpm/store", "$PNPM_HOME/store",
    "~/.yarn", "$YARN_CACHE_FOLDER/", "~/.bun/install/cache", "$BUN_INSTALL_CACHE_DIR/",
    "~/.cargo/registry", "~/.cargo/git", "$CARGO_HOME/registry", "$CARGO_HOME/git", "$CARGO_TARGET_DIR/",
    "$UV_CACHE_DIR/", "$PIP_CACHE_DIR/", "~/.m2", "~/.gradle", "~/.nuget", "~/.ccache",
  ]

  # Without bubblewrap, a CLI that has no sandbox of its own may run the gates,
  # the task's acceptance commands, and commands that start with one of these.
  allowed_commands = [
    "go", "cargo", "npm", "npx", "pnpm", "yarn", "bun", "uv", "make", "tsc", "pytest", "python -m pytest", "python3 -m pytest",
    "gofmt", "goimports", "rustfmt", "prettier", "eslint", "biome", "ruff", "black",
    "mv", "cp", "rm", "mkdir", "touch", "chmod", "git mv", "git rm",
    "cd", "pwd", "ls", "cat", "head", "tail", "wc", "grep", "rg", "diff", "sort", "echo", "test",
    "git status", "git diff", "git log", "git show", "git blame", "git grep", "git ls-files", "git rev-parse",
  ]
}
