package memory

import (
	"testing"
	"time"

	"runplan/engine/internal/step"
)

const day = 24 * time.Hour

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func TestAFlakeAgesUntilItIsNoLongerSeen(t *testing.T) {
	register, tests := Flakes{Dir: t.TempDir(), Expiry: 10 * day}, []string{"TestA"}
	for i, at := range []time.Duration{0, 8 * day} {
		seen, err := register.Record("gate", tests, start.Add(at))
		if want := (Flake{"gate", "TestA", start, start.Add(at), start.Add(10 * day), i + 1}); err != nil || seen[0] != want {
			t.Fatalf("got %+v, %v", seen, err)
		}
	}
	for at, want := range map[time.Duration]time.Duration{15 * day: 15 * day, 19 * day: 0} {
		if got := register.Age("gate", tests, start.Add(at)); got != want {
			t.Errorf("after %v: got %v, want %v", at, got, want)
		}
	}
	if register.Age("gate", nil, start.Add(day))+register.Age("other", tests, start.Add(day)) != 0 {
		t.Error("one test's flake was counted for something else")
	}
}

func TestABaselineGoesStale(t *testing.T) {
	cache := Baselines{Dir: t.TempDir()}
	if err := cache.Keep("key", step.Tally{Ran: 3}, start); err != nil {
		t.Fatal(err)
	}
	tally, fresh := cache.Find("key", start.Add(time.Hour))
	_, other := cache.Find("other", start)
	_, stale := cache.Find("key", start.Add(day))
	if tally.Ran != 3 || !fresh || other || stale {
		t.Errorf("got %+v, fresh %v, other %v, stale %v", tally, fresh, other, stale)
	}
}
