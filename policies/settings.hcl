# The numbers that most people change. A settings block in your own layer needs
# only the attributes that differ; docs/policy-reference.md lists them all.

settings {
  jobs               = 4
  agent_timeout      = "45m"
  agent_idle_timeout = "15m"
  backoff            = ["10s", "30s", "60s"]
  max_hold           = "6h"
  max_dispatches     = 8
  min_free_disk      = "2GiB"

  # What judges a task. A fixer may touch these only if the task itself does.
  protected = [
    ".runplan/**",
    ".github/workflows/**", ".github/actions/**", ".gitlab-ci.yml", ".circleci/**", ".ci/**", ".buildkite/**",
    "Jenkinsfile", "azure-pipelines.yml", ".travis.yml", "bitbucket-pipelines.yml",
    ".husky/**", ".githooks/**", "{.,}lefthook.{yml,yaml}", ".pre-commit-config.yaml",
    "**/{Makefile,makefile,GNUmakefile,justfile,Justfile}", "**/Taskfile.{yml,yaml}",
    "**/.golangci.*", "**/{.eslintrc*,eslint.config.*}", "**/{jest,vitest,playwright}.config.*", "**/.mocharc*",
    "**/{pytest.ini,tox.ini,noxfile.py,mypy.ini,ruff.toml,.ruff.toml,.flake8}", "**/{clippy.toml,.clippy.toml}",
  ]
}
