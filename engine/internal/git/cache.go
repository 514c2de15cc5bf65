package git

import "sync"

// cache holds what is known of objects, which never change. It forgets what
// has gone unused for longest, half of its room at a time.
type cache[T any] struct {
	room int // in the units that put is given

	mu            sync.Mutex
	recent, older map[string]sized[T]
	used          int
}

type sized[T any] struct {
	value T
	size  int
}

func (c *cache[T]) get(id string) (T, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, ok := c.recent[id]
	if !ok {
		if found, ok = c.older[id]; ok {
			c.add(id, found)
		}
	}
	return found.value, ok
}

func (c *cache[T]) put(id string, value T, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(id, sized[T]{value, size})
}

func (c *cache[T]) add(id string, item sized[T]) {
	if c.recent == nil || c.used > c.room/2 {
		c.older, c.recent, c.used = c.recent, map[string]sized[T]{}, 0
	}
	c.recent[id] = item
	c.used += item.size
}
