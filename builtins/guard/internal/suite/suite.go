// Package suite works out what a set of test files checks. It walks each test
// as if running it: variables are replaced by their values, helpers by their
// bodies, and loops over tables by their rows. Two ways of writing the same
// test then give the same checks.
package suite

import (
	"maps"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

// Suite is what some test files check.
type Suite struct {
	Checks []Check
	Marks  []Mark
	Tests  int // runs of tests and subtests

	words   map[string]bool
	usages  map[string]usage
	classes map[string]bool // capitalised names in Python
}

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

// Check is one thing that a test requires to be true.
type Check struct {
	Place
	Test   string
	TestAt Place
	Guards []Guard

	relation string
	operands []syntax.Expr
	inputs   []syntax.Expr // the steps that led up to it
	slack    float64       // how far from equal it accepts
}

// GuardKind says how a Guard keeps a check from failing.
type GuardKind int

// The kinds of guard.
const (
	Conditional GuardKind = iota // a condition, an early return or a swallowed failure
	Skipped
	Hidden // from the runner
)

// Guard is something that stands between a check and a failed test.
type Guard struct {
	Place
	Kind GuardKind

	condition syntax.Expr
	always    bool
}

// MarkKind says what a Mark does to the tests around it.
type MarkKind int

// The kinds of mark.
const (
	Focus  MarkKind = iota
	Bypass          // drops tests, or overrides their result
)

// Mark is a line that affects other tests than its own.
type Mark struct {
	Place
	Kind MarkKind
	Text string
}

// Read walks the tests in files, which maps paths to their text. The scripts
// are read whatever their names.
func Read(files map[string]string, scripts ...string) *Suite {
	s := &Suite{words: map[string]bool{}, usages: map[string]usage{}, classes: map[string]bool{}}
	var walkers []*walker
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if Reads(path) || slices.Contains(scripts, path) {
			walkers = append(walkers, newWalker(s, path, files[path]))
		}
	}
	for _, w := range walkers {
		w.run(walkers)
	}
	for _, w := range walkers {
		w.uncalledHelpers()
	}
	return s
}

// Blocked reports whether the check can never fail its test.
func (c Check) Blocked() bool {
	return slices.ContainsFunc(c.Guards, func(g Guard) bool { return g.always })
}

// Key is the same for checks that require the same under the same guards.
func (c Check) Key() string {
	parts := []string{c.relation, formatFloat(c.slack)}
	for _, operand := range c.operands {
		parts = append(parts, operand.String())
	}
	if symmetric(c.relation) {
		slices.Sort(parts[2:])
	}
	parts = append(parts, slices.Concat(c.inputs...).String())
	for _, g := range c.Guards {
		parts = append(parts, g.condition.String())
	}
	return strings.Join(parts, "\x00")
}
