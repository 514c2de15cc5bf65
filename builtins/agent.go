package builtins

import "runplan/dsl"

// Agent says how to start a coding agent.
type Agent struct {
	dsl.Block
	Command dsl.ListTemplate `hcl:"command,required" doc:"The program and its arguments. The prompt arrives on stdin."`
	Env     dsl.MapTemplate  `hcl:"env" doc:"Variables to add to its environment."`
}

// Seat says which agents play a role.
type Seat struct {
	dsl.Block `enum:"implementer,fixer,merger,reviewer,diagnoser"`
	Standard  []string `hcl:"standard,required" ref:"agent" doc:"A fallback chain of agents."`
	High      []string `hcl:"high" ref:"agent" doc:"The chain at tier high. Default: the standard one."`
}

// Prompt is the text that an agent is sent.
type Prompt struct {
	dsl.Block
	Text dsl.Template `hcl:"text,required" doc:"A template over the facts."`
}
