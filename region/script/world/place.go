package world

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// maxHop is how far llSetPos moves an object, in metres.
const maxHop = 10

// crossingPause is longer than an object takes over a border.
const crossingPause = 200 * time.Millisecond

func definePlace(l functions) {
	l.Vector("llGetPos", func(c call) mgl32.Vec3 { return c.position(c.prim) })
	l.Rotation("llGetRot", func(c call) mgl32.Quat { return c.ownRotation(c.prim) })
	l.Vector("llGetRootPosition", func(c call) mgl32.Vec3 { return c.rootPosition() })
	l.Rotation("llGetRootRotation", func(c call) mgl32.Quat { return c.ownRotation(c.object().Root()) })
	l.Vector("llGetLocalPos", func(c call) mgl32.Vec3 { return localPosition(c.prim) })
	l.Rotation("llGetLocalRot", func(c call) mgl32.Quat { return localRotation(c.prim) })
	l.Vector("llGetScale", func(c call) mgl32.Vec3 { return c.prim.Scale })
	l.Vector("llGetVel", func(c call) mgl32.Vec3 { return c.velocity(c.object()) })
	l.Vector("llGetOmega", func(c call) mgl32.Vec3 { return c.object().Root().Spin })
	l.Vector("llGetGeometricCenter", func(c call) (centre mgl32.Vec3) {
		for _, p := range c.object().Prims {
			centre = centre.Add(p.Offset)
		}
		return centre.Mul(1 / float32(len(c.object().Prims)))
	})
	l.Bool("llSetRegionPos", func(c call) bool {
		const near = 0.1 // metres
		to, o := c.Vector(0), c.object()
		return prim.Finite(to[:]...) && !o.Is(prim.Physical) && !o.Attachment.Worn && c.tx.Confine(to).Sub(to).Len() <= maxHop && to[2] <= region.Ceiling &&
			c.moveObject(o, c.aboveGround(to), o.Rotation) && c.aboveGround(to)[2]-to[2] <= near
	})
	l.List("llGetBoundingBox", func(c call) lsl.List {
		a, p := c.tx.Avatar(c.ID(0)), c.tx.Prim(c.ID(0))
		if p != nil {
			a = c.tx.Wearer(p.Object)
		}
		if a != nil {
			return lsl.List{lsl.Vector(a.Size().Mul(-0.5)), lsl.Vector(a.Size().Mul(0.5))}
		} else if p != nil {
			c.Burn(50 * len(p.Object.Prims))
			bounds := (&prim.Object{Prims: unplaced(p.Object)}).Bounds()
			return lsl.List{lsl.Vector(bounds.Min), lsl.Vector(bounds.Max)}
		}
		return nil
	})
	l.Float("llGetMinScaleFactor", func(c call) float32 { least, _ := c.object().ResizeLimits(); return least })
	l.Float("llGetMaxScaleFactor", func(c call) float32 { _, most := c.object().ResizeLimits(); return most })
	l.Bool("llScaleByFactor", func(c call) bool {
		least, most := c.object().ResizeLimits()
		possible := c.Float(0) >= least && c.Float(0) <= most && c.Afford(ruleFuel*len(c.object().Prims))
		if possible {
			c.object().Resize(c.Float(0))
			c.tx.ChangeObject(c.object(), region.PrimMotion|region.PrimShape)
		}
		return possible
	})
}

// unplaced returns copies of an object's prims, with the root at the origin and not turned.
func unplaced(o *prim.Object) []*prim.Prim {
	twin := &prim.Object{Rotation: mgl32.QuatIdent()}
	for _, p := range o.Prims {
		twin.Prims = append(twin.Prims, &prim.Prim{Object: twin, Offset: p.Offset, Rotation: p.Rotation, Scale: p.Scale})
	}
	return twin.Prims
}

