package hypergrid

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/quota"
	"github.com/skerry-grid/skerry/internal/store"
)

const (
	// transfersAtOnce is how many assets of one thing are on their way at a time.
	transfersAtOnce = 4
	// maxWaiting is the most bytes of one thing's assets that stay in memory until those that they need have come.
	maxWaiting = asset.MaxSize
	// maxBake is the most bytes in a baked texture. Those soon go, and so count against no quota.
	maxBake = 4 << 20

	errTooIntricate = agent.Refusal("That thing holds more than 64 MiB of objects, scripts and notecards, and cannot be copied here.")
)

var errWithheld = errors.New("assets of that type do not leave this grid")

// A courier carries assets, with all that they need, between this grid and one visitor's home.
type courier struct {
	service *Service
	url     string
	owner   agent.Identity
	fetched atomic.Int64 // bytes

	mu sync.Mutex
	// promised are the assets that the visitor's things name, and their home should have.
	promised map[uuid.UUID]bool
	bakes    map[uuid.UUID]bool
}

func (c *courier) holder() holder     { return visitorAsHolder(c.owner.ID) }
func (c *courier) payer() quota.Payer { return quota.Payer{Person: c.owner.ID, Grid: c.owner.HomeURL} }

// admit says what the visitor's claims mean here.
func (c *courier) admit(ctx context.Context, claimed claims) (r renaming, err error) {
	err = c.service.config.DB.Write(ctx, func(tx store.Tx) (err error) {
		var cost int64
		if r, cost, err = c.holder().admit(ctx, tx, claimed); err != nil {
			return err
		}
		return c.payer().Spend(ctx, tx, cost)
	})
	return r, err
}

// idAtHome undoes admit.
func (c *courier) idAtHome(ctx context.Context, id uuid.UUID) (uuid.UUID, error) {
	r, err := store.Get(ctx, c.service.config.DB, func(q store.Querier) (renaming, error) { return c.holder().foreignIDs(ctx, q, []uuid.UUID{id}) })
	return r.of(id), err
}

func (c *courier) promise(needs []dependency.Need, areBakes bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, need := range needs {
		c.promised[need.ID], c.bakes[need.ID] = true, areBakes
	}
}

// Fetch copies an asset that is not here from the home of a visitor who has it, with all that it
// needs. It returns asset.ErrNotFound if there is none.
func (s *Service) Fetch(ctx context.Context, id uuid.UUID) error {
	switch failure, found := s.machines.fetch.ask(ctx, id); {
	case !found:
		return asset.ErrNotFound
	case failure != "":
		return agent.Refusal(failure)
	}
	return nil
}

func (s *Service) fetchHere(ctx context.Context, id uuid.UUID) (failure string, found bool) {
	for _, st := range s.stays.visitors() {
		if c := st.luggage.courier; c.isPromised(id) {
			if err := c.pull(ctx, []dependency.Need{{ID: id}}); err != nil {
				failure, found = explain(err), true
			} else if c.isPromised(id) { // and so it came
				return "", true
			}
		}
	}
	return failure, found
}

func (c *courier) isPromised(id uuid.UUID) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.promised[id]
}

// pull stores an asset only after those that it needs, so that one which is here is whole.
func (c *courier) pull(ctx context.Context, needs []dependency.Need) error {
	var waiting []asset.Asset
	var waitingBytes int
	for seen := map[uuid.UUID]bool{uuid.Nil: true}; len(needs) > 0; {
		var round []uuid.UUID
		for _, need := range needs {
			if !seen[need.ID] {
				seen[need.ID], round = true, append(round, need.ID)
			}
		}
		if len(seen) > maxNeeds {
			return errBadAssets
		}
		var mu sync.Mutex
		needs = nil
		err := inParallel(ctx, round, func(ctx context.Context, id uuid.UUID) error {
			a, isNew, err := c.fetch(ctx, id)
			if !isNew {
				return err
			}
			more := dependency.Of(a)
			if len(more) == 0 {
				return c.keep(ctx, a)
			}
			mu.Lock()
			defer mu.Unlock()
			if waitingBytes += len(a.Data); waitingBytes > maxWaiting {
				return errTooIntricate
			}
			waiting, needs = append(waiting, a), append(needs, more...)
			return nil
		})
		if err != nil {
			return err
		}
	}
	slices.Reverse(waiting)
	return c.keep(ctx, waiting...)
}

