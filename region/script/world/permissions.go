package world

import (
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// The PERMISSION_ constants that allow something here.
const (
	mayDebit         = 0x2
	mayTakeControls  = 0x4
	mayAnimate       = 0x10
	mayAttach        = 0x20
	mayChangeLinks   = 0x80
	mayTrackCamera   = 0x400
	mayControlCamera = 0x800
	mayTeleport      = 0x1000
	mayOverride      = 0x8000
	mayReturnObjects = 0x10000
	maySellLand      = 0x80000

	// Whoever sits on an object, or wears it, gives its scripts these without being asked.
	sittersGive = mayTakeControls | mayAnimate | mayTrackCamera | mayControlCamera
	wearersGive = sittersGive | mayAttach | mayOverride
)

// A grant is what one avatar lets a script do.
type grant struct {
	By          uuid.UUID `json:"by"`
	Permissions int32     `json:"permissions"`
	At          int64     `json:"at,omitempty"` // when it was given, in microseconds since 1970
	// Seal proves that this grid saw it given, wherever the state has been since.
	Seal []byte `json:"seal,omitempty"`
}

func (g grant) gives(by uuid.UUID, permission int32) bool {
	return g.By == by && g.Permissions&permission != 0
}

func definePermissions(l functions) {
	l.Void("llRequestPermissions", func(c call) { c.request(c.ID(0), c.Int(1)) })
	l.Int("llGetPermissions", func(c call) int32 { return c.Grant.Permissions })
	l.ID("llGetPermissionsKey", func(c call) uuid.UUID { return c.Grant.By })
}

func (c call) request(from uuid.UUID, wanted int32) {
	a := c.tx.Avatar(from)
	switch {
	case wanted == 0:
		c.asked = grant{}
		c.receive(grant{})
	case from == uuid.Nil: // as when a seat asks whoever has just stood up
	case a == nil:
		c.post(script.NewEvent(lsl.RunTimePermissions, lsl.Integer(0)))
	case wanted&^c.implied(a) == 0:
		c.asked = grant{}
		c.receive(grant{By: from, Permissions: wanted})
	case c.paced(asking):
		c.asked = grant{By: from, Permissions: wanted}
		c.show(from, Question{c.speaker(c.prim), c.itemID, wanted})
	}
}

// implied returns the permissions that an avatar, which may be nil, need not be asked for.
func (in *instance) implied(a *region.Avatar) int32 {
	switch {
	case a == nil:
		return 0
	case in.tx.Wearer(in.object()) == a || in.commands(a.ID) != nil:
		return wearersGive
	case a.Seat() != nil && a.Seat().Prim.Object == in.object():
		return sittersGive
	}
	return 0
}

// Answer takes an avatar's reply to a Question.
func (s *Scripts) Answer(tx *region.Tx, a *region.Avatar, p *prim.Prim, item uuid.UUID, permissions int32) {
	s.tx = tx
	if in := s.find(p, item); in != nil && in.asked.By == a.ID {
		given := grant{By: a.ID, Permissions: permissions & in.asked.Permissions}
		if in.Grant.By == a.ID {
			in.disown(in.asked.Permissions &^ permissions)
		}
		in.asked = grant{}
		in.receive(given)
	}
}

// Revoke takes back permissions that an avatar has given to the scripts of a prim's object or, for
// the region's id, to all that it does not wear. Firestorm sends that whenever its own overrider
// loads, which must not undo a worn one.
func (s *Scripts) Revoke(tx *region.Tx, a *region.Avatar, from uuid.UUID, permissions int32) {
	s.tx = tx
	takeBack := func(in *instance) {
		in.disown(permissions)
		in.revoke(permissions)
	}
	if p := tx.Prim(from); p != nil {
		s.eachGrantedBy(a, p.Object, takeBack)
	} else if from == tx.Info().ID {
		for _, part := range s.parts {
			for _, in := range part.instances {
				if in.Grant.By == a.ID && tx.Wearer(in.object()) != a {
					takeBack(in)
				}
			}
		}
	}
}

func (s *Scripts) eachGrantedBy(a *region.Avatar, o *prim.Object, do func(*instance)) {
	for _, p := range o.Prims {
		for _, in := range s.in(p) {
			if in.Grant.By == a.ID {
				do(in)
			}
		}
	}
}

func (in *instance) receive(given grant) {
	if given.By != uuid.Nil {
		given.At = in.engine.Now().UnixMicro()
	}
	in.setGrant(given)
	in.post(script.NewEvent(lsl.RunTimePermissions, lsl.Integer(given.Permissions)))
}

func (in *instance) revoke(permissions int32) {
	in.setGrant(grant{By: in.Grant.By, Permissions: in.Grant.Permissions &^ permissions, At: in.Grant.At})
	in.Ran()
}

// setGrant ends whatever rested on a permission that is lost. Overrides last until the granter
// changes or disowns them.
func (in *instance) setGrant(next grant) {
	kept := next.Permissions
	if next.By != in.Grant.By {
		kept, in.Playing = 0, nil
		in.resetOverrides()
	}
	if kept&mayTakeControls == 0 {
		in.takeKeys(takenKeys{})
	}
	if kept&mayControlCamera == 0 {
		in.freeCamera()
	}
	in.Grant = next
}

// granter returns the avatar that has given a permission. It is nil if none has, of which the
// owner is told, or if the avatar has left.
func (c call) granter(permission int32) *region.Avatar {
	if c.Grant.Permissions&permission == 0 {
		c.Complain(c.Function().Name + " needs a permission that the script has not been given.")
		return nil
	}
	return c.tx.Avatar(c.Grant.By)
}

func (c call) permittedByOwner(permission int32) bool {
	permitted := c.Grant.gives(c.owner(), permission)
	if !permitted {
		c.Complain(c.Function().Name + " needs a permission that the owner has not given.")
	}
	return permitted
}

// resume puts in force what a script that has just arrived was doing to its granter.
func (in *instance) resume() {
	a := in.tx.Avatar(in.Grant.By)
	allowed := in.Grant.Permissions & in.implied(a)
	if allowed&mayTakeControls != 0 {
		in.takeKeys(in.Keys)
	}
	for name, id := range in.Overrides {
		if in.implied(a)&mayOverride != 0 {
			in.tx.OverrideGait(a, gaitNamed(name), id)
		}
	}
	for _, id := range in.Playing {
		if allowed&mayAnimate != 0 && !slices.ContainsFunc(a.Animations(), func(playing region.Animation) bool { return playing.ID == id }) {
			in.tx.StartAnimation(a, id, in.prim.ID)
		}
	}
}
