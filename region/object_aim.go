package region

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/prim"
)

// An Aim is where a builder points.
type Aim struct {
	From, To mgl32.Vec3
	// Target is the prim that the pointer is over, if any.
	Target uuid.UUID
	// Exact means that To is the very spot, and not only the direction.
	Exact bool
	// Centred means the middle of the target's side, wherever on it the pointer is.
	Centred bool
}

// SetDown moves objects that are not yet in the region, as one, to rest against what is aimed at.
func (tx *Tx) SetDown(aim Aim, objects ...*prim.Object) {
	point, normal := tx.aimedAt(aim)
	if target := tx.Prim(aim.Target); aim.Centred && target != nil && !target.Object.Attachment.Worn {
		middle := target.Bounds().Centre()
		point = middle.Add(normal.Mul(point.Sub(middle).Dot(normal)))
	}
	bounds := prim.BoundsOf(objects)
	clearance := prim.Reach(objects, bounds.Centre(), normal.Mul(-1))
	if objects[0].Root().Shape.IsPlant() { // viewers draw one upwards from its position
		clearance = 0
	}
	point = point.Add(normal.Mul(clearance))
	for _, o := range objects {
		o.Position = point.Add(o.Position.Sub(bounds.Centre()))
	}
}

func (tx *Tx) aimedAt(aim Aim) (point, normal mgl32.Vec3) {
	up := mgl32.Vec3{0, 0, 1}
	if aim.Exact {
		return aim.To, up
	}
	for _, hit := range tx.CastRay(aim.From, aim.To) {
		if aim.Target == uuid.Nil || hit.Prim != nil && hit.Prim.ID == aim.Target {
			return hit.Point, hit.Normal
		}
	}
	target := tx.Prim(aim.Target)
	if target == nil || target.Object.Attachment.Worn {
		return aim.To, up
	}
	// What viewers draw of a prim may lie outside what it collides with.
	bounds := target.Bounds()
	return bounds.Centre().Add(up.Mul(bounds.Size()[2] / 2)), up
}
