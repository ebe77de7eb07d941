package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

const (
	// A change within nearMetres of a viewer leaves at once. One further away rides along where a
	// datagram has room, and waits at most farDelay, since datagrams cost and their size does not.
	nearMetres = 32
	farDelay   = 200 * time.Millisecond

	// details are the aspects that take a message each.
	details = region.AspectAppearance | region.AspectAnimations
)

// avatarFeed tells one viewer of a region's avatars. A viewer ignores anything about an avatar that
// it has no outline of, so the rest waits until the outline is acknowledged.
type avatarFeed struct {
	crowd     *crowd
	view      *View
	sightings []sighting // by slot

	// Queues of slots. A slot is in each at most once, and is skipped if nothing is owed by its turn.
	queues   [queueCount][]uint32
	farSince time.Time
	farTurn  farTurn
	// echoes are near motions that are sent a second time, since a loss is slow to show.
	echoes []uint32
}

const (
	nearQueue = iota
	farQueue
	outlineQueue
	detailQueue
	queueCount
)

// A sighting is what one viewer knows of one avatar.
type sighting struct {
	known  bool
	owed   region.Aspects
	queued uint8 // a bit for each queue
	// Two details under way at once may swap places, so the newest is repeated once they have landed.
	underWay   [2]uint16
	overlapped region.Aspects
}

func (f *avatarFeed) start(tx *region.Tx, s *Session) {
	f.crowd, f.view = &s.hub.crowd, &s.view
	nearestFirst := slices.SortedFunc(slices.Values(tx.Avatars()), func(a, b *region.Avatar) int {
		return cmp.Compare(f.view.DistanceSquared(a.Position()), f.view.DistanceSquared(b.Position()))
	})
	for _, a := range nearestFirst {
		f.meet(uint32(a.Slot))
	}
}

// KnowsAvatar reports whether the viewer has an avatar's object, and so can hang things on it.
func (s *Session) KnowsAvatar(_ *region.Tx, a *region.Avatar) bool {
	return a.Slot < len(s.avatars.sightings) && s.avatars.sightings[a.Slot].known
}

func (f *avatarFeed) meet(slot uint32) {
	f.sightings = append(f.sightings, make([]sighting, len(f.crowd.figures)-len(f.sightings))...)
	f.sightings[slot].owed = details
	f.owe(slot, region.AspectOutline, true)
}

func (f *avatarFeed) forget(slot uint32) {
	f.sightings[slot] = sighting{queued: f.sightings[slot].queued}
}

// owe notes that the viewer lacks some aspects, and queues all that it lacks and can take.
func (f *avatarFeed) owe(slot uint32, aspects region.Aspects, near bool) {
	s := &f.sightings[slot]
	s.owed |= aspects
	if s.owed&region.AspectOutline != 0 {
		f.enqueue(outlineQueue, slot)
	}
	if !s.known {
		return
	}
	if s.owed&details != 0 {
		f.enqueue(detailQueue, slot)
	}
	if s.owed&region.AspectMotion != 0 {
		if near {
			f.enqueue(nearQueue, slot)
		} else {
			f.enqueue(farQueue, slot)
		}
	}
}

func (f *avatarFeed) enqueue(queue int, slot uint32) {
	if s := &f.sightings[slot]; s.queued&(1<<queue) == 0 {
		s.queued |= 1 << queue
		f.queues[queue] = append(f.queues[queue], slot)
	}
}

func (f *avatarFeed) Fill(tx *region.Tx, out *Outlet) {
	if len(f.queues[farQueue]) == 0 {
		f.farSince = out.now
	}
	for _, change := range f.crowd.changes {
		f.owe(change.slot, change.aspects, f.view.DistanceSquared(change.position) < nearMetres*nearMetres)
	}
	f.echo(out)
	f.sendMotions(tx, out)
	for len(f.queues[outlineQueue]) > 0 && out.Room(lludp.Task) > 0 {
		f.sendBlocks(tx, out, region.AspectOutline, outlineQueue)
	}
	f.sendDetails(out)
}

func (f *avatarFeed) sendMotions(tx *region.Tx, out *Outlet) {
	queues := []int{nearQueue, farQueue}
	if f.farTurn.yields {
		queues = queues[:1]
	}
	farWaited := len(f.queues[farQueue])
	for len(f.queues[nearQueue]) > 0 && out.Room(lludp.Task) > 0 {
		f.sendBlocks(tx, out, region.AspectMotion, queues...)
	}
	for !f.farTurn.yields && len(f.queues[farQueue]) > 0 && out.now.Sub(f.farSince) >= farDelay && out.Room(lludp.Task) > 0 {
		f.sendBlocks(tx, out, region.AspectMotion, farQueue)
	}
	f.farTurn.end(len(f.queues[farQueue]) < farWaited, out.Room(lludp.Task) > 0)
}

