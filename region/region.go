// Package region is the world: avatars, objects, terrain and parcels, and the tick that moves them.
// It knows nothing of HTTP, SQL or packets.
//
// One goroutine owns a region. All that touches the world runs on it and shows that by taking a *Tx.
// Such code never waits for a disk, a database or another grid.
package region

import (
	"context"
	"errors"
	"time"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/terrain"
)

const (
	// TickRate is how many times a second the world moves and its changes go out.
	TickRate = 30
	// TickInterval is the time between two ticks.
	TickInterval = time.Second / TickRate
	// maxQueuedWork bounds the queue. When it is full, Post refuses and Call waits.
	maxQueuedWork = 4096
)

// ErrStopped means that the region no longer runs.
var ErrStopped = errors.New("the region has stopped")

// Config is what a region starts from.
type Config struct {
	Info    atlas.Region
	Terrain *terrain.Terrain
	Land    *land.Land // nil for that of a fresh region
	Meshes  MeshSource // nil to have every mesh collide as its box
	Metrics *Metrics   // may be nil
}

// A Region is the handle by which other goroutines reach a world.
type Region struct {
	info    atlas.Region
	metrics *Metrics
	world   *world
	work    chan func(*Tx)
	stopped chan struct{}
	saver   saver
	running bool // owned by the region's goroutine
}

// New builds a region that has no goroutine yet. Run gives it one; a test may use Do and Step.
func New(config Config) *Region {
	if config.Metrics == nil {
		config.Metrics = NewMetrics(nil)
	}
	r := &Region{
		info: config.Info, metrics: config.Metrics,
		work: make(chan func(*Tx), maxQueuedWork), stopped: make(chan struct{}),
	}
	r.world = newWorld(r, config)
	r.Do(func(tx *Tx) { tx.settle(config.Land) })
	r.Do(func(tx *Tx) { tx.embody(config.Meshes) })
	return r
}

// Info returns the region's entry on the map.
func (r *Region) Info() atlas.Region { return r.info }

// Run owns the world until ctx ends.
func (r *Region) Run(ctx context.Context) {
	defer close(r.stopped)
	r.running = true
	ticker := time.NewTicker(TickInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			r.guard(func(tx *Tx) { tx.events.Stopped.raise(tx, struct{}{}) })
			return
		case work := <-r.work:
			r.guard(work)
			r.guard(func(tx *Tx) { tx.events.Worked.raise(tx, time.Now()) })
		case <-ticker.C:
			began := time.Now()
			r.guard(func(tx *Tx) { tx.tick(began) })
			r.metrics.tickSeconds.Observe(time.Since(began).Seconds())
			r.metrics.queuedWork.Observe(float64(len(r.work)))
		}
	}
}

// Post queues work and returns at once. It reports false, and drops the work, if the queue is full.
func (r *Region) Post(work func(*Tx)) bool {
	select {
	case r.work <- work:
		return true
	default:
		return false
	}
}

// Call runs work on the region's goroutine and returns its error. Once work is queued, only the
// region's stopping ends the wait, so work never runs after Call has returned.
func (r *Region) Call(ctx context.Context, work func(*Tx) error) error {
	result := make(chan error, 1)
	run := func(tx *Tx) {
		err := contain.ErrPanic
		defer func() { result <- err }()
		err = work(tx)
	}
	select {
	case r.work <- run:
	case <-r.stopped:
		return ErrStopped
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-result:
		return err
	case <-r.stopped:
		if len(result) > 0 {
			return <-result
		}
		return ErrStopped
	}
}

// Try is Call for work that cannot fail, and that a region which has stopped can do without.
func (r *Region) Try(ctx context.Context, work func(*Tx)) {
	_ = r.Call(ctx, func(tx *Tx) error {
		work(tx)
		return nil
	})
}

// Ask is Call for work that has one result.
func Ask[T any](ctx context.Context, r *Region, work func(*Tx) (T, error)) (result T, err error) {
	err = r.Call(ctx, func(tx *Tx) (err error) {
		result, err = work(tx)
		return err
	})
	return result, err
}

// Do runs work here and now. It is for setting a region up before Run, and for tests without Run.
func (r *Region) Do(work func(*Tx)) {
	tx := &Tx{r.world}
	defer func() { tx.world = nil }()
	work(tx)
}

// Step runs the queued work and then one tick of a region that has no goroutine.
func (r *Region) Step() {
	for len(r.work) > 0 {
		r.Do(<-r.work)
	}
	r.Do(func(tx *Tx) { tx.tick(tx.now.Add(TickInterval)) })
}

// guard keeps one faulty handler from ending everyone's visit.
func (r *Region) guard(work func(*Tx)) {
	defer r.outlivePanic()
	r.Do(work)
}

// outlivePanic is deferred. A region without a goroutine is a test's, which must see the panic.
func (r *Region) outlivePanic() {
	if !r.running {
		return
	}
	if fault := recover(); fault != nil {
		r.metrics.panics.Inc()
		contain.Report(fault, "region", r.info.Name)
	}
}
