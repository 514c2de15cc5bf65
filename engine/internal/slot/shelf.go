package slot

import (
	"context"
	"slices"
	"sync"
	"time"
)

// shelf holds the free slots. In a large repository, filling a new slot takes
// longer than a quick step does, so it may have a lease wait for a used one.
type shelf struct {
	mu      sync.Mutex
	free    []*Slot
	waiting []chan *Slot // first come, first served

	idleCores int           // until each has a slot, waiting for one would waste it
	making    time.Duration // how long the last new slot took to fill
	madeAt    time.Time
	lastHeld  time.Duration // how long the last lease took; 0 if one has since been waited for in vain
}

// However quick the leases, a slot may be added once this many times its cost has passed.
const repayment = 4

// take returns a used slot, or nil if a new one is the better choice. It
// prefers the one last used for the same kind of work, whose caches fit best.
func (s *shelf) take(ctx context.Context, forWork bool) *Slot {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.free) > 0 {
		i := max(0, slices.IndexFunc(s.free, func(free *Slot) bool { return (free.note.KeepRef != "") == forWork }))
		taken := s.free[i]
		s.free = slices.Delete(s.free, i, i+1)
		return taken
	}
	if s.idleCores > 0 || s.lastHeld == 0 || s.lastHeld*time.Duration(len(s.waiting)+1) >= s.making || time.Since(s.madeAt) > repayment*s.making {
		s.idleCores, s.madeAt = s.idleCores-1, time.Now()
		return nil
	}
	return s.await(ctx)
}

// await gives up once it has cost as much as a new slot would. It unlocks while it waits.
func (s *shelf) await(ctx context.Context) *Slot {
	turn, patience := make(chan *Slot, 1), time.After(s.making)
	s.waiting = append(s.waiting, turn)
	s.mu.Unlock()
	var taken *Slot
	select {
	case taken = <-turn:
	case <-patience:
	case <-ctx.Done():
	}
	s.mu.Lock()
	if at := slices.Index(s.waiting, turn); at >= 0 {
		s.waiting, s.lastHeld = slices.Delete(s.waiting, at, at+1), 0
	} else if taken == nil {
		taken = <-turn
	}
	return taken
}

// put takes back a slot that was leased for some time.
func (s *shelf) put(slot *Slot, held time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lastHeld = max(held, 1); len(s.waiting) == 0 {
		s.free = slices.Insert(s.free, 0, slot)
		return
	}
	s.waiting[0] <- slot
	s.waiting = s.waiting[1:]
}

// made notes what a new slot cost.
func (s *shelf) made(took time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.making, s.madeAt = took, time.Now()
}

func (s *shelf) takeAll() []*Slot {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.free
	s.free = nil
	return all
}
