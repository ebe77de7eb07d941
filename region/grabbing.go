package region

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/prim"
)

// grabTimescale is the seconds in which a dragged object closes most of the way to the hand.
const grabTimescale = 0.1

func (tx *Tx) mayGrab(a *Avatar, p *prim.Prim) bool {
	o := p.Object
	d := tx.Dynamics(o)
	return !o.Attachment.Worn && o.Root().Permissions.Allows(tx.Actor(a.ID), permission.Move) && !d.BlockAllGrabs && (!d.BlockGrab || !p.IsRoot()) &&
		(a.seat == nil || a.seat.Prim.Object != o)
}

// Drag draws the object of a prim that an avatar has grabbed towards a point, if the avatar may move
// it. One that is not physical goes there at once, unless a touch is meant for its scripts.
func (tx *Tx) Drag(a *Avatar, p *prim.Prim, to mgl32.Vec3) {
	o := p.Object
	switch {
	case !tx.mayGrab(a, p):
	case o.Is(prim.Physical):
		m := tx.moverOf(o)
		if tx.bodies.grabs[a.ID] != m {
			tx.Release(a)
		}
		if tx.bodies.grabs == nil {
			tx.bodies.grabs = map[uuid.UUID]*mover{}
		}
		tx.bodies.grabs[a.ID] = m
		tx.Steer(o, func(d *Dynamics) { d.Drive.Grab = physics.Target{Position: to, Timescale: grabTimescale} })
	case !a.touching && !tx.barred(o, tx.Confine(to)):
		tx.MoveObject(o, to, o.Rotation)
	}
}

// Twirl turns the object of a prim that an avatar has grabbed, if the avatar may move it.
func (tx *Tx) Twirl(a *Avatar, p *prim.Prim, to mgl32.Quat) {
	if o := p.Object; tx.mayGrab(a, p) {
		tx.MoveObject(o, o.Position, prim.Unit(to))
	}
}

// Release lets go of whatever an avatar drags.
func (tx *Tx) Release(a *Avatar) {
	if m := tx.bodies.grabs[a.ID]; m != nil && m.object != nil {
		tx.Steer(m.object, func(d *Dynamics) { d.Drive.Grab = physics.Target{} })
	}
	delete(tx.bodies.grabs, a.ID)
}
