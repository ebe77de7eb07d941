package hypergrid

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/world"
)

// maxNesting is how deep within objects customs will look. What lies deeper does not pass.
const maxNesting = 8

// customs decides what of one owner's may leave the grid, and labels it with its makers. A thing
// passes if its owner made it, has the right to export it, or it was made on another grid, where
// nearly nothing has that right. It lives for one transaction.
type customs struct {
	service *Service
	q       store.Querier
	owner   uuid.UUID
	people  account.Lookup
	// opened has the verdicts on objects' insides, or a hundred boxes in each of eight would take for ever.
	opened map[opening]bool
	rights map[uuid.UUID]permission.Whole // in objects' assets, each of which any number of items may name
}

type opening struct {
	asset uuid.UUID
	depth int
}

func (s *Service) customs(q store.Querier, owner uuid.UUID) customs {
	return customs{s, q, owner, account.NewLookup(q), map[opening]bool{}, map[uuid.UUID]permission.Whole{}}
}

func (s *Service) withCustoms(ctx context.Context, owner uuid.UUID, work func(customs) error) error {
	return s.config.DB.Read(ctx, func(q store.Querier) error { return work(s.customs(q, owner)) })
}

// makerAllows looks at one part of a thing, as if it held nothing.
func (c customs) makerAllows(ctx context.Context, p permission.Set) (bool, error) {
	if p.CreatorID == c.owner || p.Everyone.Has(permission.Export) {
		return true, nil
	}
	creator, err := c.people.Find(ctx, p.CreatorID)
	return creator.ID == uuid.Nil || creator.IsVisitor(), err
}

func (c customs) passes(ctx context.Context, item inventory.Item) (bool, error) {
	if item.AssetType.IsLink() || item.AssetType == asset.CallingCard {
		return true, nil
	}
	return c.passesItem(ctx, 0, item.Permissions, item.AssetType, item.AssetID)
}

func (c customs) passesItem(ctx context.Context, depth int, p permission.Set, t asset.Type, assetID uuid.UUID) (bool, error) {
	if p.OwnerID == c.owner && p.Base.Has(permission.Export) { // which is true of an object only if it is of every part
		return true, nil
	}
	if allows, err := c.makerAllows(ctx, p); !allows || err != nil || t != asset.Object {
		return allows, err
	}
	if passes, known := c.opened[opening{assetID, depth}]; known {
		return passes, nil
	}
	passes, err := c.passesInside(ctx, depth, assetID)
	if err == nil {
		c.opened[opening{assetID, depth}] = passes
	}
	return passes, err
}

func (c customs) passesInside(ctx context.Context, depth int, assetID uuid.UUID) (bool, error) {
	stored, err := asset.GetTx(ctx, c.q, assetID)
	if errors.Is(err, asset.ErrNotFound) {
		return true, nil
	} else if err != nil || depth == maxNesting {
		return false, err
	}
	objects, _ := prim.ReadXML(stored.Data) // a damaged object holds nothing
	return c.passesObjects(ctx, depth+1, objects...)
}

func (c customs) passesObjects(ctx context.Context, depth int, objects ...*prim.Object) (passes bool, err error) {
	for _, o := range objects {
		for _, p := range o.Prims {
			passes, err = c.passesItem(ctx, depth, p.Permissions, asset.Texture, uuid.Nil)
			for _, item := range p.Contents {
				if passes && err == nil {
					passes, err = c.passesItem(ctx, depth, item.Permissions, asset.Type(item.AssetType), item.AssetID)
				}
			}
			if !passes || err != nil {
				return false, err
			}
		}
	}
	return true, nil
}

