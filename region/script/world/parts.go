package world

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// The bits of a changed event.
const (
	changedInventory   = 0x1
	changedColor       = 0x2
	changedShape       = 0x4
	changedScale       = 0x8
	changedTexture     = 0x10
	changedLink        = 0x20
	changedDrop        = 0x40
	changedOwner       = 0x80
	changedRegion      = 0x100
	changedTeleport    = 0x200
	changedRegionStart = 0x400
	changedMedia       = 0x800
	changedMaterial    = 0x1000
	changedGait        = 0x4000
)

// A part is a prim that holds scripts, and what they last knew of it.
type part struct {
	instances []*instance // replaced, never written to, so a script may end while others are told
	owner     uuid.UUID
	scale     mgl32.Vec3
	shape     prim.Shape
	texture   prim.TextureEntry
	extra     prim.ExtraParams
	overrides prim.Overrides
	restedAt  mgl32.Vec3 // where its last move ended
}

func changed(bits int32) script.Event { return script.NewEvent(lsl.Changed, lsl.Integer(bits)) }

// in returns the scripts of a prim.
func (s *Scripts) in(p *prim.Prim) []*instance {
	if part := s.parts[p]; part != nil {
		return part.instances
	}
	return nil
}

// tell posts an event to every script in the prims, and returns what that cost.
func (s *Scripts) tell(event script.Event, prims ...*prim.Prim) (fuel int) {
	for _, p := range prims {
		for _, in := range s.in(p) {
			in.post(event)
			fuel += 20
		}
	}
	return fuel + 10*len(prims)
}

// handles reports whether a running script in the prim has a handler for one of the events.
func (s *Scripts) handles(p *prim.Prim, events ...lsl.Event) bool {
	return slices.ContainsFunc(s.in(p), func(in *instance) bool {
		return in.script != nil && slices.ContainsFunc(events, in.script.Handles)
	})
}

func (s *Scripts) followObjects() {
	events := s.tx.Events()
	on(s, &events.ObjectAdded, s.objectAdded)
	on(s, &events.ObjectRemoved, s.objectRemoved)
	on(s, &events.ObjectChanged, s.objectChanged)
	on(s, &events.ObjectSaving, func(o *prim.Object) { s.writeStates(o, (*instance).storeState) })
	on(s, &events.ObjectCopying, func(o *prim.Object) { s.writeStates(o, func(in *instance) { in.writeState() }) })
	on(s, &events.Detaching, s.farewell)
	on(s, &events.Resting, func(struct{}) {
		for len(s.unsaved) > 0 {
			s.offerOldest()
		}
	})
	on(s, &events.Stopped, func(struct{}) {
		for o := range s.linkData {
			s.dropLinkData(o)
		}
		for _, part := range s.parts {
			s.services.Metrics.scripts.Sub(float64(len(part.instances)))
			for _, in := range part.instances {
				if in.script != nil {
					in.script.Retire()
				}
			}
		}
	})
	_, s.slept = s.services.woken.Swap(s.tx.Info().ID, true)
	for o := range s.tx.Objects() {
		s.objectAdded(region.ObjectEvent{Object: o, Cause: region.Loaded})
		if !s.slept {
			s.tell(changed(changedRegionStart), o.Prims...)
		}
	}
}

func (s *Scripts) objectAdded(e region.ObjectEvent) {
	o, cause := e.Object, e.Cause
	bits := int32(changedRegion)
	if cause == region.Travelled && o.Attachment.Worn {
		switch s.viewers.CameBy(s.tx, o.Owner()) {
		case travel.ByLogin:
			cause = region.Rezzed
		case travel.ByTeleport:
			bits |= changedTeleport
		}
	}
	for _, p := range o.Prims {
		s.matchContents(p, cause)
	}
	switch cause {
	case region.Rezzed:
		s.tell(script.NewEvent(lsl.OnRez, lsl.Integer(s.starting.Number)), o.Prims...)
	case region.Travelled:
		s.tell(changed(bits), o.Prims...)
	case region.Relinked:
		for _, p := range o.Prims {
			s.relinked(p)
		}
	}
	if cause == region.Reworn || cause == region.Rezzed && o.Attachment.Worn {
		s.tell(script.NewEvent(lsl.Attach, lsl.ID(wearerOf(o))), o.Prims...)
	}
}

func (s *Scripts) relinked(p *prim.Prim) {
	part, owner := s.parts[p], p.Object.Owner()
	if part == nil || part.owner == owner {
		s.tell(changed(changedLink), p)
		return
	}
	for _, in := range part.instances {
		in.changeOwner(part.owner)
	}
	part.owner = owner
}

