package main

// commands lists every command, in the order that help shows them.
func commands() []*command {
	return []*command{
		runCommand,
		planCommand,
		demoCommand,
		testPolicyCommand,
		policyCheckCommand,
		policyFmtCommand,
		policyShowCommand,
		policyFactsCommand,
		policyEjectCommand,
		policyEvalCommand,
		explainCommand,
		policyReplayCommand,
		policySuggestCommand,
		policyAcceptCommand,
		policyRejectCommand,
		policyDeferCommand,
		depsDetectCommand,
		depsProvisionCommand,
		depsRepairCommand,
		depsWarmCommand,
	}
}
