package slot

import (
	"testing"
	"testing/synctest"
	"time"
)

// The clock is synctest's, so nothing here is timed.
func TestALeaseWaitsOnlyWhereThatIsCheaperThanANewSlot(t *testing.T) {
	const making, quick, never = time.Second, 100 * time.Millisecond, time.Hour
	for name, c := range map[string]struct {
		lastHeld, age, freedAfter, waits time.Duration
		idleCores                        int
		reuses                           bool
	}{
		"quick leases":                {lastHeld: quick, freedAfter: quick, waits: quick, reuses: true},
		"cores to spare":              {lastHeld: quick, freedAfter: quick, idleCores: 2},
		"slow leases":                 {lastHeld: time.Minute, freedAfter: quick},
		"a quick lease, then a slow":  {lastHeld: quick, freedAfter: never, waits: making},
		"the last slot has been paid": {lastHeld: quick, age: 5 * making, freedAfter: quick},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := shelf{idleCores: c.idleCores}
				s.made(making)
				s.put(&Slot{}, c.lastHeld)
				busy := s.take(t.Context(), false)
				time.Sleep(c.age)
				defer time.AfterFunc(c.freedAfter, func() { s.put(busy, c.freedAfter) }).Stop()

				start := time.Now()
				if got := s.take(t.Context(), false); (got == busy) != c.reuses || time.Since(start) != c.waits {
					t.Errorf("reused: %v, after %v", got == busy, time.Since(start))
				}
				if !c.reuses && c.age == 0 && (s.take(t.Context(), false) != nil || time.Since(start) != c.waits) {
					t.Error("the next lease waited too")
				}
			})
		})
	}
}