// echo queues the last tick's near motions again, on a circuit that loses datagrams.
func (f *avatarFeed) echo(out *Outlet) {
	previous := len(f.echoes)
	if near := f.queues[nearQueue]; len(near) > 0 && out.circuit.Lossy() {
		f.echoes = append(f.echoes, near...)
	}
	for _, slot := range f.echoes[:previous] {
		if f.sightings[slot].known {
			f.owe(slot, region.AspectMotion, true)
		}
	}
	f.echoes = slices.Delete(f.echoes, 0, previous)
}

// sendBlocks sends one datagram of outlines or motions, filled from the queues in turn.
func (f *avatarFeed) sendBlocks(tx *region.Tx, out *Outlet, aspect region.Aspects, queues ...int) {
	c := f.crowd
	c.body, c.ids = AppendUpdateHeader(c.body[:0], tx), c.ids[:0]
	for _, queue := range queues {
		taken := 0
		for _, slot := range f.queues[queue] {
			s := &f.sightings[slot]
			if s.owed&aspect != 0 && f.mayTell(slot, aspect) {
				block := c.encoded(slot, aspect)
				if len(c.body)+len(block) > lludp.MaxBody {
					break
				}
				c.body, c.ids = append(c.body, block...), append(c.ids, c.figures[slot].avatar.LocalID)
				s.owed &^= aspect | region.AspectMotion // an outline holds the motion too
			}
			s.queued &^= 1 << queue
			taken++
		}
		f.queues[queue] = slices.Delete(f.queues[queue], 0, taken)
	}
	if len(c.ids) == 0 {
		return
	}
	id := msg.IDImprovedTerseObjectUpdate
	if aspect == region.AspectOutline {
		id = msg.IDObjectUpdate
	}
	c.body[UpdateHeaderSize-1] = uint8(len(c.ids))
	out.Send(lludp.Task, id, c.body, Receipt{uint8(aspect), c.ids})
}

// mayTell holds back the outline of an avatar that is leaving. The viewer may have it in the next region
// already, and would pull it back here, to vanish with this one.
func (f *avatarFeed) mayTell(slot uint32, aspect region.Aspects) bool {
	if aspect != region.AspectOutline {
		return f.sightings[slot].known
	}
	a := f.crowd.figures[slot].avatar
	return !a.Departing() || a.Seat() != nil
}

func (f *avatarFeed) sendDetails(out *Outlet) {
	taken := 0
	for _, slot := range f.queues[detailQueue] {
		if out.Room(lludp.Task) <= 0 {
			break
		}
		f.sendDetail(out, slot, region.AspectAppearance, msg.IDAvatarAppearance)
		f.sendDetail(out, slot, region.AspectAnimations, msg.IDAvatarAnimation)
		f.sightings[slot].queued &^= 1 << detailQueue
		taken++
	}
	f.queues[detailQueue] = slices.Delete(f.queues[detailQueue], 0, taken)
}

func (f *avatarFeed) sendDetail(out *Outlet, slot uint32, aspect region.Aspects, id msg.ID) {
	s, c := &f.sightings[slot], f.crowd
	if !s.known || s.owed&aspect == 0 {
		return
	}
	counter := &s.underWay[detailIndex(aspect)]
	if *counter > 0 {
		s.overlapped |= aspect
	}
	*counter++
	s.owed &^= aspect
	c.ids = append(c.ids[:0], c.figures[slot].avatar.LocalID)
	out.Send(lludp.Task, id, c.encoded(slot, aspect), Receipt{uint8(aspect), c.ids})
}

func detailIndex(aspect region.Aspects) int {
	if aspect == region.AspectAppearance {
		return 1
	}
	return 0
}

func (f *avatarFeed) Settle(_ *region.Tx, receipt Receipt, delivered bool) {
	aspect := region.Aspects(receipt.Kind)
	if delivered && aspect == region.AspectMotion {
		return
	}
	for _, localID := range receipt.IDs {
		slot, present := f.crowd.slots[localID]
		if !present {
			continue
		}
		s := &f.sightings[slot]
		var again region.Aspects
		if !delivered {
			again = aspect
		} else if aspect == region.AspectOutline {
			s.known = true
		}
		if aspect&details != 0 {
			counter := &s.underWay[detailIndex(aspect)]
			if *counter--; *counter == 0 {
				again |= s.overlapped & aspect
				s.overlapped &^= aspect
			}
		}
		f.owe(slot, again, true)
	}
}
