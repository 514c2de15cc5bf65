package authoring

import (
	"fmt"
	"slices"

	"runplan/builtins"
	"runplan/dsl"
)

var (
	// No command fails at these steps.
	stepsWithoutRules = []string{builtins.StepPlan, builtins.StepPreflight, builtins.StepFinish, builtins.StepHeal, builtins.StepPropose, builtins.StepExec, builtins.StepDoctor}
	// These are put to the policy only when they fail.
	stepsWithoutChecks = []string{builtins.StepHealth, builtins.StepProvision, builtins.StepMerge, builtins.StepLand, builtins.StepInternal, builtins.StepTriage}
	stepsWithProbes    = []string{builtins.StepGate, builtins.StepBaseline}
)

func (l *linter) lintRuleStep(rule builtins.Rule) {
	switch {
	case slices.Contains(stepsWithoutRules, rule.Step):
		l.add(rule.Diagnose("step", "no rule is asked at step "+rule.Step, "Write a check instead: its require says what must hold."))
	case rule.Probe != "" && !slices.Contains(stepsWithProbes, rule.Step):
		l.add(rule.Diagnose("probe", "no probe is made at step "+rule.Step, `A probe runs a gate again. To run another step again, use rung "retry".`))
	}
	l.lintOwnStep(rule.Block, rule.Step, rule.When)
}

func (l *linter) lintCheckStep(check builtins.Check) {
	if slices.Contains(stepsWithoutChecks, check.Step) {
		l.add(check.Diagnose("step", "no task is checked after step "+check.Step, `To stop work before it lands, check it at step "change" or "gate".`))
	}
	l.lintOwnStep(check.Block, check.Step, check.When)
}

// lintOwnStep finds a condition that asks for another step than its block's.
func (l *linter) lintOwnStep(block dsl.Block, step string, when dsl.Condition) {
	if !slices.Contains(when.Facts(), "step") {
		return
	}
	if own, err := l.Source.ParseCondition("step", fmt.Sprintf("step == %q", step)); err == nil && own.Excludes(when) {
		l.add(block.Diagnose("when", "this condition can never hold at step "+step, "Write a block for each step, and leave step out of its condition."))
	}
}
