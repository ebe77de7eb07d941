package hypergrid

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/profile"
	"github.com/skerry-grid/skerry/internal/quota"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

// exposureRest is how long an unused exposure is kept. It can be worked out again.
const exposureRest = 30 * time.Minute

// An exposure is the assets that one visit lets a grid read: what the resident wears, has in their
// suitcase and shows in their profile, and all that those need. It is worked out only as far as
// questions require, and only grows.
type exposure struct {
	service *Service
	visit   visit
	used    time.Time // guarded by the exposures

	mu       sync.Mutex
	revision int64 // of the inventory, when its items were last added; 0 before that
	open     map[uuid.UUID]bool
	// waiting has been reached, but not looked at. Its values say whether by an item.
	waiting map[uuid.UUID]bool
}

type exposures struct {
	mu    sync.Mutex
	byKey map[string]*exposure
}

func (s *Service) exposureOf(v visit) *exposure {
	all := &s.exposures
	all.mu.Lock()
	defer all.mu.Unlock()
	e := all.byKey[v.key]
	if e == nil {
		e = &exposure{service: s, visit: v, open: map[uuid.UUID]bool{}, waiting: map[uuid.UUID]bool{}}
		kept := map[string]*exposure{}
		for key, other := range all.byKey {
			if other.visit.who.SessionID != v.who.SessionID && time.Since(other.used) < exposureRest {
				kept[key] = other
			}
		}
		all.byKey, kept[v.key] = kept, e
	}
	e.used = time.Now()
	return e
}

// exposed reports whether any of the visits exposes an asset that is stored here.
func (s *Service) exposed(ctx context.Context, visits []visit, id uuid.UUID) (bool, error) {
	if asset.IsBuiltIn(id) {
		return true, nil
	}
	if exists, err := store.Get(ctx, s.config.DB, func(q store.Querier) (bool, error) { return asset.Exists(ctx, q, id) }); !exists {
		return false, err
	}
	for _, v := range visits {
		if open, err := s.exposureOf(v).has(ctx, id); open || err != nil {
			return open, err
		}
	}
	return false, nil
}

func (e *exposure) has(ctx context.Context, id uuid.UUID) (bool, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.open[id] || e.visit.stage == giving {
		return e.open[id], nil
	}
	err := e.addBelongings(ctx)
	if err == nil {
		err = e.service.config.DB.Read(ctx, func(q store.Querier) error { return e.searchFor(ctx, q, id) })
	}
	return e.open[id], err
}

func (e *exposure) searchFor(ctx context.Context, q store.Querier, id uuid.UUID) error {
	for !e.open[id] && len(e.waiting) > 0 {
		next := id
		if _, reached := e.waiting[id]; !reached {
			for next = range e.waiting {
				break
			}
		}
		if err := e.lookAt(ctx, q, dependency.Need{ID: next, Held: e.waiting[next]}); err != nil {
			return err
		}
		delete(e.waiting, next)
	}
	return nil
}

func (e *exposure) lookAt(ctx context.Context, q store.Querier, need dependency.Need) error {
	reached, more, err := e.service.customs(q, e.visit.who.ID).follow(ctx, q, need)
	if len(more) > 0 {
		err = e.reach(ctx, q, need.ID, more)
	}
	if reached && err == nil {
		e.open[need.ID] = true
	}
	return err
}

// reach adds what an item or an asset needs, but not what another grid merely made it name.
func (e *exposure) reach(ctx context.Context, q store.Querier, from uuid.UUID, needs []dependency.Need) error {
	unproven, err := store.All(ctx, q, store.One[uuid.UUID], `SELECT asset_id FROM unproven_needs WHERE from_id = $1`, from)
	if err != nil {
		return err
	}
	for _, need := range needs {
		if !e.open[need.ID] && !slices.Contains(unproven, need.ID) {
			e.waiting[need.ID] = e.waiting[need.ID] || need.Held
		}
	}
	return nil
}

