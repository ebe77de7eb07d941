package world

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

const (
	// maxColliders is the most that one event names.
	maxColliders = 16
	// maxFilterName is longer than any avatar's or object's name, in bytes.
	maxFilterName = 256
)

var collisionEvents = []lsl.Event{
	lsl.CollisionStart, lsl.Collision, lsl.CollisionEnd, lsl.LandCollisionStart, lsl.LandCollision, lsl.LandCollisionEnd,
}

// A collisionFilter matches by a name and an id, either of which may be blank. The zero one passes all.
type collisionFilter struct {
	Name    string    `json:"name,omitempty"`
	ID      uuid.UUID `json:"id,omitzero"`
	Rejects bool      `json:"rejects,omitempty"`
}

func (f collisionFilter) stops(d script.Detected) bool {
	return ((f.Name == "" || strings.EqualFold(f.Name, d.Name)) && (f.ID == uuid.Nil || f.ID == d.ID)) == f.Rejects
}

func defineCollisions(l functions) {
	l.Void("llCollisionFilter", func(c call) {
		c.Motion.Filter = collisionFilter{prim.Cut(c.Text(0), maxFilterName), c.ID(1), !c.Bool(2)}
	})
	for _, name := range []string{"llCollisionSound", "osCollisionSound"} {
		l.Void(name, func(c call) { c.setCollisionSound(c.prim, c.Values(0)) })
	}
	l.Void("llPassCollisions", func(c call) {
		c.editDetails(c.prim, region.PrimState, func(d *prim.Details) { d.PassCollisions = c.Int(0) == 1 })
	})
}

func (c call) setCollisionSound(p *prim.Prim, args lsl.List) {
	sound := c.assetNamed(args[0].String(), asset.Sound)
	c.editDetails(p, region.PrimState, func(d *prim.Details) { d.CollisionSound, d.CollisionSoundVolume = sound, gain(args[1]) })
	c.watchCollisions(p)
}

func (s *Scripts) followCollisions() {
	on(s, &s.tx.Events().Collided, s.collided)
	on(s, &s.tx.Events().ObjectAdded, func(e region.ObjectEvent) {
		if e.Cause == region.Relinked {
			for _, p := range e.Object.Prims {
				s.watchCollisions(p)
			}
		}
	})
}

// watchCollisions follows a change in what a prim handles. A watch ends when it finds no handler.
func (s *Scripts) watchCollisions(p *prim.Prim) {
	if (s.handles(p, collisionEvents...) || s.clangs(p)) && s.tx.Holds(p.Object) {
		s.tx.WatchCollisions(p.Object, true)
	}
}

// clangs reports whether a prim has a script, and a sound for its collisions.
func (s *Scripts) clangs(p *prim.Prim) bool {
	return p.Details().CollisionSound != uuid.Nil && len(s.in(p)) > 0
}

func (s *Scripts) collided(c region.Collisions) {
	heard := false
	for _, p := range c.Object.Prims {
		if d := p.Details(); s.clangs(p) {
			if heard = true; slices.ContainsFunc(c.Began, func(contact region.Contact) bool { return s.hears(p, contact) }) {
				s.in(p)[0].emit(p, Sound{How: Triggered, ID: d.CollisionSound, Gain: d.CollisionSoundVolume}, nil)
			}
		}
		if s.handles(p, collisionEvents...) {
			heard = true
			s.tellContacts(p, c.Began, lsl.CollisionStart, lsl.LandCollisionStart)
			s.tellContacts(p, c.Lasting, lsl.Collision, lsl.LandCollision)
			s.tellContacts(p, c.Ended, lsl.CollisionEnd, lsl.LandCollisionEnd)
		}
	}
	s.tx.WatchCollisions(c.Object, heard)
}

// hears reports whether a prim's scripts are told of a contact: its own, or one passed to the root.
func (s *Scripts) hears(p *prim.Prim, contact region.Contact) bool {
	touched := contact.Prim
	return touched == p || p.IsRoot() && (touched.Details().PassCollisions || !s.handles(touched, collisionEvents...))
}

func (s *Scripts) tellContacts(p *prim.Prim, contacts []region.Contact, withThing, withLand lsl.Event) {
	var detected []script.Detected
	var landed []script.Event
	for _, contact := range contacts {
		switch {
		case !s.hears(p, contact):
		case contact.Other == uuid.Nil:
			landed = []script.Event{script.NewEvent(withLand, lsl.Vector(contact.Point))}
		case len(detected) < maxColliders && !slices.ContainsFunc(detected, func(d script.Detected) bool { return d.ID == contact.Other }):
			detected = append(detected, s.detectCollider(contact))
		}
	}
	for _, in := range s.in(p) {
		events := landed
		if passed := slices.DeleteFunc(slices.Clone(detected), in.Motion.Filter.stops); len(passed) > 0 {
			events = append(events, script.Detection(withThing, passed...))
		}
		for _, event := range events {
			if withThing == lsl.Collision && in.script != nil {
				in.script.PostOnce(event)
			} else {
				in.post(event)
			}
		}
	}
}

func (s *Scripts) detectCollider(contact region.Contact) script.Detected {
	detected := script.Detected{ID: contact.Other} // which is all that is known of one that has gone
	if a := s.tx.Avatar(contact.Other); a != nil {
		detected = s.detectAvatar(a)
	} else if p := s.tx.Prim(contact.Other); p != nil {
		detected = s.detectObject(p.Object)
		detected.ID, detected.Name = p.ID, p.Name
	}
	detected.Link = int32(contact.Prim.LinkNumber())
	return detected
}
