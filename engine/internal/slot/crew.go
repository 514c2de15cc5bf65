package slot

import (
	"errors"
	"sync"
)

// crew spreads a walk over folders across a limited number of extra goroutines.
type crew chan struct{}

// each does every job, itself if all of the crew are busy. A job may call each too.
func (c crew) each(jobs []func() error) error {
	errs := make([]error, len(jobs))
	var helpers sync.WaitGroup
	for i, job := range jobs {
		select {
		case c <- struct{}{}:
			helpers.Go(func() { errs[i] = job(); <-c })
		default:
			errs[i] = job()
		}
	}
	helpers.Wait()
	return errors.Join(errs...)
}
