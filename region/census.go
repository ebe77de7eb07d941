package region

import (
	"iter"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

// huntInterval is how often a region looks for objects that have outstayed a parcel's auto-return.
const huntInterval = 15 * time.Second

// A Tally counts the prims on a parcel. An object is on the parcel that its root is over.
type Tally struct {
	Total    int
	ByOwner  map[uuid.UUID]int
	byHolder map[holder]int
}

// A holder is an owner with the group that some of their objects are set to.
type holder struct{ owner, group uuid.UUID }

// IsGroup reports whether an owner of some of the prims is a group.
func (t Tally) IsGroup(owner uuid.UUID) bool { return t.byHolder[holder{owner, owner}] > 0 }

// Standings counts a parcel's prims by whose they are.
func (tx *Tx) Standings(p *land.Parcel) map[land.Standing]int {
	prims := map[land.Standing]int{}
	for h, count := range tx.TallyOf(p).byHolder {
		prims[p.Standing(h.owner, h.group)] += count
	}
	return prims
}

// census keeps each parcel's tally as objects come, move and go.
type census struct {
	tallies  map[int32]*Tally
	parcelOf []int32 // by the object's Slot
	total    int
}

// TallyOf returns the count of a parcel's prims. The caller must not keep or change its map.
func (tx *Tx) TallyOf(p *land.Parcel) Tally {
	if tally := tx.grounds.census.tallies[p.ID]; tally != nil {
		return *tally
	}
	return Tally{}
}

// ObjectsOn yields the objects on a parcel. Objects may be removed meanwhile.
func (tx *Tx) ObjectsOn(p *land.Parcel) iter.Seq[*prim.Object] {
	return func(yield func(*prim.Object) bool) {
		for o := range tx.Objects() {
			if tx.grounds.census.parcelOf[o.Slot] == p.ID && !yield(o) {
				return
			}
		}
	}
}

func (tx *Tx) count(o *prim.Object) {
	c := &tx.grounds.census
	for len(c.parcelOf) <= int(o.Slot) {
		c.parcelOf = append(c.parcelOf, 0)
	}
	if !o.Attachment.Worn {
		c.parcelOf[o.Slot] = tx.Land().At(o.Position).ID
		c.add(c.parcelOf[o.Slot], holder{o.Owner(), o.Group()}, len(o.Prims))
	}
}

func (tx *Tx) uncount(o *prim.Object) {
	if c := &tx.grounds.census; c.parcelOf[o.Slot] != 0 {
		c.add(c.parcelOf[o.Slot], holder{o.Owner(), o.Group()}, -len(o.Prims))
		c.parcelOf[o.Slot] = 0
	}
}

func (c *census) add(parcel int32, h holder, prims int) {
	if c.tallies == nil {
		c.tallies = map[int32]*Tally{}
	}
	tally := c.tallies[parcel]
	if tally == nil {
		tally = &Tally{ByOwner: map[uuid.UUID]int{}, byHolder: map[holder]int{}}
		c.tallies[parcel] = tally
	}
	c.total += prims
	tally.Total += prims
	if tally.ByOwner[h.owner] += prims; tally.ByOwner[h.owner] == 0 {
		delete(tally.ByOwner, h.owner)
	}
	if tally.byHolder[h] += prims; tally.byHolder[h] == 0 {
		delete(tally.byHolder, h)
	}
}

func (tx *Tx) followObject(change ObjectChange) {
	o := change.Object
	if was := tx.grounds.census.parcelOf[o.Slot]; was != 0 && was != tx.Land().At(o.Position).ID {
		tx.uncount(o)
		tx.count(o)
		o.PlacedAt = tx.now.Unix()
	}
}

// huntOverdue announces the objects of guests that have outstayed their parcel's auto-return.
func (tx *Tx) huntOverdue(time.Duration) {
	now, l := tx.now.Unix(), tx.Land()
	if tx.now.Before(tx.grounds.nextHunt) {
		return
	}
	tx.grounds.nextHunt = tx.now.Add(huntInterval)
	guests := false
	for p := range l.Parcels() {
		tally := tx.TallyOf(p)
		guests = guests || p.AutoReturn > 0 && tally.Total > tally.ByOwner[p.Owner]
	}
	if !guests {
		return
	}
	var overdue []uuid.UUID
	for o := range tx.Objects() {
		p := l.At(o.Position)
		if p.AutoReturn > 0 && now >= o.PlacedAt+60*int64(p.AutoReturn) && len(tx.Sitters(o)) == 0 &&
			p.Standing(o.Owner(), o.Group()) == land.OfOthers && !l.Governs(tx.Identify(o.Owner()), p) {
			overdue = append(overdue, o.ID())
		}
	}
	if overdue != nil {
		tx.events.Overdue.raise(tx, overdue)
	}
}
