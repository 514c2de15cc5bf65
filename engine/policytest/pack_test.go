package policytest

import (
	"testing"

	"runplan/dsl"
	"runplan/engine/policy"
)

func shippedSuite(t *testing.T) *Suite {
	t.Helper()
	pack, err := policy.Pack()
	if err != nil {
		t.Fatal(err)
	}
	suite, err := Load(Sources{Layers: []dsl.Layer{pack}, Tested: []dsl.Layer{pack}})
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func TestShippedPackPassesItsTests(t *testing.T) {
	if report := shippedSuite(t).Run(); report.Failed > 0 {
		t.Error(report.Text(false))
	}
}