func (s *Scripts) objectRemoved(e region.ObjectEvent) {
	s.writeLinkData(e.Object)
	s.dropLinkData(e.Object)
	if e.Cause == region.Relinked {
		return
	}
	delete(s.lineages, e.Object)
	if a := s.tx.Wearer(e.Object); a != nil && e.Cause != region.Travelled {
		s.stopAnimationsFrom(a, e.Object)
	}
	for _, p := range e.Object.Prims {
		for _, in := range s.in(p) {
			in.Filming = in.Filming && e.Cause != region.Travelled // the viewer keeps the camera over a border
			in.end()
		}
		delete(s.parts, p)
	}
}

func (s *Scripts) objectChanged(change region.ObjectChange) {
	if change.Aspects&(region.PrimContents|region.PrimShape|region.PrimLook) == 0 {
		return
	}
	prims := change.Object.Prims
	if change.Prim != nil {
		prims = []*prim.Prim{change.Prim}
	}
	for _, p := range prims {
		var bits int32
		if part := s.parts[p]; part != nil {
			bits = part.notice(p)
		}
		if change.Aspects&region.PrimDropped != 0 && p.Object.Root().Details().AllowDrop {
			bits |= changedDrop
		} else if change.Aspects&region.PrimContents != 0 {
			bits |= changedInventory
		}
		if change.Aspects&region.PrimMedia != 0 {
			bits |= changedMedia
		}
		if bits != 0 {
			s.tell(changed(bits), p)
		}
		if change.Aspects&region.PrimContents != 0 {
			s.matchContents(p, region.Rezzed)
		}
	}
}

// notice returns what is different about the prim since it was last called.
func (part *part) notice(p *prim.Prim) (bits int32) {
	if part.scale != p.Scale {
		bits |= changedScale
	}
	if part.shape != p.Shape {
		bits |= changedShape
	}
	if part.texture != p.Texture && slices.ContainsFunc(part.instances, (*instance).mindsChanges) {
		before, after := facesOf(part.texture), facesOf(p.Texture)
		for i := range after {
			if before[i].Color != after[i].Color {
				bits |= changedColor
			}
			if before[i].Color = after[i].Color; before[i] != after[i] {
				bits |= changedTexture
			}
		}
	}
	if part.overrides != p.Details().Overrides || part.extra != p.Extra && part.extra.RenderMaterials() != p.Extra.RenderMaterials() {
		bits |= changedMaterial
	}
	part.scale, part.shape, part.texture, part.extra, part.overrides = p.Scale, p.Shape, p.Texture, p.Extra, p.Details().Overrides
	return bits
}

// facesOf gives what viewers show, even of a malformed entry.
func facesOf(entry prim.TextureEntry) *prim.Faces {
	faces, _ := entry.Faces()
	return faces
}

// matchContents starts and ends scripts until they are those that the prim holds.
func (s *Scripts) matchContents(p *prim.Prim, cause region.Cause) {
	if s.parts[p] == nil {
		if !p.HasScripts() {
			return
		}
		s.parts[p] = &part{owner: p.Object.Owner(), scale: p.Scale, shape: p.Shape, texture: p.Texture, extra: p.Extra, overrides: p.Details().Overrides}
	}
	before := map[uuid.UUID]*instance{}
	for _, in := range s.in(p) {
		before[in.itemID] = in
	}
	var now []*instance
	for i := range p.Contents {
		item := &p.Contents[i]
		if in := before[item.ID]; in != nil && in.source == item.AssetID {
			delete(before, item.ID)
			now = append(now, in)
		} else if item.IsScript() {
			now = append(now, s.begin(p, item, cause))
		}
	}
	if s.parts[p].instances = now; now == nil {
		delete(s.parts, p)
	}
	for _, in := range before {
		in.end()
	}
	if len(before) > 0 {
		s.showHandlers(p)
	}
}

// showHandlers lets viewers know whether the prim can be touched or paid.
func (s *Scripts) showHandlers(p *prim.Prim) {
	s.watchCollisions(p)
	var handles prim.Handles
	if s.handles(p, lsl.TouchStart, lsl.Touch, lsl.TouchEnd) {
		handles |= prim.HandlesTouch
	}
	if s.handles(p, lsl.Money) {
		handles |= prim.HandlesMoney
	}
	if p.Handles != handles {
		p.Handles = handles
		s.tx.ChangePrim(p, region.PrimLook)
	}
}
