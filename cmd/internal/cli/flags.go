package cli

import (
	"strings"

	"github.com/spf13/pflag"

	"runplan/engine/plan"
)

// PolicyFlag declares --policy.
func PolicyFlag(flags *pflag.FlagSet) *[]string {
	return flags.StringArray("policy", nil, "a policy file or folder at `PATH`, layered over the rest (repeats)")
}

// PlanFlags declares the flags that say how a plan is read.
func PlanFlags(flags *pflag.FlagSet) *plan.Options {
	var o plan.Options
	flags.StringVar(&o.Format, "format", "", "read the plan as `NAME`: "+strings.Join(plan.Formats(), ", "))
	flags.StringVar(&o.Tag, "tag", "", "read the list `TAG` of a Task Master file")
	flags.Func("batch", "give one agent each `phase` whole", func(unit string) error {
		if o.Batch = unit == "phase"; !o.Batch {
			return Usagef(`the only unit is "phase"`)
		}
		return nil
	})
	return &o
}
