package authoring

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runplan/engine/policy"
	"runplan/rules"
)

func TestShippedPackIsClean(t *testing.T) {
	pack, err := policy.Pack()
	if err != nil {
		t.Fatal(err)
	}
	p, err := rules.Load(pack)
	if err != nil {
		t.Fatal(err)
	}
	if findings := Lint(p, pack); len(findings) > 0 {
		t.Error(findings)
	}
	if files, err := Format([]string{"../../policies"}, false); err != nil || len(files) > 0 {
		t.Errorf("run `go run ./cmd/runplan policy fmt policies`: %v %v", files, err)
	}
}

func TestReferencePageIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../docs/policy-reference.md")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(page), Describe().Markdown()); diff != "" {
		t.Errorf("run `make reference`:\n%s", diff)
	}
}
