package building

import (
	"context"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// beside, added to an attachment point, keeps what is already worn there.
	beside = 0x80

	rightHand = 6
)

// Attachments returns what someone was wearing when they were last in a region.
func (s *Service) Attachments(ctx context.Context, who uuid.UUID) ([]*prim.Object, error) {
	return store.GetAll(ctx, s.db, scanObject, `SELECT data FROM attachments WHERE owner_id = $1`, who)
}

func scanObject(row store.Row) (*prim.Object, error) {
	var data []byte
	if err := row.Scan(&data); err != nil {
		return nil, err
	}
	return prim.Unmarshal(data)
}

// wornFrom returns the object that an avatar wears from an item, or nil.
func wornFrom(tx *region.Tx, a *region.Avatar, itemID uuid.UUID) *prim.Object {
	worn := tx.Attachments(a)
	if i := slices.IndexFunc(worn, func(o *prim.Object) bool { return o.Attachment.Item == itemID }); i >= 0 {
		return worn[i]
	}
	return nil
}

// Wear puts an item on its owner, unless it is worn already. Point 0 is wherever it was last worn.
func (s *Service) Wear(ctx context.Context, r *region.Region, who, itemID uuid.UUID, point uint8) error {
	item, err := s.source(ctx, who, itemID)
	if err != nil {
		return err
	} else if item.ID == uuid.Nil {
		return agent.Refusal("Copy that item from the library before you wear it.")
	}
	if worn, err := region.Ask(ctx, r, func(tx *region.Tx) (bool, error) {
		a := tx.Avatar(who)
		return a != nil && wornFrom(tx, a, item.ID) != nil, settled(a)
	}); worn || err != nil {
		return err
	}
	objects, err := s.Unpack(ctx, item)
	if err != nil {
		return err
	} else if len(objects) > 1 {
		return agent.Refusal("That item is several objects, and only one can be worn. Rez it and link them first.")
	}
	o, packed := objects[0], ""
	if moved := fasten(o, item.ID, point); !moved {
		packed = digest(o)
	}
	place := o.Attachment
	err = s.trade(ctx, r, func(t *trade) error {
		if now, err := t.inventory(who).Item(ctx, item.ID); err != nil {
			return err
		} else if now != item {
			return errChanged
		}
		if err := t.noteWorn(o, packed, item); err != nil {
			return err
		}
		return t.inWorld(func(tx *region.Tx) (func(*region.Tx), error) {
			if err := mayWear(tx, who, o, point); err != nil {
				return nil, err
			}
			tx.AddObject(o, region.Rezzed)
			return takeAway(o), nil
		})
	})
	if err != nil {
		return err
	}
	return s.makeWay(ctx, r, who, place, point)
}

// makeWay takes off what a new attachment replaces.
func (s *Service) makeWay(ctx context.Context, r *region.Region, who uuid.UUID, place prim.Attachment, point uint8) error {
	if point&beside != 0 {
		return nil
	}
	return s.TakeOff(ctx, r, who, func(other *prim.Object) bool {
		return other.Attachment.Point == place.Point && other.Attachment.Item != place.Item
	})
}

// fasten makes an object worn, and reports whether that is somewhere new.
func fasten(o *prim.Object, itemID uuid.UUID, point uint8) (moved bool) {
	if point &^= beside; point == 0 {
		point = o.Attachment.Point
	}
	if point == 0 || point > prim.LastPoint {
		point = rightHand
	}
	if moved = point != o.Attachment.Point; moved {
		o.Attachment.Offset, o.Rotation = mgl32.Vec3{}, mgl32.QuatIdent()
	}
	o.Attachment.Point, o.Attachment.Worn, o.Attachment.Item = point, true, itemID
	o.Position, o.Velocity = o.Attachment.Offset, mgl32.Vec3{}
	o.Set(prim.Physical|prim.Temporary, false)
	return moved
}

func mayWear(tx *region.Tx, who uuid.UUID, o *prim.Object, point uint8) error {
	a := tx.Avatar(who)
	if err := settled(a); err != nil {
		return err
	}
	worn := tx.Attachments(a)
	replaces := point&beside == 0 && slices.ContainsFunc(worn, func(other *prim.Object) bool { return other.Attachment.Point == o.Attachment.Point })
	switch {
	case o.Root().Shape.IsPlant():
		return agent.Refusal("Trees and grass cannot be worn.")
	case len(o.Prims) > prim.MaxLinked:
		return agent.Refusef("An attachment can have at most %d prims.", prim.MaxLinked)
	case len(worn) >= prim.MaxAttachments && !replaces:
		return agent.Refusef("You can wear at most %d attachments.", prim.MaxAttachments)
	}
	return nil
}

