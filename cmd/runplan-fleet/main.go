// Command runplan-fleet spreads one run of a plan over many machines, on Temporal.
package main

import (
	"strings"

	"github.com/spf13/pflag"

	"runplan/cmd/internal/cli"
	"runplan/engine/fleet"
)

var program = &cli.Program{
	Name:    "runplan-fleet",
	Summary: "runplan-fleet spreads one run of a plan over many machines, on Temporal.",
	Groups:  []cli.Group{{Title: "Run on a fleet", Commands: []*cli.Command{runCommand, workerCommand, resumeCommand, retryCommand}}},
}

func main() { program.Main() }

// fleetFlags declares where the fleet meets. What it returns checks them once they are parsed.
func fleetFlags(flags *pflag.FlagSet) func() (fleet.Options, error) {
	var o fleet.Options
	flags.StringVar(&o.Remote, "remote", "", "the git `REMOTE` (a URL, path or name) that carries commits; allows pushes under refs/runplan/ there")
	flags.StringVar(&o.Address, "address", "", "the Temporal server's `HOST:PORT` (default: $TEMPORAL_ADDRESS, the profile's, or localhost:7233)")
	flags.StringVar(&o.Namespace, "namespace", "", "its `NAMESPACE` (default: $TEMPORAL_NAMESPACE, the profile's, or default)")
	flags.StringVar(&o.Profile, "profile", "", "the `PROFILE` in Temporal's config file (default: $TEMPORAL_PROFILE)")
	flags.StringVar(&o.Name, "task-queue", fleet.DefaultName, "the `NAME` that this fleet's task queues begin with")
	return func() (fleet.Options, error) {
		if strings.TrimSpace(o.Remote) == "" {
			return o, cli.Usagef("name the git remote that carries the fleet's commits, as in `--remote origin`. Only refs under refs/runplan/ are pushed there.")
		}
		return o, nil
	}
}
