package authoring

import (
	"strings"
	"testing"

	"runplan/dsl"
	"runplan/rules"
)

func TestDrift(t *testing.T) {
	const gates = "# Shipped gates.\ngate \"a\" {\n  run = \"true\"\n}\n"
	const pack = "pack {\n  version = 1\n}\n"
	layer := func(name string, files ...string) dsl.Layer {
		l := dsl.Layer{Name: name}
		for i := 0; i < len(files); i += 2 {
			l.Files = append(l.Files, dsl.File{Name: name + "/" + files[i], Source: []byte(files[i+1])})
		}
		return l
	}
	shipped := layer("shipped", "gates.hcl", gates, "pack.hcl", pack)
	for _, c := range []struct {
		own  dsl.Layer
		want string
	}{
		{layer("own", "gates.hcl", "\ufeff"+strings.ReplaceAll(gates, "\n", "\r\n")), ""},
		{layer("own", "gates.hcl", `gate "mine" { run = "make" }`), ""},
		{layer("own", "gates.hcl", strings.ReplaceAll(gates, "true", "make")), "own/gates.hcl:3 differs from the shipped gates.hcl"},
		{layer("own", "pack.hcl", pack), "own lacks the shipped gates.hcl"},
	} {
		p, err := rules.Load(shipped, c.own)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(Drift(p, shipped), "\n"); got != c.want {
			t.Errorf("%q: got %q, want %q", c.own.Files[0].Source, got, c.want)
		}
	}
}
