package session

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// farRiders is about as many far changes as fit in a datagram that leaves anyway.
	farRiders = 16
	// maxCompressed is the size of a viewer's buffer for one prim of a compressed update.
	maxCompressed = 2048
)

// A sight is what one viewer knows of one object.
type sight uint8

const (
	// shown means that the viewer has been told of the object, or soon will be.
	shown sight = 1 << iota
	// live objects are sent in full and not to the viewer's cache. A viewer builds a cached object
	// only once it is in view, and until then ignores word of its motion. Nor does it build one again
	// from an update that it had before a removal, so what may have been removed is live too.
	live
	// fresh objects came while the viewer was here, so its cache cannot hold them.
	fresh
	// noticed objects are in range, and wait their turn to be shown.
	noticed
)

// A need is what a viewer lacks of one prim. What is sent is decided by the prim's state when its
// turn comes: if the viewer should no longer have it by then, that is what it is told.
type need uint8

const (
	needMotion need = 1 << iota
	needBody
	needProbe // to be asked whether its cached copy is current
	needSelecting
	needProperties
	needsNear  // the prim is in the near lane
	wasRemoval // only in the receipt of a datagram
)

// The lanes in which needs wait, most urgent first.
const (
	nearLane = iota
	farLane
	bulkLane
	laneCount
)

// sceneFeed tells one viewer of a region's objects: changes first, then what it has yet to see,
// nearest first. It owes each prim at most once, so the region's size bounds its queues.
type sceneFeed struct {
	session *Session
	stage   *stage
	probing bool    // the viewer has a cache of this region
	sights  []sight // by slot

	owed    map[uint32]need // by local id
	lanes   [laneCount][]uint32
	farSent time.Time // far changes have datagrams of their own only every farDelay
	farTurn farTurn
	flights flights
	// shaky holds the local ids of roots that a late removal, of them or of a former parent, may yet
	// take from the viewer with their children. Those are sent again once the root is safely there.
	shaky      map[uint32]bool
	stragglers map[uint32]straggler // by local id

	sceneRange
}

func routeScene(r *Router) {
	r.OnRegion = append(r.OnRegion, func(tx *region.Tx, h *Hub) { h.raiseStage(tx) })
	r.OnGreeted = append(r.OnGreeted, func(tx *region.Tx, s *Session) {
		const cacheIsEmpty = 0x2
		s.scene = &sceneFeed{
			session: s, stage: &s.hub.stage, probing: s.replyFlags&cacheIsEmpty == 0,
			owed: map[uint32]need{}, flights: flights{}, shaky: map[uint32]bool{}, stragglers: map[uint32]straggler{},
		}
		s.scene.awaitWearers(tx)
		s.AddFeed(tx, s.scene)
	})
	r.OnParted = append(r.OnParted, func(_ *region.Tx, s *Session) { s.scene = nil })
	InSight(r, func(tx *region.Tx, s *Session, m *msg.RequestMultipleObjects) error {
		for _, missed := range m.ObjectData {
			if p := s.primInSight(tx, missed.ID); s.scene != nil && s.scene.shows(p) {
				s.scene.owe(bulkLane, missed.ID, needBody)
			}
		}
		return nil
	})
}

// primInSight finds a prim, unless it is part of someone else's HUD.
func (s *Session) primInSight(tx *region.Tx, localID uint32) *prim.Prim {
	if p := tx.PrimByLocalID(localID); p.ShowsTo(s.Agent.ID) {
		return p
	}
	return nil
}

func (s *Session) maySee(o *prim.Object) bool { return o.ShowsTo(s.Agent.ID) }

// showSelected has the viewer's build tools take hold of objects that it has just made.
func (s *Session) showSelected(objects ...*prim.Object) {
	for _, o := range objects {
		for _, p := range o.Prims {
			s.oweNear(p, needBody|needSelecting)
		}
	}
}

