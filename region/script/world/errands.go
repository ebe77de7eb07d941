package world

import (
	"context"
	"sync"
	"time"

	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/region"
)

const (
	// errandLimit is the time that one errand may take.
	errandLimit = time.Minute
	// errandRunners is how many of a region's errands run at once.
	errandRunners = 4
)

// An errand may wait for a disk. It returns what is then to be done on the region's goroutine.
type errand func(context.Context) (finish func())

// errands keeps slow work off the region's goroutine. A script has at most one under way, or else
// a rate limit bounds them.
type errands struct {
	underWay int // owned by the region's goroutine
	// ready is posted to the region when there is something to finish. The tick makes up for a lost post.
	region *region.Region
	ready  func(*region.Tx)

	mu      sync.Mutex
	waiting []errand
	runners int
	done    []func()
}

// aside queues an errand behind the region's others.
func (s *Scripts) aside(work errand) {
	e := &s.errands
	e.underWay++
	if s.services.Inline {
		e.perform(work)
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.waiting = append(e.waiting, work)
	if e.runners < errandRunners {
		e.runners++
		contain.Go(e.run)
	}
}

// apart starts an errand that may wait for someone else's server, and so must not hold others up.
func (s *Scripts) apart(work errand) {
	if s.services.Inline {
		s.aside(work)
		return
	}
	s.errands.underWay++
	contain.Go(func() { s.errands.perform(work) })
}

func (e *errands) run() {
	for work := e.next(); work != nil; work = e.next() {
		e.perform(work)
	}
}

func (e *errands) next() (work errand) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.waiting) == 0 {
		e.runners--
		return nil
	}
	work, e.waiting[0], e.waiting = e.waiting[0], nil, e.waiting[1:]
	return work
}

func (e *errands) perform(work errand) {
	ctx, cancel := context.WithTimeout(context.Background(), errandLimit)
	defer cancel()
	finish := func() {}
	contain.Do(func() { finish = work(ctx) })
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.done = append(e.done, finish); len(e.done) == 1 {
		e.region.Post(e.ready)
	}
}

// finishErrands leaves what it has no time for to the next slice, and returns the time that it took.
func (s *Scripts) finishErrands(slice time.Duration) time.Duration {
	e, began := &s.errands, time.Now()
	for e.underWay > 0 && time.Since(began) < slice {
		finish := e.nextDone()
		if finish == nil {
			break
		}
		e.underWay--
		finish()
	}
	return time.Since(began)
}

func (e *errands) nextDone() (finish func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.done) > 0 {
		finish, e.done[0], e.done = e.done[0], nil, e.done[1:]
	}
	return finish
}
