package hypergrid

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// tendInterval is how often a visitor's inventory is looked at for changes, and retryInterval how
	// often a home that has failed is tried again.
	tendInterval, retryInterval = time.Second, 15 * time.Second
	// flushLimit is how long a departure waits for things to be sent home. The rest waits for the next visit.
	flushLimit = 8 * time.Second
	// staleLimit is how long a departure lets an earlier sending go on, which does not know what has been used up since.
	staleLimit = 6 * time.Second
	// lastSendLimit is the time for that after a logout, when nobody waits.
	lastSendLimit = 2 * time.Minute
)

// luggage gives a visitor an inventory here, so that nothing else need know that they are one. It is
// a copy of their suitcase, whose changes are sent home. What cannot be sent is kept, from visit to visit.
type luggage struct {
	service *Service
	owner   agent.Identity
	url     string // of the home's inventory service
	courier *courier

	tried, done  chan struct{} // closed after the first try at opening the suitcase, and at the end
	leaving      chan struct{}
	mayStillSend atomic.Bool
	flushes      chan chan struct{}
	stopSending  atomic.Pointer[context.CancelFunc] // ends the patience of the sending that is under way

	outfitFolder atomic.Pointer[inventory.Folder] // nil until a viewer has named it
	guesses      atomic.Int32

	// The rest belongs to tend.
	opened     bool
	openedWith *inventory.Folder // the outfitFolder of that time
	atHome     digests
	revision   int64 // of the inventory, when all that could be sent had been
	told       map[uuid.UUID]bool
	undeleted  map[uuid.UUID]bool // the home has been asked to delete these during this stay
}

func newLuggage(s *Service, owner agent.Identity, assetURL, inventoryURL string) *luggage {
	return &luggage{
		service: s, owner: owner, url: inventoryURL, told: map[uuid.UUID]bool{}, undeleted: map[uuid.UUID]bool{},
		courier: &courier{service: s, url: assetURL, owner: owner, promised: map[uuid.UUID]bool{}, bakes: map[uuid.UUID]bool{}},
		tried:   make(chan struct{}), done: make(chan struct{}), leaving: make(chan struct{}), flushes: make(chan chan struct{}),
	}
}

// admitWorn gives the contents of attachments the ids that they have here. It counts nothing, since a
// visitor who was refused their attachments would go home without them.
func (l *luggage) admitWorn(ctx context.Context, attachments []*prim.Object) error {
	claimed := claims{}
	if eachContent(attachments, claimed.note); len(claimed) == 0 {
		return nil
	} else if len(claimed) > maxNeeds {
		return errBadAssets
	}
	var r renaming
	err := l.service.config.DB.Write(ctx, func(tx store.Tx) (err error) {
		r, _, err = l.courier.holder().admit(ctx, tx, claimed)
		return err
	})
	eachContent(attachments, r.apply)
	return err
}

// promiseOutfit fetches what attachments need, so that they outlast their home. Clothes and bakes are
// fetched when a viewer asks.
func (l *luggage) promiseOutfit(arrival travel.Arrival) {
	needs, makers := dependency.OfObjects(arrival.Attachments), prim.Makers(arrival.Attachments...)
	l.courier.promise(dependency.OfTextureEntry(arrival.Appearance.TextureEntry), true)
	l.courier.promise(needs, false)
	for _, worn := range arrival.Appearance.Wearables {
		l.courier.promise([]dependency.Need{{ID: worn.Asset}}, false)
	}
	if s := l.service; len(needs) > 0 {
		s.later("fetch a visitor's attachments", func(ctx context.Context) error {
			return errors.Join(l.courier.pull(ctx, needs), s.config.DB.Write(ctx, func(tx store.Tx) error { return s.noteCreators(ctx, tx, makers) }))
		})
	}
}

// tend runs until the visitor has left.
func (l *luggage) tend(ctx context.Context) {
	defer close(l.done)
	err := l.catchUp(ctx)
	close(l.tried)
	for {
		pause := tendInterval
		if err != nil {
			pause = retryInterval
			slog.Info("a visitor's suitcase is out of reach", "agent", l.owner.ID, "error", err)
		}
		select {
		case <-time.After(pause):
			err = l.catchUp(ctx)
		case flushed := <-l.flushes:
			// Writes take turns, so an empty one waits for any that the world has already shown.
			l.revision = 0
			err = errors.Join(l.service.config.DB.Write(ctx, func(store.Tx) error { return nil }), l.catchUp(ctx))
			close(flushed)
		case <-l.leaving:
			if err := l.close(ctx); err != nil {
				slog.Info("a visitor's things wait for their next visit", "agent", l.owner.ID, "error", err)
			}
			return
		case <-ctx.Done():
			return
		}
	}
}

func (l *luggage) catchUp(ctx context.Context) error {
	if !l.opened || l.openedWith != l.outfitFolder.Load() {
		if err := l.open(ctx); err != nil {
			return err
		}
	}
	db := l.service.config.DB
	revision, err := store.Get(ctx, db, func(q store.Querier) (int64, error) { return inventory.Read(q, l.owner.ID).Revision(ctx) })
	if err != nil || revision == l.revision {
		return err
	}
	patience, stop := context.WithCancel(ctx)
	defer stop()
	l.stopSending.Store(&stop)
	if err = l.sendChanges(ctx, patience); err == nil {
		l.revision = revision
	}
	return err
}

// flush returns once all that can be sent home has been, or that has taken too long.
func (l *luggage) flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, flushLimit)
	defer cancel()
	flushed, impatience := make(chan struct{}), contain.AfterFunc(staleLimit, l.interrupt)
	select {
	case l.flushes <- flushed:
	case <-ctx.Done():
	}
	impatience.Stop()
	select {
	case <-flushed:
	case <-ctx.Done():
	}
}

func (l *luggage) interrupt() {
	if stop := l.stopSending.Load(); stop != nil {
		(*stop)()
	}
}

// leave ends tend. The home takes changes only until the visitor is somewhere else.
func (l *luggage) leave(mayStillSend bool) {
	l.mayStillSend.Store(mayStillSend)
	close(l.leaving)
	l.interrupt()
}

// close forgets all that is safely at home.
func (l *luggage) close(ctx context.Context) (err error) {
	if l.opened && l.mayStillSend.Load() {
		sending, cancel := context.WithTimeout(ctx, lastSendLimit)
		defer cancel()
		err = l.sendChanges(sending, sending)
	}
	ctx = context.WithoutCancel(ctx)
	return errors.Join(err, l.service.config.DB.Write(ctx, func(tx store.Tx) error {
		return errors.Join(l.install(ctx, tx, inventory.Tree{}), asset.WearBakes(ctx, tx, l.owner.ID, nil))
	}))
}