func (s *Session) oweNear(p *prim.Prim, what need) {
	if s.scene != nil {
		s.scene.owe(nearLane, p.LocalID, what)
	}
}

func (f *sceneFeed) sight(slot int32) *sight {
	if short := int(slot) + 1 - len(f.sights); short > 0 {
		f.sights = append(f.sights, make([]sight, short)...)
	}
	return &f.sights[slot]
}

// shows reports whether the viewer has a prim, or soon will. The prim may be nil.
func (f *sceneFeed) shows(p *prim.Prim) bool { return p != nil && *f.sight(p.Object.Slot)&shown != 0 }

func (f *sceneFeed) owe(lane int, localID uint32, what need) {
	had := f.owed[localID]
	if lane == nearLane {
		what |= needsNear
	}
	if had == 0 || what&^had&needsNear != 0 {
		f.lanes[lane] = append(f.lanes[lane], localID)
	}
	f.owed[localID] = had | what
}

func (f *sceneFeed) show(lane int, o *prim.Object, as sight) {
	*f.sight(o.Slot) = shown | as
	for _, p := range o.Prims {
		f.owe(lane, p.LocalID, needBody)
	}
}

func (f *sceneFeed) Fill(tx *region.Tx, out *Outlet) {
	happened := &f.stage.published
	for i := range happened.passages {
		f.notePassage(tx, &happened.passages[i])
	}
	f.lookAround(tx)
	f.overruleStragglers(tx)
	if len(happened.changes)+len(f.owed)+len(f.unseen) == 0 {
		return
	}
	d := &delivery{tx: tx, out: out, stage: f.stage, flights: f.flights, open: out.Room(lludp.Task) > 0}
	defer d.finish()
	for i := range happened.changes {
		f.noteChange(d, &happened.changes[i])
	}
	f.drain(d, nearLane)
	far := len(f.lanes[farLane])
	if far > 0 && !f.farTurn.yields && (out.now.Sub(f.farSent) >= farDelay || far < farRiders && d.underWay()) {
		if f.drain(d, farLane); len(f.lanes[farLane]) == 0 {
			f.farSent = out.now
		}
	}
	f.farTurn.end(len(f.lanes[farLane]) < far, d.open)
	f.drain(d, bulkLane)
	for d.open && f.showNearest(d) {
	}
}

func (f *sceneFeed) notePassage(tx *region.Tx, p *passage) {
	o := p.object
	switch {
	case o == nil:
		for _, id := range p.localIDs {
			// What travels goes late, or with its wearer, so that the next region can take it over
			// first. A viewer that lost an attachment of its own would stop wearing it.
			if p.cause == region.Travelled {
				delete(f.owed, id)
				delete(f.flights, id)
				delete(f.shaky, id)
				delete(f.stragglers, id)
			} else if *f.sight(p.slot)&shown != 0 {
				f.owe(nearLane, id, needBody)
			}
		}
		*f.sight(p.slot) = 0
	case tx.ObjectInSlot(p.slot) != o || !f.session.maySee(o):
	case o.Attachment.Worn:
		f.awaitWearer(tx.Wearer(o))
	case f.owed[o.Root().LocalID] != 0: // it is relinked, or was made by this viewer
		f.show(nearLane, o, live)
		if p.cause == region.Relinked {
			f.shaky[o.Root().LocalID] = true
		}
	default:
		if f.isUnsettled(o.Root().LocalID) { // it is relinked, and its root was being removed
			f.shaky[o.Root().LocalID] = true
		}
		*f.sight(p.slot) = fresh
		if p.cause == region.Relinked { // its prims keep their local ids
			*f.sight(p.slot) |= live
		}
		f.notice(o, f.stage.boundsOf(tx, o))
	}
}

