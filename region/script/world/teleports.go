package world

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

func defineTeleports(l functions) {
	l.Void("llTeleportAgent", func(c call) {
		to := Destination{Cell: c.tx.Info().Cell, Position: c.Vector(2), LookAt: c.Vector(3).Sub(c.Vector(2))}
		// OpenSimulator takes the name of a region too.
		if to.Region = c.Text(1); c.prim.ItemNamed(to.Region) != nil {
			to.Landmark = c.assetNamed(to.Region, asset.Landmark)
		}
		c.teleport(c.ID(0), to)
	})
	l.Void("llTeleportAgentGlobalCoords", func(c call) {
		corner := finitePoint(c.Vector(1))
		cell := atlas.Cell{X: uint32(corner[0] / atlas.CellSize), Y: uint32(corner[1] / atlas.CellSize)}
		c.teleport(c.ID(0), Destination{Cell: cell, Position: c.Vector(2), LookAt: c.Vector(3)})
	})
	l.Void("llTeleportAgentHome", func(c call) {
		if c.guest(c.ID(0)) != nil {
			c.teleport(c.ID(0), Destination{})
		}
	})
	l.Void("osLocalTeleportAgent", func(c call) {
		const useLookAt = 2
		if c.Int(4)&^useLookAt != 0 {
			c.lacks("Each flag of osLocalTeleportAgent but OS_LTPAG_USELOOKAT")
		}
		c.teleport(c.ID(0), Destination{Cell: c.tx.Info().Cell, Position: c.Vector(1), LookAt: c.Vector(3).Mul(float32(c.Int(4) & useLookAt / useLookAt))})
	})
	l.Int("osTeleportObject", call.teleportObject)
	l.Void("osTeleportOwner", func(c call) { c.teleport(c.owner(), c.destination(0)) })
	l.Void("osTeleportAgent", func(c call) { c.teleport(c.ID(0), c.destination(1)) })
}

// destination reads the arguments from one on: a region's name, its cell or neither, and then a
// position and a direction.
func (c call) destination(from int) Destination {
	last := c.Count() - 1
	to := Destination{Cell: c.tx.Info().Cell, Position: c.Vector(last - 1), LookAt: c.Vector(last)}
	switch c.Type(from) {
	case lsl.TypeString:
		to.Region = c.Text(from)
	case lsl.TypeInteger:
		to.Cell = atlas.Cell{X: uint32(c.Int(from)), Y: uint32(c.Int(from + 1))}
	}
	return to
}

func (c call) teleport(who uuid.UUID, to Destination) {
	to.Position, to.LookAt = finitePoint(to.Position), finitePoint(to.LookAt)
	a := c.tx.Avatar(who)
	if a == nil {
		return
	}
	to.Unasked = !c.Grant.gives(a.ID, mayTeleport) && !c.tx.Manages(c.owner(), a.Position())
	switch {
	case to.Unasked && !c.maySendUnasked(a, to):
		c.Complain(c.Function().Name + " moves only those who permit it, and those on the owner's land.")
	case !c.paced(teleporting):
	case c.npcs[who] != nil:
		if to.Region == "" && to.Cell == c.tx.Info().Cell {
			c.tx.Put(a, to.Position, to.LookAt)
		}
	default:
		c.onGrid(func(ctx context.Context, g Grid, _ *region.Region) error { return g.Teleport(ctx, who, to) })
	}
}

// maySendUnasked lets an object move its owner within the region, and beyond if they wear it. A
// temporary attachment does not count as worn: anyone can have one put on someone else.
func (c call) maySendUnasked(a *region.Avatar, to Destination) bool {
	o, here := c.object(), c.tx.Info()
	local := to.Region == "" && to.Landmark == uuid.Nil && to.Cell == here.Cell && here.Holds(to.Position)
	return a.ID == c.owner() && (local || o.Attachment.Worn && !o.IsWornForNow())
}

func (c call) teleportObject() int32 {
	const stop, setRotation, refused, moved = 1, 4, -1, 1
	p := c.tx.Prim(c.ID(0))
	if p == nil || p.Object.Attachment.Worn || !c.finiteArguments() || !c.tx.Info().Holds(c.Vector(1)) || p.Object.Owner() != c.owner() && !c.trusted() {
		return refused
	}
	o, turn := p.Object, prim.Unit(c.Rotation(2))
	rotation, velocity := turn.Mul(o.Rotation), turn.Rotate(o.Velocity)
	if c.Int(3)&setRotation != 0 {
		rotation, velocity = turn, o.Velocity
	}
	if !c.moveObject(o, c.aboveGround(c.Vector(1)), prim.Unit(rotation)) {
		return refused
	}
	if o.Is(prim.Physical) {
		kept := float32(1 - c.Int(3)&stop)
		c.tx.Launch(o, velocity.Mul(kept), o.Root().Spin.Mul(kept))
	}
	return moved
}

// TeleportedWithin tells what an avatar wears that it has moved inside the region.
func (s *Scripts) TeleportedWithin(tx *region.Tx, a *region.Avatar) {
	s.tx = tx
	for _, o := range tx.Attachments(a) {
		s.tell(changed(changedTeleport), o.Prims...)
	}
}
