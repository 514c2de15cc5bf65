package builtins

import "runplan/dsl"

// Toolchain teaches runplan one package manager or build tool.
type Toolchain struct {
	dsl.Block
	Detect  []string `hcl:"detect,required" doc:"Files whose presence shows that a project uses it."`
	Install string   `hcl:"install" doc:"A shell command that installs its dependencies in a worktree."`
	Gates   []Gate   `hcl:"gate,block" doc:"The gates that it offers when none is declared."`
}

// ToolchainFacts describes the toolchain that a step was working with.
type ToolchainFacts struct {
	Name string `expr:"name" doc:"The toolchain block's name."`
	Dir  string `expr:"dir" doc:"The folder in which it was detected."`
}
