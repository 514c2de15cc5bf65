package slot

import (
	"context"
	"slices"
	"sync"
	"time"
)

// shelf holds the free slots. In a large repository, filling a new slot takes
// longer than a quick step does, so it may have a lease wait for a used one.
// Once each core has a slot, another can only overlap the time in which commands
// run: moving and saving one keeps a core busy.
type shelf struct {
	mu      sync.Mutex
	free    []*Slot
	waiting []chan *Slot // first come, first served

	idleCores int           // until each has a slot, waiting for one would waste it
	making    time.Duration // how long the last new slot took to fill
	lastRan   time.Duration // how long the last lease's commands took; 0 if one has since been waited for in vain
	lastPut   time.Time
	overdue   time.Duration // how long commands have kept leases waiting, since the last new slot
}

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
	slow := s.lastRan == 0 || s.lastRan*time.Duration(len(s.waiting)+1) >= s.making
	if repaid := s.overdue >= 2*s.making; s.idleCores > 0 || slow || repaid { // twice, since it must be removed too
		s.idleCores, s.overdue = s.idleCores-1, 0
		return nil
	}
	return s.await(ctx)
}

// await gives up once no slot has come back for as long as a new one would
// take. It unlocks while it waits.
func (s *shelf) await(ctx context.Context) *Slot {
	turn := make(chan *Slot, 1)
	s.waiting = append(s.waiting, turn)
	for patience := s.making; patience > 0 && ctx.Err() == nil; patience = s.making - time.Since(s.lastPut) {
		s.mu.Unlock()
		select {
		case taken := <-turn:
			s.mu.Lock()
			return taken
		case <-time.After(patience):
		case <-ctx.Done():
		}
		s.mu.Lock()
	}
	at := slices.Index(s.waiting, turn)
	if at < 0 {
		return <-turn
	}
	s.waiting, s.lastRan = slices.Delete(s.waiting, at, at+1), 0
	return nil
}

// put takes back a slot in which commands ran for some time.
func (s *shelf) put(slot *Slot, ran time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lastRan, s.lastPut = max(ran, 1), time.Now(); len(s.waiting) == 0 {
		s.free = slices.Insert(s.free, 0, slot)
		return
	}
	s.waiting[0] <- slot
	s.waiting, s.overdue = s.waiting[1:], s.overdue+ran
}

// made notes what a new slot cost.
func (s *shelf) made(took time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.making = took
}

func (s *shelf) takeAll() []*Slot {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.free
	s.free = nil
	return all
}
