# How `runplan exec`, and a gate with a profile, keep tests from taking over the machine.

settings {
  test_workers = 2
  test_timeout = "10m"

  # With --each, the profile safe leaves these files out, and system runs only them.
  resource_intensive = [
    "**/{integration,e2e,system,stress,load}{,-tests,_tests}/**",
    "**/{,*[._-]}{integration,e2e,stress,lifecycle}[._-]*",
    "**/*{IT,IntegrationTest}.java",
  ]

  test_launchers = [
    "npx", "pnpm", "pnpx", "yarn", "bunx", "node", "c8", "nyc", "cross-env", "dotenv",
    "python", "python3*", "uv", "uvx", "poetry", "pipenv", "pdm", "hatch", "coverage",
    "env", "exec", "time", "timeout", "nice", "xvfb-run", "if", "then", "else", "do", "!",
  ]
}

class "resource-intensive-unconfirmed" {
  summary = "The profile runs resource-intensive tests, and nobody has agreed to that."
  next    = "Pass --confirm-resource-intensive, or set CI=true on a machine that is there for it."
}

check "heavy-profiles-are-confirmed" {
  step    = "exec"
  when    = "exec.profile != 'safe'"
  require = "exec.confirmed || exec.ci"
  class   = "resource-intensive-unconfirmed"
  message = "The profile ${exec.profile} runs resource-intensive tests."
}

# Only a warning: the command may name the file in order to leave it out.
check "safe-names-no-heavy-file" {
  step    = "exec"
  level   = "warn"
  when    = "exec.profile == 'safe'"
  require = "len(exec.intensive) == 0"
  message = "The command names resource-intensive files, which belong to the profile system: ${join(", ", exec.intensive)}."
}

# GOMAXPROCS is the default of both -p and -parallel. Setting GOFLAGS would hide
# the one that `go env -w` wrote.
runner "go" {
  program   = "go"
  word      = "test"
  flags     = ["-p", "--p", "-parallel", "--parallel", "-test.parallel"]
  env       = { GOMAXPROCS = "{workers}" }
  flags_env = "GOFLAGS"
  naming    = "-v"
}

runner "cargo" {
  program = "cargo"
  flags   = ["-j", "--jobs", "--test-threads"]
  env     = { CARGO_BUILD_JOBS = "{workers}", RUST_TEST_THREADS = "{workers}", NEXTEST_TEST_THREADS = "{workers}" }
}

runner "node" {
  program = "node|tsx"
  word    = "--test"
  flags   = ["--test-concurrency"]
  add     = "--test-concurrency"
}

runner "jest" {
  program = "jest(\\.js)?"
  flags   = ["--maxWorkers", "--max-workers", "-w"]
  add     = "--maxWorkers"
  unless  = ["--runInBand", "-i"]
  serial  = { "{jest.config.*,package.json}" = "maxWorkers\\W+1\\b" }
}

runner "vitest" {
  program = "vitest(\\.mjs)?"
  flags   = ["--maxWorkers", "--max-workers", "--minWorkers", "--min-workers"]
  serial  = { "vite{,st}.config.*" = "max(Workers|Threads|Forks)\\W+1\\b|fileParallelism\\W+false" }
  env = {
    VITEST_MAX_WORKERS = "{workers}"
    VITEST_MAX_THREADS = "{workers}"
    VITEST_MAX_FORKS   = "{workers}"
    VITEST_MIN_THREADS = "1"
    VITEST_MIN_FORKS   = "1"
  }
}

runner "mocha" {
  program = "_?mocha(\\.js)?"
  flags   = ["--jobs", "-j"]
  add     = "--jobs"
  serial  = { "{.mocharc*,package.json}" = "jobs\\W+1\\b" }
}

runner "playwright" {
  program = "playwright"
  word    = "test"
  flags   = ["--workers", "-j"]
  add     = "--workers"
  serial  = { "playwright.config.*" = "workers\\b[^,\\n]*\\b1\\b" }
}

# Only pytest-xdist knows --maxprocesses, so it is added where the config uses xdist.
runner "pytest" {
  program   = "py\\.?test"
  flags     = ["-n", "--numprocesses", "--maxprocesses"]
  add       = "--maxprocesses"
  given     = { "{pytest.ini,.pytest.ini,pyproject.toml,setup.cfg,tox.ini}" = "^\\s*addopts\\s*=(?:.|\\n[ \\t])*?[ \\t\"'](?:-n|--numprocesses)[ =\"',]*(?:\\d|auto|logical)" }
  env       = { PYTEST_XDIST_AUTO_NUM_WORKERS = "{workers}" }
  flags_env = "PYTEST_ADDOPTS"
  naming    = "-rfEp"
}

# It has no workers. Its flags go after the word discover, where there is one.
runner "unittest-discover" {
  program = "unittest"
  word    = "discover"
  naming  = "-v"
}

runner "unittest" {
  program = "unittest"
  naming  = "-v"
}

runner "make" {
  program = "g?make"
  flags   = ["-j", "--jobs"]
}
