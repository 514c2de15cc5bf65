package relay

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"runplan/builtins"
	"runplan/engine/internal/git"
)

// errOvertaken says that a step has passed to another worker, or been revoked.
var errOvertaken = errors.New("the step has been taken from this worker")

// claim is one delivery's right to store a step's result. The result's ref
// moves only from where this delivery last left it, so once a newer one has
// moved it, a late worker can store nothing there.
type claim struct {
	repo   *git.Repo
	remote git.Remote
	worker string
	ticket Ticket
	at     string // where the ref is; "" if it does not exist
	sent   string // a move of it whose push reported failure, and may have been made
}

// claimant is the content of a claim. No two are the same.
type claimant struct{ Worker, Nonce string }

// look fetches the step, and returns where its result's ref is.
func (c *claim) look(ctx context.Context) (string, error) {
	refs, err := c.repo.Fetch(ctx, c.remote, c.ticket.folder())
	switch {
	case err != nil:
		return "", Troublef(builtins.TroubleRemote, "The worker %s cannot use the remote %s: %v", c.worker, c.remote, err)
	case len(refs) == 0:
		return "", Troublef(builtins.TroubleRemote, "The worker %s does not find the step on its remote, %s.", c.worker, c.remote)
	}
	return refs[resultRef], nil
}

// take returns the result that is stored already, or "" once the step is this
// delivery's to do. It waits for as long as another worker renews its claim.
func (c *claim) take(ctx context.Context, again bool) (stored string, err error) {
	for since := time.Now(); ; {
		now, err := c.look(ctx)
		if err != nil {
			return "", err
		}
		if now != c.at {
			c.at, since = now, time.Now()
		}
		switch {
		case holds(ctx, c.repo, now, resultFile):
			return now, nil
		case now == c.ticket.Order:
			return "", Troublef(builtins.TroubleLost, "The step %s was revoked while its worker was out of reach.", c.ticket.Step)
		case now == "" && !again:
			return "", nil // the usual case needs no push
		case !holds(ctx, c.repo, now, claimFile) || time.Since(since) > c.ticket.Patience:
			if err := c.renew(ctx); !errors.Is(err, errOvertaken) {
				return "", err
			}
		}
		if !pause(ctx, c.ticket.Patience/10) {
			return "", ctx.Err()
		}
	}
}

func (c *claim) renew(ctx context.Context) error {
	commit, err := pack(ctx, c.repo, claimFile, claimant{c.worker, rand.Text()}, nil)
	if err != nil {
		return err
	}
	return c.move(ctx, commit)
}

func (c *claim) move(ctx context.Context, to string) error {
	err := c.repo.Send(ctx, c.remote, c.ticket.folder()+resultRef, c.at, to)
	if err == nil {
		c.at = to
		return nil
	}
	refs, unread := c.repo.Fetch(ctx, c.remote, c.ticket.folder())
	switch now := refs[resultRef]; {
	case unread != nil:
		c.sent = to
	case now == to:
		c.at = to
		return nil
	case now == c.sent && now != "" && now != c.at:
		c.at = now
		return c.move(ctx, to)
	case now != c.at || len(refs) == 0:
		return errOvertaken
	}
	return Troublef(builtins.TroubleRemote, "The worker %s cannot push to the remote %s: %v", c.worker, c.remote, err)
}

// keep shows through the remote that this worker is alive while the queue does
// not hear it, so that an outage of the server ends no agent. It returns true
// once the step is another's, and false when ctx is cancelled.
func (c *claim) keep(ctx context.Context, unheard <-chan struct{}) bool {
	for {
		select {
		case <-ctx.Done():
			return false
		case <-unheard:
		}
		if err := c.renew(ctx); errors.Is(err, errOvertaken) {
			return true
		}
		pause(ctx, c.ticket.Patience/4)
	}
}