// addBelongings reaches for the outfit and the suitcase, if they may have changed.
func (e *exposure) addBelongings(ctx context.Context) error {
	s, owner := e.service, e.visit.who.ID
	revision, err := store.Get(ctx, s.config.DB, func(q store.Querier) (int64, error) { return inventory.Read(q, owner).Revision(ctx) })
	if err != nil || revision == e.revision {
		return err
	}
	outfit, err := s.config.Outfit(ctx, owner)
	if err != nil {
		return err
	}
	err = s.withCustoms(ctx, owner, func(c customs) error {
		return errors.Join(e.addOutfit(ctx, c, outfit), e.addItems(ctx, c))
	})
	if err == nil {
		e.revision = revision
	}
	return err
}

func (e *exposure) addOutfit(ctx context.Context, c customs, outfit Outfit) error {
	needs := dependency.OfTextureEntry(outfit.Appearance.TextureEntry)
	for _, o := range outfit.Attachments {
		if passes, err := c.passesObjects(ctx, 0, o); err != nil {
			return err
		} else if passes {
			needs = append(needs, dependency.OfObjects([]*prim.Object{o})...)
		}
	}
	pictures, err := profile.Pictures(ctx, c.q, c.owner)
	if err != nil {
		return err
	}
	for _, id := range pictures {
		needs = append(needs, dependency.Need{ID: id})
	}
	return e.reach(ctx, c.q, uuid.Nil, needs)
}

func (e *exposure) addItems(ctx context.Context, c customs) error {
	items, err := suitcase{c, inventory.Read(c.q, c.owner)}.everything(ctx)
	for _, item := range items {
		if err == nil && item.HasAsset() {
			err = e.reach(ctx, c.q, item.ID, []dependency.Need{dependency.OfItem(item.AssetID, item.AssetType)})
		}
	}
	return err
}

// grant exposes an asset whose bytes the visited grid has shown.
func (e *exposure) grant(id uuid.UUID) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.open[id] = true
}

// grantExposed lets a grid name the private assets that it may read anyway.
func (s *Service) grantExposed(ctx context.Context, visits []visit, claimed claims) error {
	for id := range claimed {
		if open, err := s.exposed(ctx, visits, id); err != nil {
			return err
		} else if open {
			claimed[id] = granted
		}
	}
	return nil
}

// admitFrom says what a visited grid's claims mean here.
func (s *Service) admitFrom(ctx context.Context, tx store.Tx, v visit, claimed claims) (renaming, error) {
	r, cost, err := holder(v.grid).admit(ctx, tx, claimed)
	if err != nil {
		return nil, err
	}
	return r, errors.Join(s.charge(v, cost), v.payer().Spend(ctx, tx, cost))
}

// payer limits gifts, which a grid can send at any time. What a resident brings home is the resident's.
func (v visit) payer() quota.Payer {
	if v.stage != giving {
		return quota.Payer{}
	}
	return quota.Payer{Grid: string(v.grid)}
}

// unproven returns the public assets among some needs that are stored here, and that the visits do not
// expose. The private ones that a grid can name are its own: see holder.
func (s *Service) unproven(ctx context.Context, visits []visit, needs []dependency.Need) (unproven []uuid.UUID, err error) {
	var ids []uuid.UUID
	for _, need := range needs {
		ids = append(ids, need.ID)
	}
	stored, err := store.Get(ctx, s.config.DB, func(q store.Querier) (map[uuid.UUID]asset.Type, error) { return storedTypes(ctx, q, ids) })
	for id, t := range stored {
		if t.IsPrivate() {
			continue
		} else if open, err := s.exposed(ctx, visits, id); err != nil {
			return nil, err
		} else if !open {
			unproven = append(unproven, id)
		}
	}
	return unproven, err
}

// markUnproven keeps an item or an asset from exposing some of its needs.
func (v visit) markUnproven(ctx context.Context, tx store.Tx, from uuid.UUID, needs []uuid.UUID) (err error) {
	for _, id := range needs {
		if err == nil {
			err = execute(ctx, tx, do(`INSERT INTO unproven_needs (from_id, asset_id, visit_key) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, from, id, v.key))
		}
	}
	return err
}
