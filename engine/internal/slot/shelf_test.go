package slot

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// The clock is synctest's, so nothing here is timed.
func TestALeaseWaitsOnlyWhereThatIsCheaperThanANewSlot(t *testing.T) {
	const making, quick, never = time.Second, 100 * time.Millisecond, time.Hour
	for name, c := range map[string]struct {
		lastRan, overdue, freedAfter, waits time.Duration
		idleCores                           int
		reuses                              bool
	}{
		"quick leases":               {lastRan: quick, freedAfter: quick, waits: quick, reuses: true},
		"cores to spare":             {lastRan: quick, freedAfter: quick, idleCores: 2},
		"slow leases":                {lastRan: time.Minute, freedAfter: quick},
		"a quick lease, then a slow": {lastRan: quick, freedAfter: never, waits: making},
		"waiting has cost a slot":    {lastRan: quick, overdue: 2 * making, freedAfter: quick},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := shelf{idleCores: c.idleCores, overdue: c.overdue}
				s.made(making)
				s.put(&Slot{}, c.lastRan)
				busy := s.take(t.Context(), false)
				defer time.AfterFunc(c.freedAfter, func() { s.put(busy, c.freedAfter) }).Stop()

				start := time.Now()
				if got := s.take(t.Context(), false); (got == busy) != c.reuses || time.Since(start) != c.waits {
					t.Errorf("reused: %v, after %v", got == busy, time.Since(start))
				}
				if !c.reuses && c.overdue == 0 && (s.take(t.Context(), false) != nil || time.Since(start) != c.waits) {
					t.Error("the next lease waited too")
				}
			})
		})
	}
}

func TestLeasesWaitInLineWhileSlotsKeepComingBack(t *testing.T) {
	const making, ran, moving = time.Second, 10 * time.Millisecond, 400 * time.Millisecond
	synctest.Test(t, func(t *testing.T) {
		s, only := shelf{}, &Slot{}
		s.made(making)
		s.put(only, ran)
		var leases sync.WaitGroup
		for range 6 {
			leases.Go(func() {
				if s.take(t.Context(), false) != only {
					t.Error("a second slot was made")
					return
				}
				time.Sleep(moving + ran)
				s.put(only, ran)
			})
		}
		leases.Wait()
		if s.overdue != 5*ran {
			t.Errorf("the waits count as %v", s.overdue)
		}
	})
}
