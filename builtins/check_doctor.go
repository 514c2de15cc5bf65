package builtins

import "runplan/dsl"

// The levels that only a check at step doctor can have.
const (
	LevelBlock   = "block"
	LevelUnknown = "unknown"
)

// Applies reports whether the check is one of those that the facts are put to.
func (c Check) Applies(f Facts) bool {
	return c.Step == f.Step && (c.Step != StepDoctor || c.Component == f.Doctor.Component)
}

func (c Check) validateForDoctor() dsl.Diagnostics {
	if c.Step == StepDoctor {
		if c.Mend && c.Component != ComponentManagedBlock {
			return dsl.Diagnostics{c.Diagnose("mend", "sync mends only the component "+ComponentManagedBlock, "Remove mend, and say in next what a person should run.")}
		}
		return nil
	}
	var problems dsl.Diagnostics
	for _, attribute := range []string{"component", "run", "timeout", "reason", "next", "mend"} {
		if sets(c.Block, attribute) {
			problems = append(problems, c.Diagnose(attribute, "only a check at step doctor takes "+attribute, "Remove it. A command that must pass in a run is a gate block."))
		}
	}
	if c.Level == LevelBlock || c.Level == LevelUnknown {
		problems = append(problems, c.Diagnose("level", "only a check at step doctor has the level "+c.Level, `Write level = "error" or "warn".`))
	}
	return problems
}