func (f *sceneFeed) noteChange(d *delivery, c *primChange) {
	p, o := c.prim, c.prim.Object
	selected := d.tx.HasSelected(f.session.Agent.ID, p)
	if selected && c.aspects&(region.PrimProperties|region.PrimContents) != 0 {
		f.owe(nearLane, p.LocalID, needProperties)
	}
	known, lane := f.sight(o.Slot), farLane
	if selected || f.distance(c.bounds) < nearMetres {
		lane = nearLane
	}
	switch {
	case *known&shown == 0:
		if c.aspects&(region.PrimMotion|region.PrimShape) != 0 && !o.Attachment.Worn {
			f.notice(o, c.bounds)
		}
	// What changes out of range is cheaper to forget, unless the viewer would unseat avatars with it.
	case !o.Attachment.Worn && !f.covered.Overlaps(c.bounds) && len(d.tx.Sitters(o)) == 0:
		f.show(lane, o, 0)
		*known, f.shaky[o.Root().LocalID] = live, true
	case c.aspects&region.PrimMotion != 0 && *known&live == 0:
		f.show(lane, o, live)
	case c.terse == nil:
		f.owe(lane, p.LocalID, needBody)
	case lane == nearLane && d.open && len(f.lanes[nearLane]) == 0:
		d.block(packTerse, p.LocalID, c.terse)
	default:
		f.owe(lane, p.LocalID, needMotion)
	}
}

func (f *sceneFeed) drain(d *delivery, lane int) {
	taken := 0
	for ; d.open && taken < len(f.lanes[lane]); taken++ {
		id := f.lanes[lane][taken]
		if what := f.owed[id]; what != 0 {
			delete(f.owed, id)
			f.tell(d, id, what)
		}
	}
	if taken == len(f.lanes[lane]) {
		f.lanes[lane] = f.lanes[lane][:0]
	} else {
		f.lanes[lane] = f.lanes[lane][taken:]
	}
}

func (f *sceneFeed) tell(d *delivery, localID uint32, what need) {
	p := d.tx.PrimByLocalID(localID)
	if p != nil && what&needProperties != 0 {
		d.block(packProperties, localID, primProperties(p))
	}
	switch {
	case what&^(needProperties|needsNear) == 0:
	case f.shows(p):
		f.tellOf(d, p, what)
	case what&(needBody|needProbe) != 0:
		d.numbers(packKills, localID, localID)
	}
}

func (f *sceneFeed) tellOf(d *delivery, p *prim.Prim, what need) {
	isLive, viewer := *f.sight(p.Object.Slot)&live != 0, f.session.Agent.ID
	switch {
	case isLive && what&(needBody|needProbe) == 0:
		var scratch [64]byte
		d.block(packTerse, p.LocalID, appendPrimMotion(scratch[:0], d.tx, p))
		return
	case isLive || len(p.Update()) > maxCompressed:
		d.full(p, p.UpdateFlags(d.tx.Actor(viewer)), what&needSelecting != 0)
	case what&needProbe != 0: // even if its body is owed too, which a viewer would discard if it were cached
		d.numbers(packProbes, p.LocalID, p.LocalID, p.Checksum(), p.UpdateFlags(d.tx.Actor(viewer)))
		return
	default:
		d.compressed(p, p.UpdateFlags(d.tx.Actor(viewer)))
	}
	d.overrides(p)
}

// showNearest begins on the nearest object that the viewer lacks, and reports false if there is none.
func (f *sceneFeed) showNearest(d *delivery) bool {
	o := f.nextUnseen(d.tx)
	if o == nil {
		return false
	}
	known, what := f.sight(o.Slot), needBody
	if o.Attachment.Worn || o.Is(prim.Physical|prim.Temporary) || o.Velocity != (mgl32.Vec3{}) {
		*known |= live
	} else if f.probing && *known&fresh == 0 {
		what = needProbe
	}
	*known |= shown
	for _, p := range o.Prims {
		if d.open {
			f.tellOf(d, p, what)
		} else {
			f.owe(bulkLane, p.LocalID, what)
		}
	}
	return true
}
