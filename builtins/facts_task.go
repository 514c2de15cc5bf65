package builtins

import "time"

// PlanFacts describes the plan.
type PlanFacts struct {
	Name     string `expr:"name" doc:"Its name."`
	Format   string `expr:"format" doc:"The dialect that it was read as."`
	Preamble string `expr:"preamble" doc:"The text that applies to every task. Only in prompts."`
	Tasks    int    `expr:"tasks" doc:"How many tasks it has."`
}

// TaskFacts describes a task and how far it has come.
type TaskFacts struct {
	ID           string        `expr:"id" doc:"Its id; empty for the runner's own commits."`
	Title        string        `expr:"title" doc:"Its title."`
	Prompt       string        `expr:"prompt" doc:"Its text in the plan. Only in prompts."`
	Files        []string      `expr:"files" doc:"The files that it declares."`
	Accept       []string      `expr:"accept" doc:"Its acceptance commands."`
	Needs        []TaskNote    `expr:"needs" doc:"The landed tasks that it builds on, with their summaries. Only in prompts."`
	Missing      []TaskNote    `expr:"missing" doc:"Tasks before it that did not land, and why. Only in prompts."`
	Carried      []TaskNote    `expr:"carried" doc:"Tasks whose red work it starts from, and why. Only in prompts."`
	HasSuccessor bool          `expr:"has_successor" doc:"A task that comes after it could start from its work."`
	Interrupted  string        `expr:"interrupted" doc:"A commit with what an interrupted attempt had written; otherwise empty."`
	Dispatches   int           `expr:"dispatches" doc:"How many agent attempts it has used."`
	CostUSD      float64       `expr:"cost_usd" doc:"What its agents have reported spending."`
	AgentTime    time.Duration `expr:"agent_time" doc:"How long its agents have run."`
}

// TaskNote tells one task about another.
type TaskNote struct {
	ID    string `expr:"id" doc:"The other task's id."`
	Title string `expr:"title" doc:"Its title."`
	Note  string `expr:"note" doc:"Its summary, or why it did not land."`
}
