package region

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region/prim"
)

// temporaryLife is how long a temporary object lasts.
const temporaryLife = time.Minute

// MinObjectHeight is the lowest, in metres, that an object can be put.
const MinObjectHeight = -100

// PrimAspects say what changed in a prim, and so who has to know. Any of them has it stored.
type PrimAspects uint8

// The aspects of a prim.
const (
	PrimMotion     PrimAspects = 1 << iota // position, rotation, velocity or spin
	PrimShape                              // scale, shape, sculpt, flags, or how it collides
	PrimLook                               // textures, text, particles, sound, click action or handlers
	PrimProperties                         // name, description, permissions or sale
	PrimContents                           // an item came, went or changed
	PrimState                              // what no viewer sees, such as a script's state
	PrimMedia                              // a face's media, which changes its look too
	PrimDropped                            // beside PrimContents: the item is from someone who may not modify the prim
)

// Stocking returns the aspects that change when someone puts an item into a prim.
func Stocking(who permission.Actor, p *prim.Prim) PrimAspects {
	if MayModify(who, p.Object) != nil {
		return PrimContents | PrimDropped
	}
	return PrimContents
}

// An ObjectChange is a change to one prim or, if Prim is nil, to all of an object's.
type ObjectChange struct {
	Object  *prim.Object
	Prim    *prim.Prim
	Aspects PrimAspects
}

// ChangePrim announces that the caller has changed a prim's fields. A root's motion is its object's.
func (tx *Tx) ChangePrim(p *prim.Prim, aspects PrimAspects) {
	p.Touch()
	tx.announce(ObjectChange{p.Object, p, aspects})
}

// ChangeObject announces that the caller has changed an object's flags, or all of its prims. It is
// not for a change of owner: see PassObject.
func (tx *Tx) ChangeObject(o *prim.Object, aspects PrimAspects) {
	for _, p := range o.Prims {
		p.Touch()
	}
	tx.announce(ObjectChange{o, nil, aspects})
}

func (tx *Tx) announce(change ObjectChange) {
	o := change.Object
	if !tx.Holds(o) {
		return
	}
	if change.Aspects&(PrimMotion|PrimShape) != 0 && !o.Attachment.Worn {
		tx.scene.unfiled[o] = true
		tx.mindTemporary(o)
	}
	tx.scene.unsaved.note(o, change.Aspects)
	tx.events.ObjectChanged.raise(tx, change)
}

// MoveObject sets the pose of a whole object, which is kept in the region or near its wearer.
func (tx *Tx) MoveObject(o *prim.Object, position mgl32.Vec3, rotation mgl32.Quat) {
	o.Position, o.Rotation = tx.confineObject(o, position), rotation
	tx.ChangePrim(o.Root(), PrimMotion)
}

func (tx *Tx) confineObject(o *prim.Object, position mgl32.Vec3) mgl32.Vec3 {
	const maxWornOffset = 3.5 // metres
	if !o.Attachment.Worn {
		position[2] = max(position[2], MinObjectHeight)
		return tx.Confine(position)
	}
	if position.Len() > maxWornOffset {
		return position.Normalize().Mul(maxWornOffset)
	}
	return position
}

// Relink runs work, which links or unlinks the given objects and returns those that result. It
// may also change their owner.
func (tx *Tx) Relink(before []*prim.Object, work func() (after []*prim.Object)) {
	for _, o := range before {
		tx.RemoveObject(o, Relinked)
	}
	for _, o := range work() {
		tx.AddObject(o, Relinked)
	}
}

// PassObject gives an object that is not worn to a new owner.
func (tx *Tx) PassObject(o *prim.Object, owner uuid.UUID) {
	tx.Relink([]*prim.Object{o}, func() []*prim.Object {
		o.PassTo(owner)
		return []*prim.Object{o}
	})
}

func (tx *Tx) mindTemporary(o *prim.Object) {
	if _, known := tx.scene.temporary[o]; !o.Is(prim.Temporary) {
		delete(tx.scene.temporary, o)
	} else if !known {
		tx.scene.temporary[o] = tx.now.Add(temporaryLife)
	}
}

func (tx *Tx) expireObjects() {
	for o, end := range tx.scene.temporary {
		if !tx.now.Before(end) && len(tx.Sitters(o)) == 0 {
			tx.RemoveObject(o, Derezzed)
		}
	}
}
