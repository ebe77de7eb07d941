package hypergrid

import (
	"context"
	"slices"
	"time"

	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// fetchPause is how long a region must have asked for no asset to count as having them all. It
	// has firstFetchPause to meet the viewer and begin.
	fetchPause, firstFetchPause = time.Second, 2500 * time.Millisecond
	// maxHeadStart is well within the 25 s for which OpenSimulator waits for the avatar.
	maxHeadStart = 12 * time.Second
)

// needsHeadStart reports whether worn scripts would be lost to a race. OpenSimulator starts those of
// the attachments that it has when the avatar arrives, and adds a visitor's only after it has fetched
// their assets. It takes them only once the viewer has a circuit.
func needsHeadStart(to farRegion, worn []*prim.Object) bool {
	return !to.StartsLateScripts && slices.ContainsFunc(worn, func(o *prim.Object) bool { return slices.ContainsFunc(o.Prims, (*prim.Prim).HasScripts) })
}

// A headStart is a hand-over that may begin before the viewer is sent on.
type headStart struct {
	service  *Service
	key      string // of the visit, or blank for a visitor, whose assets are fetched elsewhere
	handOver func(context.Context) error

	cancel context.CancelFunc
	done   chan struct{} // nil until it has begun
	err    error
}

// precede is travel.Ticket.Precede.
func (h *headStart) precede(ctx context.Context) error {
	fetched := make(chan struct{}, 1)
	if h.key != "" {
		h.service.fetches.Store(h.key, fetched)
		defer h.service.fetches.Delete(h.key)
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	h.cancel, h.done = cancel, make(chan struct{})
	contain.Go(func() {
		defer close(h.done)
		h.err = contain.Call(func() error { return h.handOver(life) })
	})
	for quiet, limit := time.After(firstFetchPause), time.After(maxHeadStart); ; {
		select {
		case <-fetched:
			quiet = time.After(fetchPause)
		case <-quiet:
			return nil
		case <-limit:
			return nil
		case <-h.done:
			return h.err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// await is travel.Ticket.Await.
func (h *headStart) await(ctx context.Context) error {
	if h.done == nil {
		return h.handOver(ctx)
	}
	defer h.cancel()
	defer context.AfterFunc(ctx, h.cancel)()
	<-h.done
	return h.err
}

// noteFetch tells the head starts of some visits that their grid is still fetching.
func (s *Service) noteFetch(visits []visit) {
	for _, v := range visits {
		if fetched, waiting := s.fetches.Load(v.key); waiting {
			select {
			case fetched.(chan struct{}) <- struct{}{}:
			default:
			}
		}
	}
}
