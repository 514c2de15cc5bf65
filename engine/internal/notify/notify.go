// Package notify carries out a policy's notify blocks. Each block has a queue
// of its own, beside the run: nothing that it does can delay or change a task.
package notify

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"runplan/builtins"
	"runplan/engine/internal/journal"
)

const (
	longestQueue = 256
	// grace is what is left for earlier notices once the run has ended, and for
	// all of them once it is interrupted.
	grace = 2 * time.Second
)

// Notifier sends the notices of one start of a run. Without blocks it does nothing.
type Notifier struct {
	reader   reader
	channels []*channel
	ending   *event
	sending  sync.WaitGroup
	giveUp   context.CancelFunc // on the queues
}

// channel is one block.
type channel struct {
	builtins.Notify
	dir   string
	env   []string
	queue chan event

	warn   func(line string)
	warned sync.Map
}

// New starts a notifier whose commands run in dir. It tells warn what goes
// wrong, from any goroutine.
func New(blocks []builtins.Notify, dir string, env []string, warn func(line string)) *Notifier {
	n := &Notifier{}
	var ctx context.Context
	ctx, n.giveUp = context.WithCancel(context.Background())
	for _, block := range blocks {
		c := &channel{Notify: block, dir: dir, env: env, warn: warn, queue: make(chan event, longestQueue)}
		if c.Run == "" {
			// Better said now than when nobody is watching.
			if _, err := c.address(); err != nil {
				c.complain(err.Error())
				continue
			}
		}
		n.channels = append(n.channels, c)
		n.sending.Go(func() {
			for e := range c.queue {
				c.deliver(ctx, e)
			}
		})
	}
	return n
}

// Tell takes the next record, and never waits. A nil Notifier ignores it.
func (n *Notifier) Tell(written journal.Record) {
	if n == nil || len(n.channels) == 0 {
		return
	}
	e, isEvent := n.reader.read(written)
	if !isEvent {
		return
	}
	if e.Event == builtins.EventEnd {
		n.ending = &e
		return
	}
	for _, c := range n.channels {
		select {
		case c.queue <- e:
		default:
			c.complain("it is too slow, so notices are dropped")
		}
	}
}

// Close sends the run's ending, after what is queued. It returns within a
// grace and one timeout; sooner if ctx is done.
func (n *Notifier) Close(ctx context.Context) {
	if n == nil {
		return
	}
	last, hurry := context.WithCancel(context.WithoutCancel(ctx))
	defer hurry()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, hurry) })()
	for _, c := range n.channels {
		close(c.queue)
	}
	defer n.giveUp()
	defer time.AfterFunc(grace, n.giveUp).Stop()
	n.sending.Wait()
	for _, c := range n.channels {
		if n.ending != nil {
			n.sending.Go(func() { c.deliver(last, *n.ending) })
		}
	}
	n.sending.Wait()
}

func (c *channel) deliver(ctx context.Context, e event) {
	if !slices.Contains(c.On, e.Event) {
		return
	}
	bounded, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	switch err := c.send(bounded, e); {
	case err == nil:
	case ctx.Err() != nil:
		c.complain("the run has ended, and does not wait for it")
	case bounded.Err() != nil:
		c.complain("it took longer than its timeout of " + c.Timeout.String())
	default:
		c.complain(err.Error())
	}
}

// complain says each thing once.
func (c *channel) complain(problem string) {
	if _, said := c.warned.LoadOrStore(problem, true); !said {
		c.warn(fmt.Sprintf("run: notify %q (%s) failed: %s", c.Name, c.Origin(), problem))
	}
}

// WithoutSecrets returns env less the variables that hold a webhook's URL.
func WithoutSecrets(env []string, blocks []builtins.Notify) []string {
	return slices.DeleteFunc(env, func(pair string) bool {
		return slices.ContainsFunc(blocks, func(b builtins.Notify) bool { return b.URLEnv != "" && strings.HasPrefix(pair, b.URLEnv+"=") })
	})
}