// follow is dependency.Follow without the items in a notecard that may not leave. Anyone can make a
// notecard that passes, and embed others' work in it.
func (c customs) follow(ctx context.Context, q store.Querier, need dependency.Need) (reached bool, more []dependency.Need, err error) {
	if reached, more, err = dependency.Follow(ctx, q, need); err != nil || len(more) == 0 {
		return reached, nil, err
	}
	if t, err := asset.TypeOf(ctx, q, need.ID); err != nil || t != asset.Notecard {
		return err == nil, more, err
	}
	stored, err := asset.GetTx(ctx, q, need.ID)
	if err != nil {
		return false, nil, err
	}
	card, _ := format.ParseNotecard(stored.Data) // one that cannot be read was not saved here
	for _, item := range card.Items {
		if passes, err := c.passes(ctx, item); err != nil {
			return false, nil, err
		} else if !passes {
			more = slices.DeleteFunc(more, func(n dependency.Need) bool { return n.ID == item.AssetID })
		}
	}
	return true, more, nil
}

// flagged returns an item as another grid needs it to rez it.
func (c customs) flagged(ctx context.Context, item inventory.Item) (_ inventory.Item, err error) {
	if item.AssetType != asset.Object {
		return item, nil
	}
	whole, known := c.rights[item.AssetID]
	if !known {
		if whole, err = building.RightsIn(ctx, c.q, item.AssetID); err != nil {
			return item, err
		}
		c.rights[item.AssetID] = whole
	}
	return building.Flagged(item, whole), nil
}

// creatorData is empty for someone unknown.
func (c customs) creatorData(ctx context.Context, id uuid.UUID) (string, error) {
	creator, err := c.people.Find(ctx, id)
	if creator.ID == uuid.Nil {
		return "", err
	}
	return c.service.creatorData(creator), nil
}

// credit says where each of an object's makers lives, unless the object does.
func (c customs) credit(ctx context.Context, o *prim.Object) (changed bool, err error) {
	o.Credits(func(creator uuid.UUID, data *string) {
		if *data == "" && err == nil {
			*data, err = c.creatorData(ctx, creator)
			changed = changed || *data != ""
		}
	})
	return changed, err
}

func (s *Service) withholds(t asset.Type) bool { return slices.Contains(s.config.Withheld, t) }

// export returns an asset as other grids get it, or asset.ErrNotFound if its type is withheld.
func (c customs) export(ctx context.Context, id uuid.UUID) (a asset.Asset, err error) {
	if a, err = asset.GetTx(ctx, c.q, id); err != nil {
		return a, err
	} else if c.service.withholds(a.Type) {
		return asset.Asset{}, asset.ErrNotFound
	} else if a.Type != asset.Object {
		return a, nil
	}
	objects, _ := prim.ReadXML(a.Data) // a damaged object goes as it is
	var changed bool
	for _, o := range objects {
		credited, err := c.credit(ctx, o)
		if err != nil {
			return a, err
		}
		changed = world.AddOpenSimStates(o) || changed || credited
	}
	if changed {
		a.Data = prim.WriteXML(objects...)
	}
	return a, nil
}

// document is export in the form that is sent.
func (c customs) document(ctx context.Context, id uuid.UUID) ([]byte, error) {
	a, err := c.export(ctx, id)
	if err != nil {
		return nil, err
	}
	creator := a.CreatorID.String()
	data, err := c.creatorData(ctx, a.CreatorID)
	if data != "" {
		creator += ";" + data
	}
	return wire.EncodeAsset(a, creator), err
}

// noteCreator keeps the name of a maker from another grid, so that viewers can be told it.
func (s *Service) noteCreator(ctx context.Context, tx store.Tx, id uuid.UUID, data string) error {
	if who, ok := s.credited(id, data); ok {
		return account.Credit(ctx, tx, who)
	}
	return nil
}

// noteCreators is noteCreator for everything in an asset.
func (s *Service) noteCreators(ctx context.Context, tx store.Tx, makers map[uuid.UUID]string) (err error) {
	for id, data := range makers {
		if err == nil {
			err = s.noteCreator(ctx, tx, id, data)
		}
	}
	return err
}

// makersOf returns the creator data in an asset, by id.
func makersOf(a asset.Asset) map[uuid.UUID]string {
	if a.Type != asset.Object {
		return nil
	}
	objects, _ := prim.ReadXML(a.Data) // a damaged object names nobody
	return prim.Makers(objects...)
}
