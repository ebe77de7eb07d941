package world

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// maxSitOffset is how far a sit target may be from its prim along each axis, in metres.
const maxSitOffset = 300

func defineSitting(l functions) {
	defineLinked(l, "llSitTarget", []string{"llLinkSitTarget"}, func(c call, p *prim.Prim, args lsl.List) {
		c.setSitTarget(p, args[0].Vector() != mgl32.Vec3{}, args[0].Vector(), args[1].Rotation())
	})
	onTarget := func(c call, p *prim.Prim) uuid.UUID {
		if p != nil && c.tx.OnSitTarget(p) != nil {
			return c.tx.OnSitTarget(p).ID
		}
		return uuid.Nil
	}
	l.ID("llAvatarOnSitTarget", func(c call) uuid.UUID { return onTarget(c, c.prim) })
	l.ID("llAvatarOnLinkSitTarget", func(c call) uuid.UUID { return onTarget(c, c.link(c.Int(0))) })
	l.Vector("osGetSitTargetPos", func(c call) mgl32.Vec3 { return c.prim.Details().SitPosition })
	l.Rotation("osGetSitTargetRot", func(c call) mgl32.Quat { return c.prim.Details().SitRotation })
	l.Int("osGetSittingAvatarsCount", func(c call) int32 { return int32(len(c.tx.Sitters(c.objectOrOwn()))) })
	l.Void("llSetLinkSitFlags", func(c call) { c.applyRule(c.Int(0), primSitFlags, rules[primSitFlags], c.Values(1)) })
	l.Int("llGetLinkSitFlags", func(c call) int32 { return c.getParams(c.Int(0), lsl.List{lsl.Integer(primSitFlags)}).At(0).Int() })
	l.Void("llUnSit", func(c call) {
		a := c.tx.Avatar(c.ID(0))
		if a != nil && a.Seat() != nil && (a.Seat().Prim.Object == c.object() || c.tx.Manages(c.owner(), a.Position())) {
			c.tx.Stand(a)
		}
	})
	l.Void("osForceOtherSit", func(c call) {
		seat := c.prim
		if c.Count() > 1 {
			seat = c.tx.Prim(c.ID(1))
		}
		if a := c.tx.Avatar(c.ID(0)); a != nil && seat != nil {
			c.report(c.tx.Sit(a, seat, mgl32.Vec3{}))
		}
	})
	l.Void("llForceMouselook", func(c call) {
		c.editDetails(c.prim, region.PrimState, func(d *prim.Details) { d.ForceMouselook = c.Bool(0) })
	})
	l.Void("llSetCameraEyeOffset", func(c call) {
		c.editDetails(c.prim, region.PrimState, func(d *prim.Details) { d.CameraEye = nearOffset(c.Vector(0)) })
	})
	l.Void("llSetCameraAtOffset", func(c call) {
		c.editDetails(c.prim, region.PrimState, func(d *prim.Details) { d.CameraAt = nearOffset(c.Vector(0)) })
	})
	l.Void("llSetLinkCamera", func(c call) {
		c.editLinks(c.Int(0), region.PrimState, func(d *prim.Details) { d.CameraEye, d.CameraAt = nearOffset(c.Vector(1)), nearOffset(c.Vector(2)) })
	})
}

const primSitFlags = 50

// seatRules keep every flag. Only prim.SitScriptedOnly has an effect: the rest concern experiences,
// damage and sitters' collisions, of which there are none.
func seatRules() map[int32]rule {
	const primAllowUnsit, primScriptedOnly, hasTarget, allowUnsit, all = 39, 40, 0x1, 0x2, 0x36
	flagsOf := func(p *prim.Prim) int32 {
		return int32(p.Details().SitFlags^allowUnsit)&all | lsl.Truth(p.Details().HasSitTarget())*hasTarget
	}
	set := func(c call, p *prim.Prim, flags int32) {
		c.editDetails(p, region.PrimState, func(d *prim.Details) { d.SitFlags = uint8(flags&all) ^ allowUnsit })
	}
	one := func(bit int32) rule {
		return rule{
			takes: "i",
			set: func(c call, p *prim.Prim, args lsl.List) {
				set(c, p, flagsOf(p)&^bit|bit*lsl.Truth(args[0].Int() != 0))
			},
			get: func(_ call, p *prim.Prim) lsl.List { return lsl.List{lsl.Bool(flagsOf(p)&bit != 0)} },
		}
	}
	return map[int32]rule{
		primAllowUnsit: one(allowUnsit), primScriptedOnly: one(prim.SitScriptedOnly),
		primSitFlags: {
			takes: "i",
			set:   func(c call, p *prim.Prim, args lsl.List) { set(c, p, args[0].Int()) },
			get:   func(_ call, p *prim.Prim) lsl.List { return lsl.List{lsl.Integer(flagsOf(p))} },
		},
	}
}

