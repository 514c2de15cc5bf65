package engine

import (
	"strings"

	"runplan/builtins"
	"runplan/builtins/logtext"
	"runplan/engine/internal/step"
)

// depsChores adds the packages of the plan's deps block, if it has one.
func (m *machine) depsChores() []*task {
	var parts, packages []string
	for _, dep := range m.plan.Deps {
		part := strings.Join(dep.Add, " ")
		if dep.Workspace != "." {
			part += " in " + dep.Workspace
		}
		parts, packages = append(parts, part), append(packages, dep.Add...)
	}
	if len(parts) == 0 {
		return nil
	}
	subject := logtext.Line("runner deps: " + strings.Join(parts, ", "))
	return []*task{newChore("_deps", "the plan's deps block", chore{subject: subject, packages: packages, edit: func(from string) step.Spec {
		return step.Spec{Add: &step.Add{From: from, Deps: m.plan.Deps, Subject: subject}}
	}})}
}

// notePackages tells the report of the packages that a landed task added.
func (m *machine) notePackages(t *task) {
	if added := t.Change.AddedPackages; len(added) > 0 {
		m.note(t, step.PackagesAdded, "It adds "+strings.Join(added, ", ")+".")
	}
}

// mayNotProvision reports whether a task's next agent runs even if its worktree
// cannot be provisioned.
func (t *task) mayNotProvision() bool {
	told := t.failure(t.call().Told)
	if t.Conflict != nil || told == nil {
		return t.Conflict != nil
	}
	switch told.Step {
	case builtins.StepProvision:
		return true
	case builtins.StepChange: // a repair now would take the place of the edit that is in question
		return true
	case builtins.StepDispatch: // a repair has failed on its work
		return len(told.Notes) > 0
	}
	return told.facts.Toolchain.Drifted
}
