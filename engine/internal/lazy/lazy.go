// Package lazy computes a value when it is first wanted.
package lazy

import (
	"context"
	"sync"
)

// Value is computed once. Unlike [sync.OnceValues], it does not remember a
// failure, so one cancelled step cannot spoil it for the rest.
type Value[T any] struct {
	mu    sync.Mutex
	value *T
}

// Get returns the value, calling compute if there is none yet.
func (v *Value[T]) Get(ctx context.Context, compute func(context.Context) (T, error)) (T, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.value != nil {
		return *v.value, nil
	}
	value, err := compute(ctx)
	if err == nil {
		v.value = &value
	}
	return value, err
}
