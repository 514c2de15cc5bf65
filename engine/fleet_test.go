package engine

import (
	"errors"
	"path/filepath"
	"testing"
)

func TestAFleetLooksForAWrapperOnItsWorkers(t *testing.T) {
	besideUs, _ := filepath.Abs("mine")
	missing := errors.New("not here")
	for _, c := range []struct {
		flag    string
		here    seats
		notHere error
		want    string
	}{
		{"mine", seats{}, missing, "mine"},
		{"mine", seats{only: "/usr/bin/mine", wrapper: true}, nil, "mine"},
		{"mine", seats{only: besideUs, wrapper: true}, nil, besideUs},
		{"/opt/mine", seats{}, missing, "/opt/mine"},
		{"./mine", seats{}, missing, ""},
		{"claude", seats{only: "claude"}, nil, "claude"},
		{"", seats{found: "claude"}, nil, ""},
	} {
		got, err := fleetSeats(c.here, c.flag, c.notHere)
		if got.only != c.want || got.found != "" || (err != nil) != (c.flag == "./mine") {
			t.Errorf("--agent %q with %+v here: got %+v, %v", c.flag, c.here, got, err)
		}
	}
}