func placeRules() map[int32]rule {
	setPosition := func(c call, p *prim.Prim, args lsl.List) { c.setPosition(p, args[0].Vector()) }
	return map[int32]rule{
		primPosition: {takes: "v", set: setPosition, get: func(c call, p *prim.Prim) lsl.List { return lsl.List{lsl.Vector(c.position(p))} }},
		primPosLocal: {takes: "v", set: setPosition, get: func(_ call, p *prim.Prim) lsl.List { return lsl.List{lsl.Vector(localPosition(p))} }},
		primRotation: {
			takes: "r",
			set: func(c call, p *prim.Prim, args lsl.List) {
				rotation := args[0].Rotation()
				if !p.IsRoot() { // a mistake of Second Life's, for which scripts correct
					rotation = p.Object.Rotation.Mul(rotation)
				}
				c.setRotation(p, rotation)
			},
			get: func(c call, p *prim.Prim) lsl.List { return lsl.List{lsl.Rotation(c.ownRotation(p))} },
		},
		primRotLocal: {
			takes: "r",
			set:   func(c call, p *prim.Prim, args lsl.List) { c.setRotation(p, args[0].Rotation()) },
			get:   func(_ call, p *prim.Prim) lsl.List { return lsl.List{lsl.Rotation(localRotation(p))} },
		},
		primSize: {
			takes: "v",
			set: func(c call, p *prim.Prim, args lsl.List) {
				assign(c, p, &p.Scale, prim.ClampScale(args[0].Vector()), region.PrimShape)
			},
			get: func(_ call, p *prim.Prim) lsl.List { return lsl.List{lsl.Vector(p.Scale)} },
		},
		primOmega: {
			takes: "vff",
			set: func(c call, p *prim.Prim, args lsl.List) {
				spin := args[0].Vector().Mul(args[1].Float())
				if args[2].Float() == 0 || !prim.Finite(spin.Len()) {
					spin = mgl32.Vec3{}
				}
				assign(c, p, &p.Spin, spin, region.PrimMotion|region.PrimLook)
			},
			get: func(_ call, p *prim.Prim) lsl.List {
				if speed := p.Spin.Len(); speed > 0 {
					return lsl.List{lsl.Vector(p.Spin.Mul(1 / speed)), lsl.Float(speed), lsl.Float(1)}
				}
				return lsl.List{lsl.Vector(p.Spin), lsl.Float(0), lsl.Float(0)}
			},
		},
	}
}

// pose is where a prim is in the region, as scripts see it: a worn root is where its wearer is.
func (s *Scripts) pose(p *prim.Prim) (mgl32.Vec3, mgl32.Quat) {
	if wearer := s.tx.Wearer(p.Object); wearer != nil {
		return wearer.Position().Add(wearer.Rotation().Rotate(p.Offset)), wearer.Rotation().Mul(p.Rotation)
	}
	return p.Pose()
}

func (s *Scripts) position(p *prim.Prim) mgl32.Vec3 { position, _ := s.pose(p); return position }
func (s *Scripts) rotation(p *prim.Prim) mgl32.Quat { _, rotation := s.pose(p); return rotation }
func localPosition(p *prim.Prim) mgl32.Vec3         { position, _ := p.LocalPose(); return position }
func localRotation(p *prim.Prim) mgl32.Quat         { _, rotation := p.LocalPose(); return rotation }
func (in *instance) rootPosition() mgl32.Vec3       { return in.position(in.object().Root()) }

// ownRotation is a prim's rotation as its own object's scripts read it: in mouselook, what is worn turns with the camera.
func (s *Scripts) ownRotation(p *prim.Prim) mgl32.Quat {
	if wearer := s.tx.Wearer(p.Object); wearer != nil && wearer.Input().Controls.Has(region.ControlMouselook) {
		_, camera := s.viewers.Camera(s.tx, wearer.ID)
		return camera.Mul(p.Rotation)
	}
	return s.rotation(p)
}

func (s *Scripts) velocity(o *prim.Object) mgl32.Vec3 {
	if wearer := s.tx.Wearer(o); wearer != nil {
		return wearer.Velocity()
	}
	return o.Velocity
}

func (c call) setPosition(p *prim.Prim, to mgl32.Vec3) {
	o := p.Object
	if !p.IsRoot() {
		assign(c, p, &p.Offset, prim.ClampOffset(to), region.PrimMotion)
		return
	}
	if step := to.Sub(o.Position); step.Len() > maxHop {
		to = o.Position.Add(step.Mul(maxHop / step.Len()))
	}
	if !o.Attachment.Worn {
		to = c.aboveGround(to)
	}
	c.moveObject(o, to, o.Rotation)
}

// setRotation leaves a physical object to the physics, though not its children.
func (c call) setRotation(p *prim.Prim, to mgl32.Quat) {
	if o := p.Object; !p.IsRoot() {
		assign(c, p, &p.Rotation, prim.Unit(to), region.PrimMotion)
	} else if !o.Is(prim.Physical) {
		c.moveObject(o, o.Position, prim.Unit(to))
	}
}

func (s *Scripts) aboveGround(at mgl32.Vec3) mgl32.Vec3 {
	at[2] = max(at[2], s.tx.Terrain().Height(at[0], at[1]))
	return at
}

// moveObject reports whether the land lets the object go there.
func (c call) moveObject(o *prim.Object, to mgl32.Vec3, rotation mgl32.Quat) bool {
	if !prim.Finite(to[:]...) {
		return false
	}
	moved, crossing := c.tx.Hop(o, to, rotation)
	if crossing { // the script goes on from the other side
		c.script.Sleep(crossingPause)
	}
	return moved
}
