package main

// commands lists every command, in the order that help shows them.
func commands() []*command {
	return []*command{
		runCommand,
		planCommand,
		demoCommand,
		triageCommand,
		guardCommand,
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
