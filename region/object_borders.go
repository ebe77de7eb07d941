package region

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// crossingPatience is how long viewers carry on the motion of an object that waits at a border.
	crossingPatience = 300 * time.Millisecond
	// borderClosure is how long a border stays a wall to an object that was stopped at it.
	borderClosure = 3 * time.Second
)

// An ObjectCrossing is an object's reaching a border. It waits there for SendOff or StopAtBorder.
type ObjectCrossing struct {
	Object *prim.Object
	Beyond mgl32.Vec3 // where it would be, outside the region
}

// borderState is one object's dealings with the borders.
type borderState struct {
	crossing bool
	waiting  bool // viewers have been told that it stands still
	since    time.Time
	beyond   mgl32.Vec3
	closed   [2]time.Time // until when, to the east and west and to the north and south
}

func (tx *Tx) isCrossing(o *prim.Object) bool {
	m := tx.slotOf(o).mover
	return m != nil && m.border.crossing
}

// allowedPlace returns as much of a move as the land and the borders allow, and whether the rest of
// it may lie in a neighbour.
func (tx *Tx) allowedPlace(m *mover, wanted mgl32.Vec3) (allowed mgl32.Vec3, leaving bool) {
	o := m.object
	allowed = tx.confineObject(o, wanted)
	if tx.barred(o, allowed) {
		return o.Position, false
	}
	for axis, until := range m.border.closed {
		leaving = leaving || allowed[axis] != wanted[axis] && !tx.now.Before(until)
	}
	return allowed, leaving
}

// Hop is MoveObject for a script: it keeps to land that is open to the object and its riders, and
// takes one that is not physical over a border.
func (tx *Tx) Hop(o *prim.Object, to mgl32.Vec3, rotation mgl32.Quat) (moved, crossing bool) {
	if to == o.Position && rotation == o.Rotation {
		return true, false
	}
	inside := tx.confineObject(o, to)
	if !o.Attachment.Worn && (tx.isCrossing(o) && to != o.Position || tx.barred(o, inside)) {
		return false, false
	}
	if !o.Attachment.Worn && !o.Is(prim.Physical) && !tx.Info().Holds(to) {
		_, crossing = tx.allowedPlace(tx.moverOf(o), to)
	}
	if tx.MoveObject(o, to, rotation); crossing && tx.Holds(o) {
		tx.beginCrossing(tx.moverOf(o), to)
	}
	return true, crossing
}

// barred reports whether a move takes an object, or one of its riders, onto land that is closed to it.
func (tx *Tx) barred(o *prim.Object, to mgl32.Vec3) bool {
	if l := tx.Land(); l.At(to) != l.At(o.Position) && l.MayMove(tx.OwnerOf(o), o.Position, to) != nil {
		return true
	}
	return slices.ContainsFunc(tx.Sitters(o), func(a *Avatar) bool {
		ahead := a.Position().Add(to.Sub(o.Position))
		return tx.MayStand(a.Identity, tx.Confine(ahead)) != nil || tx.MayStand(a.Identity, to) != nil
	})
}

func (tx *Tx) beginCrossing(m *mover, wanted mgl32.Vec3) {
	o := m.object
	beyond := o.Position
	for axis, until := range m.border.closed {
		if out := wanted[axis] - o.Position[axis]; !tx.now.Before(until) {
			beyond[axis] += sign(out) * mgl32.Clamp(mgl32.Abs(out), 3*edgeMargin, atlas.CellSize/2)
		}
	}
	m.border = borderState{crossing: true, since: tx.now, beyond: beyond, closed: m.border.closed}
	tx.outdate(o, PrimShape)
	tx.enlist(m)
	tx.events.ObjectCrossing.raise(tx, ObjectCrossing{o, beyond})
}

// StopAtBorder ends the wait of an object that cannot cross. Edge says that no region lies there.
func (tx *Tx) StopAtBorder(o *prim.Object, edge bool) {
	if !tx.Holds(o) || !tx.isCrossing(o) {
		return
	}
	m := tx.moverOf(o)
	if edge && len(tx.Sitters(o)) == 0 && (m.DieAtEdge || o.Is(prim.Temporary)) {
		tx.RemoveObject(o, Derezzed)
		return
	}
	for axis := range 2 {
		if m.border.beyond[axis] != o.Position[axis] {
			// The two open at different times, so that each is tried alone where a corner has no region.
			o.Velocity[axis], m.border.closed[axis] = 0, tx.now.Add(borderClosure+time.Duration(axis)*time.Second/2)
		}
	}
	m.border.crossing, m.border.waiting = false, false
	tx.outdate(o, PrimShape)
	tx.tell(m)
}
