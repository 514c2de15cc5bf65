package rules_test

import (
	"fmt"
	"log"

	"runplan/dsl"
	"runplan/policies"
	"runplan/rules"
)

func Example() {
	pack, err := dsl.FSLayer("policies", policies.FS)
	if err != nil {
		log.Fatal(err)
	}
	policy, err := rules.Load(pack)
	if err != nil {
		log.Fatal(err)
	}
	facts := policy.Facts()
	facts.Step, facts.Exit = "dispatch", 3
	verdict := policy.Classify(facts, nil)
	fmt.Println(verdict.Class, policy.NextRung(verdict.Class, 0, facts).Rung.Name)
	// Output: wrapper-engine-down wait
}
