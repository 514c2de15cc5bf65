package main

import "runplan/cmd/internal/cli"

// program lists every command, in the order that help shows them.
func program() *cli.Program {
	return &cli.Program{
		Name:    "runplan",
		Summary: "runplan runs an implementation plan with coding agents while nobody watches.",
		Default: runCommand,
		Groups: []cli.Group{
			{Title: "Set up", Commands: []*cli.Command{
				demoCommand,
				initCommand,
				doctorCommand,
				syncCommand,
				gcCommand,
				capabilitiesCommand,
			}},
			{Title: "Run and watch", Commands: []*cli.Command{
				runCommand,
				planCommand,
				statusCommand,
				logsCommand,
			}},
			{Title: "Steer a run", Commands: []*cli.Command{
				pauseCommand,
				resumeCommand,
				stopCommand,
				skipCommand,
				retryCommand,
			}},
			{Title: "Review and land", Commands: []*cli.Command{
				reportCommand,
				serveCommand,
				explainCommand,
				landCommand,
			}},
			{Title: "Outside a plan", Commands: []*cli.Command{
				healCommand,
				triageCommand,
				execCommand,
				guardCommand,
			}},
			{Title: "Policy", Commands: []*cli.Command{
				testPolicyCommand,
				policyCheckCommand,
				policyFmtCommand,
				policyShowCommand,
				policyFactsCommand,
				policyEjectCommand,
				policyEvalCommand,
				policyReplayCommand,
				policySuggestCommand,
				policyAcceptCommand,
				policyRejectCommand,
				policyDeferCommand,
			}},
			{Title: "Dependencies", Commands: []*cli.Command{
				depsDetectCommand,
				depsProvisionCommand,
				depsRepairCommand,
				depsWarmCommand,
			}},
		},
	}
}
