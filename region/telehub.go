package region

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/region/prim"
)

// Telehub returns the estate's telehub, or nil if it has none or that has left the region.
func (tx *Tx) Telehub() *prim.Object {
	if p := tx.Prim(tx.Land().Estate.Telehub.Object); p != nil && !p.Object.Attachment.Worn {
		return p.Object
	}
	return nil
}

// Route returns where a teleport to a spot ends: at the telehub's nearest spawn point, or else by
// the parcel's landing rule.
func (tx *Tx) Route(who agent.Identity, to atlas.Spot) (atlas.Spot, error) {
	hub := tx.Telehub()
	if hub == nil || !tx.Land().Diverts(who, to.Position) {
		return tx.Land().Route(who, to)
	}
	place := func(offset mgl32.Vec3) mgl32.Vec3 { return tx.Confine(hub.Position.Add(hub.Rotation.Rotate(offset))) }
	var nearest mgl32.Vec3
	if spawns := tx.Land().Estate.Telehub.Spawns; len(spawns) > 0 {
		nearest = slices.MinFunc(spawns, func(a, b mgl32.Vec3) int {
			return cmp.Compare(place(a).Sub(to.Position).Len(), place(b).Sub(to.Position).Len())
		})
	}
	to.Position = place(nearest)
	return to, nil
}
