package policytest

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"runplan/dsl"
	"runplan/engine/policy"
	"runplan/rules"
)

// Suite is a policy and the tests to run against it.
type Suite struct {
	Policy *rules.Policy

	scenarios   []scenario
	equivalents []Equivalent
	files       map[string]bool // the policy files under test
}

// Sources are the layers of a policy, and those of them whose tests run.
type Sources struct {
	Layers, Tested []dsl.Layer
}

// Find reads what `test-policy PATH…` tests: paths over the pack and extra or,
// with no paths, the policy in force.
func Find(repoRoot string, extra, paths []string) (Sources, error) {
	if len(paths) == 0 {
		layers, err := policy.Layers(repoRoot, extra)
		return Sources{layers, layers}, err
	}
	pack, err := policy.Pack()
	if err != nil {
		return Sources{}, err
	}
	named, err := policy.PathLayers(slices.Concat(extra, paths))
	if err != nil {
		return Sources{}, err
	}
	if len(named) == 1 {
		if named[0], err = withSiblings(named[0]); err != nil {
			return Sources{}, err
		}
	}
	return Sources{append([]dsl.Layer{pack}, named...), named[len(extra):]}, nil
}

// withSiblings completes a lone file: a test file with its folder's policy, and
// a policy file with the test file of its name.
func withSiblings(layer dsl.Layer) (dsl.Layer, error) {
	if info, err := os.Stat(layer.Name); err != nil || info.IsDir() {
		return layer, err
	}
	file := layer.Files[0]
	if !file.IsTest() {
		if tests, err := dsl.PathLayer(strings.TrimSuffix(file.Name, ".hcl") + "_test.hcl"); err == nil {
			layer.Files = append(layer.Files, tests.Files...)
		}
		return layer, nil
	}
	folder, err := dsl.PathLayer(filepath.Dir(file.Name))
	folder.Files = append(slices.DeleteFunc(folder.Files, dsl.File.IsTest), file)
	return folder, err
}

// Load checks the policy and its tests. The error, if any, is a [dsl.Diagnostics].
func Load(sources Sources) (*Suite, error) {
	p, err := rules.Load(sources.Layers...)
	if err != nil {
		return nil, err
	}
	s := &Suite{Policy: p, files: map[string]bool{}}
	var problems dsl.Diagnostics
	for _, layer := range sources.Tested {
		if !slices.ContainsFunc(p.Source.Layers, layer.Is) {
			continue // a pack that another replaced
		}
		if found, ok := errors.AsType[dsl.Diagnostics](s.add(layer, layer.Is(sources.Layers[0]))); ok {
			problems = append(problems, found...)
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return s, nil
}

func (s *Suite) add(layer dsl.Layer, embedded bool) (err error) {
	own := s.Policy
	shipped := embedded && len(own.Source.Layers) > 1
	if shipped { // its tests may name blocks that the user has disabled
		if own, err = rules.Load(layer); err != nil {
			return err
		}
	}
	var blocks Blocks
	if err := own.Source.LoadTests(&blocks, layer); err != nil {
		return err
	}
	var problems dsl.Diagnostics
	for _, test := range blocks.Tests {
		for _, scenario := range test.scenarios() {
			scenario.shipped = shipped
			s.scenarios, problems = append(s.scenarios, scenario), append(problems, scenario.problems(own)...)
		}
	}
	s.equivalents = append(s.equivalents, blocks.Equivalents...)
	for _, file := range layer.Files {
		s.files[file.Name] = true
	}
	return problems
}

// problems finds the tests that could not fail, or could not pass.
func (s scenario) problems(p *rules.Policy) dsl.Diagnostics {
	var problems dsl.Diagnostics
	if !slices.ContainsFunc(s.turns, func(turn Then) bool { return !turn.Expect.isEmpty() }) {
		problems = append(problems, s.block.Diagnose("expect", "this test asserts nothing", `Write expect = { class = "…" }.`))
	}
	if given := s.turns[0].Given; !given.Sets("step") && !given.Sets("failure.class") {
		problems = append(problems, s.block.Diagnose("given", "this test gives no step", `Add one to its facts, as in given = { step = "gate", exit = 1 }.`))
	}
	known := slices.Concat(p.Source.Names("rule"), p.Source.Names("check"))
	for _, turn := range s.turns {
		if name := valueOf(turn.Expect.Rule); name != "" && !slices.Contains(known, name) {
			problems = append(problems, s.block.Diagnose("expect", `there is no rule or check "`+name+`"`, dsl.Suggest(name, known)))
		}
	}
	return problems
}

// Filter keeps the tests whose names match.
func (s *Suite) Filter(pattern *regexp.Regexp) {
	s.scenarios = slices.DeleteFunc(s.scenarios, func(s scenario) bool { return !pattern.MatchString(s.name) })
}

// underTest reports whether a block is declared in one of the tested files.
func (s *Suite) underTest(block dsl.Block) bool {
	file, _ := splitOrigin(block.Origin())
	return s.files[file]
}
