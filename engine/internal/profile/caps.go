package profile

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"runplan/engine/internal/process"
	"runplan/engine/internal/toolchain"
)

// workerCount is whatever a runner takes for a number of workers.
var workerCount = regexp.MustCompile(`^['"]?(?:-?\d+%?|auto|logical|num-cpus|\$.*)['"]?$`)

// caps holds runners to a number of workers. It never raises a number.
type caps struct {
	Runners Runners
	Workers int
}

func (c caps) apply(argv, env []string, dir string) (cappedArgv, cappedEnv []string) {
	limits := map[string]int{} // by the runner's program
	for _, runner := range c.Runners.Blocks {
		if limits[runner.Program] = c.Workers; len(runner.Serial) > 0 && toolchain.HoldsIn(dir, runner.Serial) {
			limits[runner.Program] = 1
		}
	}
	argv = c.Runners.editArgv(argv, func(call *call) {
		limit := limits[call.Program]
		if least, given := call.lower(c.Workers); given {
			// Some runners believe a variable over their flag.
			limits[call.Program] = min(limit, max(least, 1))
		} else if call.takesFlag(dir) {
			call.added = call.Add + "=" + strconv.Itoa(limit)
		}
	})
	env = slices.Clone(env)
	for _, runner := range c.Runners.Blocks {
		for _, name := range slices.Sorted(maps.Keys(runner.Env)) {
			limit := limits[runner.Program]
			if own, err := strconv.Atoi(process.Getenv(env, name)); err == nil && own > 0 {
				limit = min(limit, own)
			}
			env = withVariable(env, name, strings.ReplaceAll(runner.Env[name], "{workers}", strconv.Itoa(limit)))
		}
		if flags := process.Getenv(env, runner.FlagsEnv); flags != "" {
			held := call{Runner: runner, args: strings.Split(flags, " ")}
			held.lower(c.Workers)
			env = withVariable(env, runner.FlagsEnv, strings.Join(held.args, " "))
		}
	}
	return argv, env
}

func withVariable(env []string, name, value string) []string {
	return append(slices.DeleteFunc(env, func(pair string) bool { return strings.HasPrefix(pair, name+"=") }), name+"="+value)
}

func (c *call) takesFlag(dir string) bool {
	excluded := slices.ContainsFunc(c.args, func(arg string) bool { return slices.Contains(c.Unless, arg) })
	return c.Add != "" && !excluded && (len(c.Given) == 0 || toolchain.HoldsIn(dir, c.Given))
}

// lower brings each of the runner's flags down to limit, and returns the least.
func (c *call) lower(limit int) (least int, given bool) {
	least = limit
	lowered := func(value string) string {
		n, err := strconv.Atoi(strings.Trim(value, `'"`))
		if err != nil || n < 0 || n > limit {
			n = limit
		}
		least, given = min(least, n), true
		return strconv.Itoa(n)
	}
	for i, arg := range c.args {
		for _, flag := range c.Flags {
			value, isFlag := strings.CutPrefix(arg, flag)
			short := len(flag) == len("-j")
			switch {
			case !isFlag:
			case strings.HasPrefix(value, "="):
				c.args[i] = flag + "=" + lowered(value[1:])
			case value == "" && i+1 < len(c.args) && workerCount.MatchString(c.args[i+1]):
				c.args[i+1] = lowered(c.args[i+1])
			case short && (value == "" || workerCount.MatchString(value)):
				c.args[i] = flag + lowered(value)
			case value == "":
				c.args[i] = flag + "=" + lowered(value)
			}
		}
	}
	return least, given
}
