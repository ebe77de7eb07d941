package hypergrid

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

// nameOverhead is the bytes that count against a limit for each name that is stored.
const nameOverhead = 256

// A holder is someone abroad whose items name assets: a visitor, or a grid that writes to suitcases.
// An item is a right to its asset, and anyone can write any id into one. So the id of a script,
// notecard or object is believed only if this grid has given the holder that asset, or if the holder
// is the first to use the id here. Otherwise it stands for a new id, which only the holder can fill.
type holder string

func visitorAsHolder(id uuid.UUID) holder { return holder(id.String()) }

// claims are items' asset ids, each with the items' strongest claim.
type claims map[uuid.UUID]claim

type claim uint8

const (
	toPublic  claim = iota // the item is of a public type
	toPrivate              // it is a script, a notecard or an object
	granted                // the holder may have the asset anyway
)

func (c claims) add(id uuid.UUID, t asset.Type) {
	if id == uuid.Nil || asset.IsBuiltIn(id) {
		return
	} else if t.IsPrivate() {
		c[id] = max(c[id], toPrivate)
	} else {
		c[id] = max(c[id], toPublic)
	}
}

func (c claims) note(id *uuid.UUID, t asset.Type) { c.add(*id, t) }

// A renaming has the ids that change at the border.
type renaming map[uuid.UUID]uuid.UUID

func (r renaming) of(id uuid.UUID) uuid.UUID {
	if other, changes := r[id]; changes {
		return other
	}
	return id
}

func (r renaming) apply(id *uuid.UUID, _ asset.Type) { *id = r.of(*id) }

func eachContent(objects []*prim.Object, visit func(*uuid.UUID, asset.Type)) {
	for _, o := range objects {
		for _, p := range o.Prims {
			for i := range p.Contents {
				visit(&p.Contents[i].AssetID, asset.Type(p.Contents[i].AssetType))
			}
		}
	}
}

// A parcel is an asset from abroad that has been opened, to see what its items claim.
type parcel struct {
	asset.Asset
	objects []*prim.Object
	card    format.Notecard
	claims  claims // its own id among them
}

func openParcel(a asset.Asset) parcel {
	p := parcel{Asset: a, claims: claims{}}
	switch a.Type { // what cannot be read holds nothing, for anyone
	case asset.Object:
		p.objects, _ = prim.ReadXML(a.Data)
	case asset.Notecard:
		p.card, _ = format.ParseNotecard(a.Data)
	}
	p.claims.add(a.ID, a.Type)
	p.eachItem(p.claims.note)
	return p
}

func (p parcel) eachItem(visit func(*uuid.UUID, asset.Type)) {
	eachContent(p.objects, visit)
	for i := range p.card.Items {
		visit(&p.card.Items[i].AssetID, p.card.Items[i].AssetType)
	}
}

// renamed returns the asset as it is stored here. Its bytes change only if one of its items does.
func (p parcel) renamed(r renaming) asset.Asset {
	a, changed := p.Asset, false
	a.ID = r.of(a.ID)
	p.objects, p.card.Items = slices.Clone(p.objects), slices.Clone(p.card.Items)
	p.eachItem(func(id *uuid.UUID, _ asset.Type) { changed = changed || r.of(*id) != *id })
	if !changed {
		return a
	}
	for i, o := range p.objects {
		p.objects[i] = o.Clone()
	}
	if p.eachItem(r.apply); a.Type == asset.Object {
		a.Data = prim.WriteXML(p.objects...)
	} else {
		a.Data = p.card.Bytes()
	}
	return a
}

// pairs runs a query that ends in "IN" for some ids, and maps its first column to its second.
func pairs[V comparable](ctx context.Context, q store.Querier, ids []uuid.UUID, query string, args ...any) (map[uuid.UUID]V, error) {
	found := map[uuid.UUID]V{}
	for some := range slices.Chunk(ids, idsPerQuery) {
		list, values := store.List(len(args)+1, some)
		more, err := store.Pairs[uuid.UUID, V](ctx, q, query+" "+list, slices.Concat(args, values)...)
		if err != nil {
			return nil, err
		}
		maps.Copy(found, more)
	}
	return found, nil
}

func storedTypes(ctx context.Context, q store.Querier, ids []uuid.UUID) (map[uuid.UUID]asset.Type, error) {
	return pairs[asset.Type](ctx, q, ids, `SELECT id, type FROM assets WHERE id IN`)
}

// admit says what the holder's claims mean here, and what the names that it had to store cost.
func (h holder) admit(ctx context.Context, tx store.Tx, c claims) (r renaming, cost int64, err error) {
	ids := slices.DeleteFunc(slices.Collect(maps.Keys(c)), func(id uuid.UUID) bool { return c[id] == granted })
	stored, storedErr := storedTypes(ctx, tx, ids)
	ids = slices.DeleteFunc(ids, func(id uuid.UUID) bool { return c[id] == toPublic && !stored[id].IsPrivate() })
	r, knownErr := pairs[uuid.UUID](ctx, tx, ids, `SELECT foreign_id, asset_id FROM foreign_names WHERE holder = $1 AND foreign_id IN`, h)
	ids = slices.DeleteFunc(ids, func(id uuid.UUID) bool { return r[id] != uuid.Nil })
	own, ownErr := h.foreignIDs(ctx, tx, ids)
	kept, err := pairs[holder](ctx, tx, ids, `SELECT asset_id, holder FROM foreign_names WHERE asset_id IN`)
	if err = errors.Join(storedErr, knownErr, ownErr, err); err != nil {
		return nil, 0, err
	}
	for _, id := range ids {
		_, isStored := stored[id]
		_, isKept := kept[id]
		if own[id] != uuid.Nil { // the holder has learnt the new id of its asset
			continue
		} else if isStored || isKept {
			r[id] = uuid.New()
		}
		if err := execute(ctx, tx, h.name(id, r.of(id))); err != nil {
			return nil, 0, err
		}
		cost += nameOverhead
	}
	return r, cost, nil
}

func (h holder) name(foreign, local uuid.UUID) statement {
	return do(`INSERT INTO foreign_names (holder, foreign_id, asset_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, h, foreign, local)
}

// foreignIDs undoes admit.
func (h holder) foreignIDs(ctx context.Context, q store.Querier, ids []uuid.UUID) (renaming, error) {
	return pairs[uuid.UUID](ctx, q, ids, `SELECT asset_id, foreign_id FROM foreign_names WHERE holder = $1 AND asset_id IN`, h)
}

// entrust lets a holder name assets that it is given.
func (h holder) entrust(ctx context.Context, db *store.DB, ids []uuid.UUID) error {
	var names []statement
	err := db.Read(ctx, func(q store.Querier) error {
		stored, storedErr := storedTypes(ctx, q, ids)
		known, err := h.foreignIDs(ctx, q, ids)
		for id, t := range stored {
			if t.IsPrivate() && known[id] == uuid.Nil {
				names = append(names, h.name(id, id))
			}
		}
		return errors.Join(storedErr, err)
	})
	if err != nil || len(names) == 0 {
		return err
	}
	return commit(ctx, db, names...)
}

// contentsOf lists the assets of objects' private items.
func contentsOf(objects []*prim.Object) (ids []uuid.UUID) {
	eachContent(objects, func(id *uuid.UUID, t asset.Type) {
		if t.IsPrivate() {
			ids = append(ids, *id)
		}
	})
	return ids
}
