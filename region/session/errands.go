package session

import (
	"context"
	"sync"
	"time"

	"github.com/skerry-grid/skerry/internal/contain"
)

// errandLimit is the time that one errand may take.
const errandLimit = time.Minute

// errands runs one client's slow work in order, on a goroutine that exists only while there is some.
// The inbox bounds how much a viewer can queue.
type errands struct {
	mu      sync.Mutex
	waiting []func(context.Context)
	running bool
}

func (e *errands) add(errand func(context.Context)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.waiting = append(e.waiting, errand)
	if !e.running {
		e.running = true
		contain.Go(e.run)
	}
}

func (e *errands) run() {
	for batch := e.take(); batch != nil; batch = e.take() {
		for _, errand := range batch {
			runErrand(errand)
		}
	}
}

func (e *errands) take() (batch []func(context.Context)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	batch, e.waiting = e.waiting, nil
	e.running = batch != nil
	return batch
}

func runErrand(errand func(context.Context)) {
	ctx, cancel := context.WithTimeout(context.Background(), errandLimit)
	defer cancel()
	contain.Do(func() { errand(ctx) })
}