// PickUp makes an item of someone's object in the world, and has them wear it.
func (s *Service) PickUp(ctx context.Context, r *region.Region, who, primID uuid.UUID, point uint8) error {
	wearable := func(tx *region.Tx) (original, worn *prim.Object, err error) {
		switch p := tx.Prim(primID); {
		case p == nil:
			return nil, nil, region.ErrNoObject
		case p.Object.Owner() != who:
			return nil, nil, region.ErrNotOwner
		case p.Object.Attachment.Worn:
			return nil, nil, region.ErrWorn
		default:
			original, worn = p.Object, tx.Snapshot(p.Object)
		}
		fasten(worn, uuid.New(), point)
		return original, worn, mayWear(tx, who, worn, point)
	}
	var worn *prim.Object
	err := s.trade(ctx, r, func(t *trade) error {
		err := t.inWorld(func(tx *region.Tx) (func(*region.Tx), error) {
			original, o, err := wearable(tx)
			if err != nil {
				return nil, err
			}
			worn = o.Clone()
			return exchange(tx, original, o), nil
		})
		if err != nil {
			return err
		}
		item, err := t.pack(worn)
		if item.ID = worn.Attachment.Item; err == nil {
			item, err = t.add(item)
		}
		if err != nil {
			return err
		}
		return t.noteWorn(worn, digest(worn), item)
	})
	if err != nil {
		return err
	}
	return s.makeWay(ctx, r, who, worn.Attachment, point)
}

// exchange replaces an object with its worn or dropped self, and returns the undoing of that.
func exchange(tx *region.Tx, was, is *prim.Object) func(*region.Tx) {
	tx.RemoveObject(was, region.Reworn)
	tx.AddObject(is, region.Reworn)
	return func(tx *region.Tx) {
		takeAway(is)(tx)
		putBack(was)(tx)
	}
}

// TakeOff returns the attachments that are chosen to their items.
func (s *Service) TakeOff(ctx context.Context, r *region.Region, who uuid.UUID, chosen func(*prim.Object) bool) error {
	return s.trade(ctx, r, func(t *trade) error {
		var taken []*prim.Object
		err := t.inWorld(func(tx *region.Tx) (func(*region.Tx), error) {
			a := tx.Avatar(who)
			if err := settled(a); err != nil {
				return nil, err
			}
			for _, o := range tx.Attachments(a) {
				if chosen(o) {
					taken = append(taken, tx.Detach(o))
				}
			}
			return putBack(taken...), nil
		})
		for _, o := range taken {
			if err == nil {
				err = t.repack(o, false)
			}
			if err == nil {
				err = t.forgetWorn(who, o.Attachment.Item)
			}
		}
		return err
	})
}

// Drop puts one of someone's attachments on the ground before them. Its item is used up.
func (s *Service) Drop(ctx context.Context, r *region.Region, who, primID uuid.UUID) error {
	find := func(tx *region.Tx) (*prim.Object, error) {
		if p := tx.Prim(primID); p != nil && p.Object.Attachment.Worn && p.Object.Owner() == who {
			return p.Object, settled(tx.Avatar(who))
		}
		return nil, agent.Refusal("You are not wearing that object.")
	}
	itemID, err := region.Ask(ctx, r, func(tx *region.Tx) (uuid.UUID, error) {
		worn, err := find(tx)
		if err != nil {
			return uuid.Nil, err
		}
		return worn.Attachment.Item, nil
	})
	if err != nil {
		return err
	}
	return s.trade(ctx, r, func(t *trade) error {
		item, err := t.inventory(who).Item(ctx, itemID)
		if err == nil {
			err = t.forgetWorn(who, itemID)
		}
		if err == nil {
			err = t.spend(item)
		}
		if err != nil {
			return err
		}
		return t.inWorld(func(tx *region.Tx) (func(*region.Tx), error) {
			worn, err := find(tx)
			if err != nil {
				return nil, err
			}
			o, a := tx.Snapshot(worn), tx.Avatar(who)
			o.Attachment.Worn, o.Attachment.Item = false, uuid.Nil
			o.Position, o.PlacedAt, o.FromFolder = tx.Confine(a.Position().Add(a.Facing())), tx.Now().Unix(), item.FolderID
			o.SetGroup(a.ActingGroup())
			if err := tx.MayRez(who, o); err != nil {
				return nil, err
			}
			return exchange(tx, worn, o), nil
		})
	})
}