func inParallel(ctx context.Context, ids []uuid.UUID, work func(context.Context, uuid.UUID) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transfersAtOnce)
	for _, id := range ids {
		group.Go(func() error { return contain.Call(func() error { return work(ctx, id) }) })
	}
	return group.Wait()
}

// fetch returns nothing new for an asset that is here already, or that the home does not give.
func (c *courier) fetch(ctx context.Context, id uuid.UUID) (a asset.Asset, isNew bool, err error) {
	s := c.service
	if here, err := store.Get(ctx, s.config.DB, func(q store.Querier) (bool, error) { return asset.Exists(ctx, q, id) }); here || err != nil {
		return a, false, err
	} else if c.fetched.Load() > maxCarried {
		return a, false, errTooMuch
	}
	atHome, err := c.idAtHome(ctx, id)
	if err == nil {
		a, err = s.fetchAsset(ctx, c.url, atHome)
	}
	if c.fetched.Add(int64(len(a.Data)+quota.AssetOverhead)) > maxCarried {
		return a, false, errTooMuch
	}
	if a.ID = id; err == nil && a.Type.IsPrivate() {
		a, err = c.unwrap(ctx, a)
	}
	missing := errors.Is(err, asset.ErrNotFound)
	if missing || a.ID != id {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.promised, id)
	}
	if missing {
		return a, false, nil
	}
	return a, err == nil, err
}

// unwrap gives a private asset, and the items in it, the ids that they have here.
func (c *courier) unwrap(ctx context.Context, a asset.Asset) (asset.Asset, error) {
	p := openParcel(a)
	if len(p.claims) > maxNeeds {
		return a, errBadAssets
	}
	r, err := c.admit(ctx, p.claims)
	return p.renamed(r), err
}

// keep leaves alone an asset that has come by another way meanwhile.
func (c *courier) keep(ctx context.Context, assets ...asset.Asset) error {
	s := c.service
	for _, a := range assets {
		c.mu.Lock()
		isBake := c.bakes[a.ID] && a.Type == asset.Texture && len(a.Data) <= maxBake
		c.mu.Unlock()
		var err error
		if isBake {
			err = s.config.Assets.PutBake(ctx, c.owner.ID, a.ID, a.Data)
		} else {
			makers := makersOf(a)
			err = s.config.DB.Write(ctx, func(tx store.Tx) error {
				return errors.Join(c.payer().Put(ctx, tx, a), s.noteCreators(ctx, tx, makers))
			})
		}
		if err != nil && !errors.Is(err, asset.ErrConflict) {
			return err
		}
	}
	return nil
}

// push sends the home what it lacks of an item's asset and all that it needs, the needed ones first.
// It returns errWithheld, having sent nothing, if the item's own asset may not go.
func (c *courier) push(ctx context.Context, item inventory.Item) error {
	s, id := c.service, item.AssetID
	ids, err := store.Get(ctx, s.config.DB, func(q store.Querier) ([]uuid.UUID, error) {
		return dependency.Closure(ctx, q, dependency.OfItem(id, item.AssetType), s.customs(q, c.owner.ID).follow)
	})
	if err == nil {
		err = c.holder().entrust(ctx, s.config.DB, ids)
	}
	if err == nil {
		ids, err = s.lacking(ctx, c.url, ids)
	}
	if err != nil {
		return err
	}
	send := func(ctx context.Context, id uuid.UUID) error {
		document, err := s.document(ctx, id)
		if errors.Is(err, asset.ErrNotFound) { // its type is withheld
			return nil
		} else if err != nil {
			return err
		}
		return s.storeAsset(ctx, c.url, document)
	}
	if len(ids) == 0 || ids[0] != id {
		return inParallel(ctx, ids, send)
	}
	t, err := store.Get(ctx, s.config.DB, func(q store.Querier) (asset.Type, error) { return asset.TypeOf(ctx, q, id) })
	if err != nil {
		return err
	} else if s.withholds(t) {
		return errWithheld
	} else if err := inParallel(ctx, ids[1:], send); err != nil {
		return err
	}
	return send(ctx, id)
}
