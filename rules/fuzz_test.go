package rules_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"runplan/builtins"
	"runplan/dsl"
	"runplan/rules"
)

// FuzzLoad holds that any file either loads and can decide, or is refused with
// a place and a cure.
func FuzzLoad(f *testing.F) {
	archive, err := txtar.ParseFile("testdata/mistakes.txtar")
	if err != nil {
		f.Fatal(err)
	}
	for i := 0; i < len(archive.Files); i += 2 {
		f.Add(archive.Files[i].Data)
	}
	f.Add([]byte(strings.ReplaceAll(sample, "´", "`")))
	f.Fuzz(func(t *testing.T, source []byte) {
		file := dsl.File{Name: "fuzz.hcl", Source: source}
		_, _ = dsl.Format(file)
		p, err := rules.Load(dsl.Layer{Files: []dsl.File{file}})
		if problems, ok := errors.AsType[dsl.Diagnostics](err); ok {
			for _, problem := range problems {
				if text := problem.String(); problem.Line > 0 && problem.Cure == "" {
					t.Errorf("no cure: %s", text)
				}
			}
			return
		}
		facts := p.Facts()
		facts.Exit, facts.Output = 1, "api.go is stale"
		for _, facts.Step = range []string{builtins.StepGate, builtins.StepChange, builtins.StepPreflight} {
			p.Walk(p.Classify(facts, nil).Class, facts)
			p.Check(facts)
			p.TraceRules(facts)
			p.TraceChecks(facts)
		}
		for _, prompt := range p.Prompts {
			_, _ = prompt.Text.Render(facts)
		}
	})
}
