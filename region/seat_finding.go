package region

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region/prim"
)

// All in metres.
const (
	// An avatar's centre is this far over a sit target, and then sinks along its own height.
	// Furniture is made to these, which are OpenSimulator's.
	targetRise, targetSink = 0.4, 0.05
	// The same for the front edge of a surface.
	edgeRise, edgeLead = 0.65, 0.17
	// sittingReach is the farthest that an avatar goes to a seat with no sit target.
	sittingReach = 10
	// A sitter slides to an edge that is this near, so that its legs hang over.
	edgeSearch, edgeStep = 1, 0.05
	// flattest is the least z of the normal of a surface that can be sat on.
	flattest = 0.7
)

var skyward = mgl32.Vec3{0, 0, 1}

// ChooseSeat is Sit for someone's own wish. On an object that has seats which only scripts may
// fill, it takes one of the other sit targets or none.
func (tx *Tx) ChooseSeat(a *Avatar, p *prim.Prim, offset mgl32.Vec3) error {
	reserved := func(p *prim.Prim) bool { return p.Details().SitFlags&prim.SitScriptedOnly != 0 }
	if !slices.ContainsFunc(p.Object.Prims, reserved) {
		return tx.Sit(a, p, offset)
	}
	for _, seat := range append([]*prim.Prim{p}, p.Object.Prims...) {
		if !reserved(seat) && seat.Details().HasSitTarget() && tx.OnSitTarget(seat) == nil {
			return tx.Sit(a, seat, offset)
		}
	}
	return ErrNoSeat
}

func (tx *Tx) findSeat(a *Avatar, p *prim.Prim, offset mgl32.Vec3) (Seat, error) {
	free := func(p *prim.Prim) bool { return p.Details().HasSitTarget() && tx.OnSitTarget(p) == nil }
	if free(p) {
		return seatOnTarget(p), nil
	}
	if other := slices.IndexFunc(p.Object.Prims, free); other >= 0 {
		return seatOnTarget(p.Object.Prims[other]), nil
	}
	centre, _ := p.Pose()
	if offset.Len() > p.Scale.Len() {
		offset = mgl32.Vec3{}
	}
	if p.Bounds().Distance(a.Position()) > sittingReach {
		return Seat{}, ErrSeatTooFar
	}
	return tx.seatOnSurface(a, p, centre.Add(offset))
}

func seatOnTarget(p *prim.Prim) Seat {
	d := p.Details()
	rotation := prim.Unit(d.SitRotation)
	position := d.SitPosition.Add(skyward.Mul(targetRise)).Sub(rotation.Rotate(skyward).Mul(targetSink))
	return Seat{Prim: p, Position: p.Offset.Add(p.Rotation.Rotate(position)), Rotation: p.Rotation.Mul(rotation), OnTarget: true}
}

// seatOnSurface looks for a level spot at the point clicked, and then further in and on top.
func (tx *Tx) seatOnSurface(a *Avatar, p *prim.Prim, clicked mgl32.Vec3) (Seat, error) {
	bounds := p.Bounds()
	inwards := bounds.Centre().Sub(clicked)
	if inwards[2] = 0; inwards.Len() > 2*edgeStep {
		inwards = inwards.Normalize().Mul(2 * edgeStep)
	}
	near, top := clicked.Add(inwards), bounds.Centre()
	top[2] = bounds.Max[2]
	for _, around := range []mgl32.Vec3{clicked, near, {near[0], near[1], top[2]}, top} {
		spot, found := tx.surfaceAt(p.Object, around, 0.6)
		if !found {
			continue
		}
		facing := sideTowards(p, a.Position().Sub(spot))
		spot = tx.slideToEdge(p.Object, spot, facing).Add(skyward.Mul(edgeRise))
		if slices.ContainsFunc(tx.Sitters(p.Object), func(other *Avatar) bool { return other != a && other.Position().Sub(spot).Len() < 0.4 }) {
			break
		}
		seat := Seat{Prim: p}
		seat.setPose(spot, heading(facing))
		return seat, nil
	}
	return Seat{}, ErrNoSeat
}

// surfaceAt finds the highest level surface of an object within reach above or below a point.
func (tx *Tx) surfaceAt(o *prim.Object, around mgl32.Vec3, reach float32) (mgl32.Vec3, bool) {
	for _, hit := range tx.CastRay(around.Add(skyward.Mul(reach)), around.Sub(skyward.Mul(reach))) {
		if hit.Prim != nil && hit.Prim.Object == o && hit.Normal[2] >= flattest {
			return hit.Point, true
		}
	}
	return around, false
}

func (tx *Tx) slideToEdge(o *prim.Object, from, facing mgl32.Vec3) mgl32.Vec3 {
	spot := from
	for range int(edgeSearch / edgeStep) {
		next, found := tx.surfaceAt(o, spot.Add(facing.Mul(edgeStep)), 2*edgeStep)
		if !found {
			return spot.Add(facing.Mul(edgeLead))
		}
		spot = next
	}
	return from
}

// sideTowards returns the level direction of whichever side of a prim looks most along a direction.
func sideTowards(p *prim.Prim, direction mgl32.Vec3) mgl32.Vec3 {
	_, rotation := p.Pose()
	best, most := mgl32.Vec3{1, 0, 0}, float32(-1)
	for _, axis := range []mgl32.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}} {
		side := rotation.Rotate(axis)
		if side[2] = 0; side.Len() > 0.5 && side.Dot(direction) > most {
			best, most = side.Normalize(), side.Dot(direction)
		}
	}
	return best
}
