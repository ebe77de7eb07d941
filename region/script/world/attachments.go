package world

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// farewellTurns is how many turns each script gets to act on being taken off.
const farewellTurns = 4

func defineAttachments(l functions) {
	l.Int("llGetAttached", func(c call) int32 { return wornPoint(c.object()) })
	l.List("llGetAttachedList", func(c call) lsl.List { return c.attachedAt(nil) })
	l.List("llGetAttachedListFiltered", func(c call) lsl.List {
		const include = 1 // the other option shows the HUDs of an experience
		var points []int32
		for options := c.List(1); len(options) >= 2; options = options[2:] {
			if options[0].Int() == include {
				points = append(points, options[1].Int())
			}
		}
		return c.attachedAt(points)
	})
	l.List("osGetNumberOfAttachments", func(c call) (counts lsl.List) {
		a := c.tx.Avatar(c.ID(0))
		for _, point := range c.List(1) {
			if a != nil && c.Afford(ruleFuel) {
				there := slices.DeleteFunc(slices.Clone(c.tx.Attachments(a)), func(o *prim.Object) bool { return wornPoint(o) != point.Int() })
				counts = append(counts, lsl.Integer(point.Int()), lsl.Integer(int32(len(there))))
			}
		}
		return counts
	})
	for name, do := range map[string]func(call){"AttachToAvatar": call.wear, "DetachFromAvatar": call.takeOff} {
		l.Void("osForce"+name, do)
		l.Void("ll"+name, func(c call) {
			if c.permittedByOwner(mayAttach) {
				do(c)
			}
		})
	}
	l.Void("llAttachToAvatarTemp", call.wearForNow)
	for _, name := range []string{"DropAttachment", "DropAttachmentAt"} {
		l.Void("osForce"+name, call.drop)
		l.Void("os"+name, func(c call) {
			if c.permittedByOwner(mayAttach) {
				c.drop()
			}
		})
	}
	l.Void("osForceAttachToAvatarFromInventory", func(c call) { c.wearItem(c.owner(), c.Text(0), c.Int(1)) })
	l.Void("osForceAttachToOtherAvatarFromInventory", func(c call) { c.wearItem(c.ID(0), c.Text(1), c.Int(2)) })
	l.Void("osMessageAttachments", call.messageAttachments)
}

// attachedAt lists what others see on the avatar in the first argument: at some points or, with none, at all.
func (c call) attachedAt(points []int32) (ids lsl.List) {
	a := c.tx.Avatar(c.ID(0))
	if a == nil {
		return lsl.List{lsl.String("NOT FOUND")}
	}
	for _, o := range c.tx.Attachments(a) {
		if !o.Attachment.IsHUD() && (points == nil || slices.Contains(points, wornPoint(o))) {
			ids = append(ids, lsl.ID(o.ID()))
		}
	}
	return ids
}

// drop takes a position and a rotation, or nothing. Where the land is closed to the object, it stays beside its owner.
func (c call) drop() {
	if !c.finiteArguments() || !c.paced(writing) {
		return
	}
	owner, id, pose := c.owner(), c.prim.ID, c.Values(0)
	c.onGrid(func(ctx context.Context, g Grid, r *region.Region) error {
		if err := g.Drop(ctx, r, owner, id); err != nil || len(pose) == 0 {
			return err
		}
		return r.Call(ctx, func(tx *region.Tx) error {
			if p := tx.Prim(id); p != nil {
				tx.Hop(p.Object, tx.Confine(pose[0].Vector()), prim.Unit(pose[1].Rotation()))
			}
			return nil
		})
	})
}

// wearItem has someone wear a copy of one of the prim's objects, until it is taken off.
func (c call) wearItem(wearer uuid.UUID, name string, point int32) {
	switch item := c.itemNamed(name, asset.Object); {
	case item == nil || c.tx.Avatar(wearer) == nil:
	case !item.Permissions.Owner.Has(permission.Copy):
		c.Complain(c.Function().Name + " takes only an object that may be copied.")
	default:
		c.rez(name, rezOrder{position: c.position(c.prim), wearer: wearer, point: uint8(point)})
	}
}

func wornPoint(o *prim.Object) int32 { return int32(o.Attachment.Point) * lsl.Truth(o.Attachment.Worn) }

func wearerOf(o *prim.Object) uuid.UUID {
	if o.Attachment.Worn {
		return o.Owner()
	}
	return uuid.Nil
}

func (c call) wear() {
	if owner, id, point := c.owner(), c.prim.ID, uint8(c.Int(0)); !c.object().Attachment.Worn && c.paced(writing) {
		c.onGrid(func(ctx context.Context, g Grid, r *region.Region) error { return g.Wear(ctx, r, owner, id, point) })
	}
}

func (c call) takeOff() {
	if owner, o := c.owner(), c.object(); o.Attachment.Worn && c.paced(writing) {
		id := o.ID()
		c.onGrid(func(ctx context.Context, g Grid, r *region.Region) error { return g.TakeOff(ctx, r, owner, id) })
	}
}

func (c call) wearForNow() {
	if a := c.granter(mayAttach); a != nil && !c.object().Attachment.Worn && c.paced(rebuilding) {
		wearer, id, point := a.ID, c.prim.ID, uint8(c.Int(0))
		c.onGrid(func(ctx context.Context, g Grid, r *region.Region) error {
			return g.WearForNow(ctx, r, wearer, id, point)
		})
	}
}

func (c call) messageAttachments() {
	const everywhere, invert, byObjectCreator, byScriptCreator = -65535, 1, 2, 4
	a, points, options := c.tx.Avatar(c.ID(0)), c.List(2), c.Int(3)
	if a == nil {
		return
	}
	for _, o := range c.tx.Attachments(a) {
		listed := slices.ContainsFunc(points, func(point lsl.Value) bool { return point.Int() == everywhere || point.Int() == wornPoint(o) })
		creator := o.Root().Permissions.CreatorID
		if listed != (options&invert != 0) && (options&byObjectCreator == 0 || creator == c.prim.Permissions.CreatorID) &&
			(options&byScriptCreator == 0 || creator == c.item().Permissions.CreatorID) {
			c.Burn(c.tell(dataEvent(c.prim.ID, c.Text(1)), o.Root()))
		}
	}
}

// farewell lets an attachment's scripts run briefly before it is taken off.
func (s *Scripts) farewell(o *prim.Object) {
	s.tell(script.NewEvent(lsl.Attach, lsl.ID(uuid.Nil)), o.Prims...)
	began := time.Now()
	for range farewellTurns {
		for _, p := range o.Prims {
			for _, in := range s.in(p) {
				if in.script != nil && time.Since(began) < tickBudget {
					in.script.Hurry()
				}
			}
		}
	}
}
