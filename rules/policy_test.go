package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"runplan/builtins"
	"runplan/dsl"
	"runplan/rules"
)

func layers(texts ...string) []dsl.Layer {
	var all []dsl.Layer
	for i, text := range texts {
		name := fmt.Sprintf("layer%d.hcl", i)
		all = append(all, dsl.Layer{Name: name, Files: []dsl.File{{Name: name, Source: []byte(strings.ReplaceAll(text, "´", "`"))}}})
	}
	return all
}

func load(t *testing.T, texts ...string) *rules.Policy {
	t.Helper()
	p, err := rules.Load(layers(texts...)...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

const sample = `
settings {
  agent_timeout = "5m"
}
class "stale" { summary = "Stale." }
rule "rerun" {
  step  = "gate"
  when  = "exit == 2"
  probe = "rerun"
}
rule "stale" {
  step  = "gate"
  when  = <<-EXPR
    exit != 0 &&
      output matches ´\w+\.go is stale´
  EXPR
  class = "stale"
}
rule "broken" {
  step  = "gate"
  when  = "exit == 9 && task.files[3] == 'x'"
  class = "stale"
}
repair "regenerate" { run = "go generate $PKG $${X:-y}" }
ladder "stale" {
  rung "repair" { use = "regenerate" }
  rung "wait" {}
  rung "wait" { when = "any(task.files, glob(#, ['**/*.go']))" }
  rung "fix" { enabled = false }
  rung "proceed" {}
  rung "hold" {}
}
check "disk" {
  step    = "preflight"
  require = "host.free_bytes >= settings.min_free_disk"
  class   = "stale"
  message = "Only ${host.free_bytes} of ${bytes(settings.min_free_disk)}, for ${settings.agent_timeout}."
}
prompt "p" {
  text = "%{for n in task.needs}${n.id}:${indent(2, n.note)} %{endfor}%{if exit > 0}${format("%d", exit)}%{endif}"
}
agent "a" {
  command = concat(["a"], task.files)
  env     = { TASK = task.id }
}
`

func TestClassify(t *testing.T) {
	p := load(t, sample)
	for _, c := range []struct {
		exit           int
		output         string
		probed         []string
		want, evidence string
	}{
		{1, "a\napi.go is stale\nb", nil, "stale//stale", "api.go is stale"},
		{2, "api.go is stale", nil, "/rerun/rerun", ""},
		{2, "api.go is stale", []string{"rerun"}, "stale//stale", "api.go is stale"},
		{1, "a\n\nb", nil, "unknown//", "a|b"},
		{9, "", nil, "unknown//broken", ""},
	} {
		v := p.Classify(builtins.Facts{Step: "gate", Exit: c.exit, Output: c.output}, c.probed)
		if got := v.Class + "/" + v.Probe + "/" + v.Rule; got != c.want || strings.Join(v.Evidence, "|") != c.evidence {
			t.Errorf("%+v: got %+v", c, v)
		}
	}
}

func TestCheckRendersItsMessage(t *testing.T) {
	p := load(t, sample)
	f := p.Facts()
	f.Step, f.Host.FreeBytes = "preflight", 12345678
	if got := p.Check(f); len(got) != 1 || got[0].Message != "Only 12345678 of 2.0 GiB, for 5m." || got[0].Origin != "layer0.hcl:33" {
		t.Errorf("got %+v", got)
	}
}

func TestLadderPassesOverWhatCannotApply(t *testing.T) {
	p := load(t, sample)
	f := p.Facts()
	f.Step, f.Task.Files = "gate", []string{"a/b.go"}
	var got []string
	for _, c := range p.Walk("stale", f) {
		got = append(got, fmt.Sprint(c.Rung.Name, " ", c.Cursor, c.Wait, len(c.Passed)))
	}
	if want := []string{"repair 1 0s 0", "wait 2 10s 0", "wait 3 30s 0", "hold 3 0s 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if c := p.NextRung("unknown", 0, f); c.Rung.Name != "quarantine" || c.Index != -1 {
		t.Errorf("a missing ladder gave %+v", c)
	}
}

func TestTemplates(t *testing.T) {
	p := load(t, sample)
	f := builtins.Facts{Exit: 3, Task: builtins.TaskFacts{ID: "t2", Files: []string{"x"}, Needs: []builtins.TaskNote{{ID: "t1", Note: "a\n${b}"}}}}
	if got, err := p.Prompt("p", f); got != "t1:a\n  ${b} 3" {
		t.Errorf("prompt: %q, %v", got, err)
	}
	agent, _ := p.Agent("a")
	if got, err := agent.Command.Render(f); !slices.Equal(got, []string{"a", "x"}) {
		t.Errorf("command: %q, %v", got, err)
	}
	if got, err := agent.Env.Render(f); got["TASK"] != "t2" {
		t.Errorf("env: %q, %v", got, err)
	}
	if repair, _ := p.Repair("regenerate"); repair.Run != "go generate $PKG ${X:-y}" {
		t.Errorf("run: %q", repair.Run)
	}
}

func rule(name, extra string) string {
	return fmt.Sprintf("rule %q {\nstep = \"gate\"\nclass = \"unknown\"\n%s\n}\n", name, extra)
}

func TestLayering(t *testing.T) {
	const pack = "pack { version = 1 }\n"
	base := pack + rule("a", "") + rule("b", "") + rule("c", "")
	for want, upper := range map[string][]string{
		"x y a b c": {rule("x", "") + rule("y", "")},
		"y x a b c": {rule("x", ""), rule("y", "")},
		"a b c":     {rule("b", `when = "exit == 1"`)},
		"a c":       {`rule "b" { enabled = false }`},
		"a b x y c": {rule("x", `before = "y"`) + rule("y", `before = "c"`)},
		"c a b":     {rule("c", `before = "a"`)},
		"x p":       {rule("x", ""), pack + rule("p", "")},
	} {
		var names []string
		for _, r := range load(t, append([]string{base}, upper...)...).Rules {
			names = append(names, r.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSettingsMergeByAttribute(t *testing.T) {
	s := load(t, "settings {\njobs = 2\nmax_hold = \"1h\"\n}", "settings { jobs = 9 }").Settings
	if s.Jobs != 9 || s.MaxHold != time.Hour || s.AgentTimeout != 45*time.Minute {
		t.Errorf("got %+v", s)
	}
}
