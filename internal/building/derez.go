package building

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// maxBundle is the most prims and contents that are packed into one item, unless one object has
// more. What someone did not take themselves must fit in a guest's budget, or they might never unpack it.
const maxBundle, maxReturned = 4096, 1024

// A Removal is a way of getting objects into an inventory.
type Removal uint8

// The removals.
const (
	Take     Removal = iota
	TakeCopy         // leaves the objects where they are
	Delete           // to the owner's Trash; a manager's deletion of another's object is a return
	Return           // to the owner's Lost And Found
)

// Derez does what someone asks with the objects that some prims belong to: with all of them, or
// none. Folder is where they would like what they take.
func (s *Service) Derez(ctx context.Context, r *region.Region, who uuid.UUID, how Removal, localIDs []uint32, folder uuid.UUID) error {
	var taker uuid.UUID
	if how == Take {
		taker = who
	}
	return s.derez(ctx, r, how != TakeCopy, taker, func(tx *region.Tx) ([]*prim.Object, error) {
		objects := tx.ObjectsOf(localIDs)
		for i, o := range objects {
			var err error
			switch {
			case o.Attachment.Worn:
				err = region.ErrWorn
			case how == TakeCopy:
				objects[i], err = tx.CopyFor(who, o)
			case how == Take:
				err = tx.MayTake(who, o)
			case !tx.Actor(who).Owns(o.Root().Permissions) && !tx.MayReturn(who, o):
				err = region.ErrNotOwner
			}
			if err != nil {
				return nil, err
			}
		}
		return objects, nil
	}, func(owner uuid.UUID) (inventory.FolderType, uuid.UUID) {
		switch {
		case owner != who || how == Return:
			return inventory.LostAndFound, uuid.Nil
		case how == Delete:
			return inventory.Trash, uuid.Nil
		}
		return inventory.Objects, folder
	})
}

// Return sends objects to their owners' Lost And Found, whoever asks. It passes over any that are
// gone or worn, and commits a few hundred at a time.
func (s *Service) Return(ctx context.Context, r *region.Region, objectIDs []uuid.UUID) error {
	for ids := range slices.Chunk(objectIDs, 256) {
		err := s.derez(ctx, r, true, uuid.Nil, func(tx *region.Tx) (objects []*prim.Object, _ error) {
			for _, id := range ids {
				if p := tx.Prim(id); p != nil && !p.Object.Attachment.Worn && !slices.Contains(objects, p.Object) {
					objects = append(objects, p.Object)
				}
			}
			return objects, nil
		}, func(uuid.UUID) (inventory.FolderType, uuid.UUID) { return inventory.LostAndFound, uuid.Nil })
		if err != nil {
			return err
		}
	}
	return nil
}

// A destination names the folder for an owner's objects: one of theirs by id, or else a system folder.
type destination func(owner uuid.UUID) (inventory.FolderType, uuid.UUID)

// derez gives what a group owns to the taker or, if that is nil, to whoever deeded it.
func (s *Service) derez(ctx context.Context, r *region.Region, remove bool, taker uuid.UUID, choose func(*region.Tx) ([]*prim.Object, error), to destination) error {
	return s.trade(ctx, r, func(t *trade) error {
		if !remove {
			t.copies = &s.Copies
		}
		var taken []*prim.Object
		err := t.inWorld(func(tx *region.Tx) (func(*region.Tx), error) {
			objects, err := choose(tx)
			if taken = objects; err != nil || !remove {
				return nothing, err
			}
			taken = nil
			for _, o := range objects {
				taken = append(taken, tx.Snapshot(o))
				tx.RemoveObject(o, region.Derezzed)
			}
			return putBack(taken...), nil
		})
		if err != nil {
			return err
		}
		taken = slices.Clone(taken) // the originals are put back if the commit fails
		for i, o := range taken {
			if rights := o.Root().Permissions; rights.GroupOwned() {
				taken[i] = o.Clone()
				taken[i].PassTo(cmp.Or(taker, rights.LastOwnerID, rights.CreatorID))
			}
		}
		limit := maxBundle
		if remove && taker == uuid.Nil {
			limit = maxReturned
		}
		for _, bundle := range bundles(taken, limit) {
			if err := t.deliver(bundle, to); err != nil {
				return err
			}
		}
		return nil
	})
}

// bundles groups objects by owner, keeping their order.
func bundles(objects []*prim.Object, limit int) (all [][]*prim.Object) {
	type filling struct{ index, size int }
	open := map[uuid.UUID]filling{}
	for _, o := range objects {
		bundle, begun := open[o.Owner()]
		size := len(o.Prims) + o.Items()
		if !begun || bundle.size+size > limit {
			bundle, all = filling{index: len(all)}, append(all, nil)
		}
		all[bundle.index], open[o.Owner()] = append(all[bundle.index], o), filling{bundle.index, bundle.size + size}
	}
	return all
}

func (t *trade) deliver(objects []*prim.Object, to destination) error {
	item, err := t.pack(objects...)
	if err != nil {
		return err
	}
	owner := item.Permissions.OwnerID
	kind, id := to(owner)
	folder, err := t.inventory(owner).Folder(t.ctx, id)
	if errors.Is(err, inventory.ErrNoFolder) {
		folder, err = t.systemFolder(owner, kind)
	}
	if err != nil {
		return err
	}
	if item.FolderID = folder.ID; kind == inventory.LostAndFound {
		t.change.Returned = append(t.change.Returned, Returned{owner, item.Name, len(objects), t.region.Info()})
	}
	_, err = t.add(item)
	return err
}

// systemFolder makes a visitor's inventory for an owner who has none here, as after a region was imported,
// so that what is theirs is kept.
func (t *trade) systemFolder(owner uuid.UUID, kind inventory.FolderType) (inventory.Folder, error) {
	folder, err := t.inventory(owner).SystemFolder(t.ctx, kind)
	if !errors.Is(err, inventory.ErrNoFolder) {
		return folder, err
	}
	if _, err := t.inventory(owner).Replace(t.ctx, inventory.Tree{}); err != nil {
		return folder, err
	}
	return t.inventory(owner).SystemFolder(t.ctx, kind)
}
