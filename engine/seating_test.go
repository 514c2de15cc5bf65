package engine

import (
	"strings"
	"testing"
	"time"

	"runplan/engine/internal/record"
)

func TestCountdownIsSparseUntilTheEnd(t *testing.T) {
	reset := time.Unix(1e9, 0)
	m := &machine{holds: map[string]*hold{
		onAgent("claude"): {until: reset, stopped: record.Stopped{FailClass: "agent-quota"}},
		onAgent("codex"):  {until: reset, forever: true},
	}}
	for minutes, want := range map[time.Duration]string{
		45: "run: 45 minutes to go until agent claude is tried again (agent-quota)",
		44: "",
		1:  "run: 1 minute to go until agent claude is tried again (agent-quota)",
		0:  "",
	} {
		if got := strings.Join(m.countdowns(reset.Add(-minutes*time.Minute)), "\n"); got != want {
			t.Errorf("%d minutes before: %q, want %q", minutes, got, want)
		}
	}
}
