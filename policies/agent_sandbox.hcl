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

class "sandbox-unavailable" {
  summary = "settings.sandbox is strict, and this machine cannot provide it."
  next    = "Install bubblewrap and allow it user namespaces, or set settings.sandbox to auto."
}

check "strict-sandbox-is-available" {
  step    = "preflight"
  when    = "settings.sandbox == 'strict'"
  require = "sandbox.active"
  class   = "sandbox-unavailable"
  message = "settings.sandbox is strict, but ${sandbox.problem}."
}

class "sandbox-too-tight" {
  summary = "A gate needs something that the sandbox takes from it."
  next    = "Add the paths that it writes to settings.writable. If it needs the network, settings.sandbox cannot be strict; off turns the sandbox off."
}

rule "gate-fails-only-in-sandbox" {
  step    = "baseline"
  when    = "sandbox.blamed"
  class   = "sandbox-too-tight"
  message = "`${gate.command}` fails on the base only inside the sandbox: outside it, it passes."
}

# Nothing is tried outside a strict sandbox, so the gate's words must tell.
rule "gate-meets-strict-sandbox" {
  step    = "baseline"
  when    = <<-EXPR
    settings.sandbox == 'strict' && !run.allow_red_base &&
    output matches `(?i)read-only file system|network is unreachable|connection refused|(could not|couldn't|failed to) (resolve host|connect)|failure in name resolution|\b(EROFS|ENETUNREACH|ECONNREFUSED|EAI_AGAIN)\b`
  EXPR
  class   = "sandbox-too-tight"
  message = "`${gate.command}` fails on the base, and seems to need the network or a path that the strict sandbox takes from it. If it fails outside too, pass --allow-red-base."
}

ladder "sandbox-too-tight" {
  rung "quarantine" {}
}