func nearOffset(offset mgl32.Vec3) (near mgl32.Vec3) {
	for i, v := range offset {
		if prim.Finite(v) {
			near[i] = mgl32.Clamp(v, -maxSitOffset, maxSitOffset)
		}
	}
	return near
}

func (c call) setSitTarget(p *prim.Prim, on bool, offset mgl32.Vec3, rotation mgl32.Quat) {
	const hair = 1e-5 // tells a target at the prim's very centre from none
	if offset = nearOffset(offset); !on {
		offset, rotation = mgl32.Vec3{}, mgl32.QuatIdent()
	} else if offset == (mgl32.Vec3{}) {
		offset[2] = hair
	}
	c.editDetails(p, region.PrimState, func(d *prim.Details) { d.SitPosition, d.SitRotation = offset, prim.Unit(rotation) })
}

// placeSitter applies those of a prim's rules that mean something for an avatar.
func (c call) placeSitter(a *region.Avatar, code int32, args lsl.List) {
	switch seat := a.Seat(); code {
	case primPosition, primPosLocal:
		c.tx.ShiftSitter(a, args[0].Vector(), seat.Rotation)
	case primRotLocal:
		c.tx.ShiftSitter(a, seat.Position, args[0].Rotation())
	case primRotation:
		c.tx.ShiftSitter(a, seat.Position, c.object().Rotation.Mul(args[0].Rotation()))
	}
}

// describeSitter answers for a plain box where a rule means nothing for an avatar, so that a list keeps its places.
func (c call) describeSitter(a *region.Avatar, q query) lsl.List {
	const flesh = 4
	switch q.code {
	case primPosition:
		return lsl.List{lsl.Vector(a.Position())}
	case primRotation:
		return lsl.List{lsl.Rotation(a.Rotation())}
	case primPosLocal:
		return lsl.List{lsl.Vector(a.Seat().Position)}
	case primRotLocal:
		return lsl.List{lsl.Rotation(a.Seat().Rotation)}
	case primSize:
		return lsl.List{lsl.Vector(a.Size())}
	case primName:
		return lsl.List{lsl.String(a.Name())}
	case primDesc:
		return lsl.List{lsl.String("")}
	case primMaterial:
		return lsl.List{lsl.Integer(flesh)}
	}
	c.Burn(facesFuel)
	return c.describe(prim.NewObject(a.ID, prim.Box, a.Position()).Root(), q)
}

func (s *Scripts) followAvatars() {
	events := s.tx.Events()
	on(s, &events.Sat, func(e region.Seating) {
		if e.Travelled {
			s.eachGrantedBy(e.Avatar, e.Object, (*instance).resume)
		} else {
			s.tell(changed(changedLink), e.Object.Prims...)
		}
	})
	on(s, &events.Stood, func(e region.Seating) {
		if !e.Travelled {
			s.eachGrantedBy(e.Avatar, e.Object, func(in *instance) {
				in.Playing = nil
				in.revoke(mayTakeControls | mayControlCamera)
			})
			s.tell(changed(changedLink), e.Object.Prims...)
		}
	})
	on(s, &events.Publish, s.noteGaits)
	on(s, &events.RiderLost, func(o *prim.Object) { s.tell(changed(changedLink), o.Prims...) })
	on(s, &events.Left, func(a *region.Avatar) {
		if d := s.drivers[a]; d != nil {
			for _, in := range d.takers {
				s.show(a.ID, Keys{Controls: in.Keys.Controls, Passed: in.Keys.Passed})
			}
		}
		delete(s.drivers, a)
		delete(s.presses, a)
		delete(s.gaits, a)
		delete(s.npcs, a.ID)
	})
}
