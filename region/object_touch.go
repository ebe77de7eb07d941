package region

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region/prim"
)

// A TouchPhase is how far a touch has come.
type TouchPhase uint8

// The phases. A viewer may repeat any of them, or leave any out.
const (
	TouchBegins TouchPhase = iota
	TouchGoesOn
	TouchEnds
)

// A Touch is an avatar's pointer on a prim. All but the first two fields are the viewer's claims.
type Touch struct {
	Avatar *Avatar
	Prim   *prim.Prim
	Phase  TouchPhase
	// Hand is, while the touch goes on, the point in the region that the prim is being drawn to.
	Hand mgl32.Vec3
	Surface
}

// A Surface is the spot on a prim that a pointer is over.
type Surface struct {
	Face                       int32      // -1 if the pointer is off the prim
	UV, ST                     mgl32.Vec3 // on the texture, and on the face
	Position, Normal, Binormal mgl32.Vec3
}

// Touch tells a prim's scripts of a touch, and drags its object along if that is allowed.
func (tx *Tx) Touch(t Touch) {
	// The script may go on to a state that handles no touch, and the click is still no drag.
	wanted := (t.Prim.Handles|t.Prim.Object.Root().Handles)&prim.HandlesTouch != 0
	t.Avatar.touching = t.Phase != TouchEnds && (wanted || t.Phase == TouchGoesOn && t.Avatar.touching)
	switch t.Phase {
	case TouchGoesOn:
		tx.Drag(t.Avatar, t.Prim, t.Hand)
	case TouchEnds:
		tx.Release(t.Avatar)
	}
	tx.events.Touched.raise(tx, t)
}
