package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runplan/builtins/capability"
)

func TestCapabilitiesAreTheCommands(t *testing.T) {
	want := []string{"journal", "notify", "steer", "wrapper"} // contracts
	for _, group := range program().Groups {
		for _, command := range group.Commands {
			if group.Title != "About" {
				want = append(want, strings.Fields(command.Name)[0])
			}
		}
	}
	slices.Sort(want)
	var got []string
	for _, c := range capability.Provided() {
		got = append(got, c.Name)
	}
	if diff := cmp.Diff(slices.Compact(want), got); diff != "" {
		t.Errorf("capability.Provided (-want +got):\n%s", diff)
	}
}
