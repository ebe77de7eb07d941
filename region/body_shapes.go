package region

import (
	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/prim"
)

func solidityOf(o *prim.Object) physics.Solidity {
	_, flexible := o.Root().Extra.Flexible()
	switch {
	case o.Is(prim.VolumeDetect):
		return physics.Sensor
	case o.Is(prim.Phantom) || flexible:
		return physics.Phantom
	}
	return physics.Solid
}

// partsOf returns the prims that collide, until the next call, and whether one waits for its mesh.
func (tx *Tx) partsOf(o *prim.Object) (parts []physics.Part, waiting bool) {
	parts = tx.bodies.parts[:0]
	for _, p := range o.Prims {
		_, flexible := p.Extra.Flexible()
		if p.Shape.IsPlant() || !p.IsRoot() && (flexible || p.PhysicsShape == prim.CollideNever) {
			continue
		}
		part := partOf(p)
		// Most sculpts are phantom plants, whose shapes would take memory and stop nothing.
		if sculpt, sculpted := p.Extra.Sculpt(); sculpted && (sculpt.IsMesh() || solidityOf(o) != physics.Phantom) {
			var ready bool
			if part.Mesh, ready = tx.meshShape(o, meshKeyOf(p)); !ready {
				// Scripts animate a sculpt by changing its texture, which must not open it or halt it.
				var wasBall bool
				if body := tx.slotOf(o).body; body != nil {
					part.Mesh, wasBall = body.MeshOf(part.ID)
				}
				if part.Mesh == nil && (sculpt.IsMesh() || !wasBall && !o.Is(prim.Physical)) {
					waiting = true
					continue
				}
			}
		}
		parts = append(parts, part)
	}
	tx.bodies.parts = parts
	return parts, waiting
}

// partOf gives a mesh the shape of its box, and a sculpt that of a ball stretched to its size, for want of their own.
func partOf(p *prim.Prim) physics.Part {
	d := p.Details()
	part := physics.Part{
		ID: p.LocalID, Convex: p.PhysicsShape == prim.CollideAsHull, Offset: p.Offset, Scale: p.Scale, Rotation: p.Rotation,
		Material: physics.Material{Density: d.Density, Friction: d.Friction, Restitution: d.Restitution},
	}
	if sculpt, sculpted := p.Extra.Sculpt(); !sculpted {
		part.Sweep = sweepOf(p.Shape)
	} else if !sculpt.IsMesh() {
		part.Sweep = physics.Ellipsoid
	}
	return part
}

var (
	outlines = [16]physics.Outline{physics.Circle, physics.Square, physics.Triangle, physics.Triangle, physics.Triangle, physics.HalfCircle}
	holes    = [16]physics.Outline{1: physics.Circle, 2: physics.Square, 3: physics.Triangle}
)

func sweepOf(s prim.Shape) physics.Sweep {
	const turnsPerStep = 0.015
	hundredths := func(a, b int8) [2]float32 { return [2]float32{float32(a) / 100, float32(b) / 100} }
	cuts := func(begin, end uint16) [2]float32 {
		return [2]float32{float32(begin) / prim.CutUnits, float32(end) / prim.CutUnits}
	}
	sweep := physics.Sweep{
		Outline: outlines[s.ProfileCurve&0xf], Hole: holes[s.ProfileCurve>>4], Revolved: s.PathCurve&0xe0 == prim.PathCircle,
		OutlineCut: cuts(s.ProfileBegin, s.ProfileEnd), PathCut: cuts(s.PathBegin, s.PathEnd),
		Hollow: float32(s.ProfileHollow) / prim.CutUnits,
		Shrink: [2]float32{(float32(s.PathScaleX) - 100) / 100, (float32(s.PathScaleY) - 100) / 100},
		Shear:  hundredths(s.PathShearX, s.PathShearY), Twist: hundredths(s.PathTwistBegin, s.PathTwist),
		Taper:        hundredths(s.PathTaperX, s.PathTaperY),
		RadiusOffset: float32(s.PathRadiusOffset) / 100, Skew: float32(s.PathSkew) / 100,
		ExtraTurns: float32(s.PathRevolutions) * turnsPerStep,
	}
	if s.ProfileCurve>>4 == 0 {
		sweep.Hole = sweep.Outline
	}
	return sweep
}
