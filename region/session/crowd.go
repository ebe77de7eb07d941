package session

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

// crossingGrace delays the word that an avatar has gone over a border. If its new region speaks
// first, viewers move the avatar across, where they would otherwise have to dress it anew.
const crossingGrace = 1500 * time.Millisecond

// killEcho is when a departure is announced again. The first word may overtake the avatar's outline,
// which would then stand there for good. No datagram is taken to be later than this.
const killEcho = time.Second

// crowd holds a region's avatars as viewers are told of them, each aspect encoded once for all.
type crowd struct {
	figures []figure // by slot
	slots   map[uint32]uint32
	tick    uint64
	changes []figureChange // of this tick
	leaving []departure
	echoes  []departure // that have been announced once

	// Scratch space for the feeds.
	body []byte
	ids  []uint32
}

// A figure is one avatar's encodings. An empty one is out of date.
type figure struct {
	avatar                 *region.Avatar // nil in a free slot
	appearance, animations []byte
	// Motion is encoded at most once a tick, so that one which had to wait is not stale.
	outline, motion         []byte
	outlineTick, motionTick uint64
}

type figureChange struct {
	slot     uint32
	aspects  region.Aspects
	position mgl32.Vec3
}

// departure is an avatar that some viewers have yet to be told is gone.
type departure struct {
	localID uint32
	due     time.Time
}

func (h *Hub) avatarEntered(_ *region.Tx, a *region.Avatar) {
	c := &h.crowd
	if a.Slot == len(c.figures) {
		c.figures = append(c.figures, figure{})
	}
	if c.slots == nil {
		c.slots = map[uint32]uint32{}
	}
	c.figures[a.Slot], c.slots[a.LocalID] = figure{avatar: a}, uint32(a.Slot)
	for _, s := range h.sessions {
		if s.greeting == greeted {
			s.avatars.meet(uint32(a.Slot))
		}
	}
}

func (h *Hub) avatarLeft(tx *region.Tx, a *region.Avatar) {
	c := &h.crowd
	c.figures[a.Slot] = figure{}
	delete(c.slots, a.LocalID)
	gone := departure{a.LocalID, tx.Now()}
	if a.Departing() && (a.Seat() != nil || tx.Confine(a.Position()) != a.Position()) {
		gone.due = gone.due.Add(crossingGrace)
	}
	c.leaving = append(c.leaving, gone)
	for _, s := range h.sessions {
		if s.greeting == greeted {
			s.avatars.forget(uint32(a.Slot))
		}
	}
}

func (c *crowd) noteChanges(tx *region.Tx) {
	c.tick++
	c.changes = c.changes[:0]
	for _, a := range tx.ChangedAvatars() {
		f := &c.figures[a.Slot]
		if a.Changes()&region.AspectAppearance != 0 {
			f.appearance = f.appearance[:0]
		}
		if a.Changes()&region.AspectAnimations != 0 {
			f.animations = f.animations[:0]
		}
		c.changes = append(c.changes, figureChange{uint32(a.Slot), a.Changes(), a.Position()})
	}
}

// announceDepartures tells every viewer of the avatars that have gone. Local ids are never used
// again, so this may safely be resent as it is.
func (h *Hub) announceDepartures(now time.Time) {
	var gone []msg.KillObjectObjectData
	announce := func(d departure) bool {
		due := !now.Before(d.due)
		if due {
			gone = append(gone, msg.KillObjectObjectData{ID: d.localID})
		}
		return due
	}
	c := &h.crowd
	c.leaving = slices.DeleteFunc(c.leaving, announce)
	for _, first := range gone {
		c.echoes = append(c.echoes, departure{first.ID, now.Add(killEcho)})
	}
	c.echoes = slices.DeleteFunc(c.echoes, announce)
	for some := range slices.Chunk(gone, msg.MaxBlocks) {
		for _, s := range h.sessions {
			if s.greeting == greeted {
				s.SendIn(lludp.Task, &msg.KillObject{ObjectData: some})
			}
		}
	}
}

// encoded returns one aspect of an avatar: a block of an update for its outline or motion, and a
// whole message body for the others.
func (c *crowd) encoded(slot uint32, aspect region.Aspects) []byte {
	f := &c.figures[slot]
	switch aspect {
	case region.AspectMotion:
		if f.motionTick != c.tick {
			f.motion, f.motionTick = appendAvatarMotion(f.motion[:0], f.avatar), c.tick
		}
		return f.motion
	case region.AspectOutline:
		if f.outlineTick != c.tick {
			f.outline, f.outlineTick = avatarOutline(f.avatar), c.tick
		}
		return f.outline
	case region.AspectAppearance:
		if len(f.appearance) == 0 {
			f.appearance = avatarAppearance(f.avatar).Append(f.appearance)
		}
		return f.appearance
	default:
		if len(f.animations) == 0 {
			f.animations = avatarAnimations(f.avatar).Append(f.animations)
		}
		return f.animations
	}
}
