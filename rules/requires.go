package rules

import (
	"runplan/builtins/capability"
	"runplan/dsl"
)

// Require checks every layer's settings.requires, and nothing else. Its error
// is a *[capability.MismatchError] or, for what is no capability, a [dsl.Diagnostics].
func Require(layers ...dsl.Layer) error {
	var needs []capability.Requirement
	var problems dsl.Diagnostics
	for _, item := range dsl.Peek(layers, "settings", "requires") {
		if need, err := capability.Parse(item.Text); err == nil {
			needs = append(needs, capability.Requirement{Capability: need, By: item.Origin()})
		} else {
			problems = append(problems, item.Diagnose(err.Error(), "`runplan capabilities` lists them."))
		}
	}
	if err := capability.Require(needs); err != nil || problems == nil {
		return err
	}
	return problems
}
