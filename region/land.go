package region

import (
	"context"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

// Why there is no room for more prims.
const (
	ErrRegionFull = agent.Refusal("This region holds as many prims as it can.")
	ErrParcelFull = agent.Refusal("This parcel holds as many prims as it can.")
)

// grounds is the region's land, and what the region tracks on it.
type grounds struct {
	land     *land.Land
	census   census
	walkers  []walker // by the avatar's Slot
	strokes  map[uuid.UUID]*history
	nextHunt time.Time
	admins   []uuid.UUID // the grid's, whose things keep their rights while they are away
}

func (tx *Tx) settle(l *land.Land) {
	if l == nil {
		l = land.New(tx.Info())
	}
	tx.grounds = grounds{land: l, strokes: map[uuid.UUID]*history{}}
	tx.events.ObjectAdded.Listen(func(tx *Tx, e ObjectEvent) { tx.count(e.Object) })
	tx.events.ObjectRemoved.Listen(func(tx *Tx, e ObjectEvent) { tx.uncount(e.Object) })
	tx.events.ObjectChanged.Listen((*Tx).followObject)
	tx.events.Entered.Listen((*Tx).startWalker)
	tx.events.Tick.Listen((*Tx).mindTrespass)
	tx.events.Tick.Listen((*Tx).huntOverdue)
}

// Land returns the parcels and the estate as they are now. Any goroutine may keep and read them.
func (tx *Tx) Land() *land.Land { return tx.grounds.land }

// Land is Tx.Land for another goroutine.
func (r *Region) Land(ctx context.Context) (*land.Land, error) {
	return Ask(ctx, r, func(tx *Tx) (*land.Land, error) { return tx.Land(), nil })
}

// SetLand puts in force land that has been stored.
func (tx *Tx) SetLand(next *land.Land) {
	before := tx.grounds.land
	tx.grounds.land = next
	if !slices.Equal(before.Plots(), next.Plots()) {
		tx.grounds.census = census{}
		for o := range tx.Objects() {
			tx.count(o)
		}
	}
	tx.events.LandChanged.raise(tx, before)
}

// Identify returns what the region knows of an agent: unless they are here, only the id and
// whether they are an administrator.
func (tx *Tx) Identify(id uuid.UUID) agent.Identity {
	if a := tx.Avatar(id); a != nil {
		return a.Identity
	}
	return agent.Identity{ID: id, Admin: slices.Contains(tx.grounds.admins, id)}
}

// SetAdministrators names the grid's.
func (tx *Tx) SetAdministrators(ids []uuid.UUID) { tx.grounds.admins = ids }

// OwnerOf is an object's owner as land sees them, with the group that it is set to.
func (tx *Tx) OwnerOf(o *prim.Object) agent.Identity {
	return tx.Identify(o.Owner()).Through(tx.GroupOf(o))
}

// MayReturn reports whether the land that an object is on lets someone send it back to its owner.
func (tx *Tx) MayReturn(who uuid.UUID, o *prim.Object) bool {
	p := tx.Land().At(o.Position)
	return tx.Land().MayReturn(tx.Identify(who), p, p.Standing(o.Owner(), o.Group()))
}

// Manages reports whether someone governs the land at a point.
func (tx *Tx) Manages(who uuid.UUID, at mgl32.Vec3) bool {
	return tx.Land().Governs(tx.Identify(who), tx.Land().At(at))
}

// MayBuild refuses to let someone add prims at a point: by the parcel's rules, by their own
// budget, or for lack of room.
func (tx *Tx) MayBuild(builder agent.Identity, at mgl32.Vec3, prims int) error {
	l := tx.Land()
	if err := l.MayBuild(builder, at); err != nil {
		return err
	}
	if tx.grounds.census.total+prims > l.Capacity() {
		return ErrRegionFull
	}
	if err := tx.withinBudget(builder, prims); err != nil {
		return err
	}
	if used, room := tx.Holding(l.At(at).Owner); used+prims > room && !l.Manages(builder) {
		return ErrParcelFull
	}
	return nil
}

// withinBudget refuses to let someone own more prims than their budget.
func (tx *Tx) withinBudget(owner agent.Identity, added int) error {
	if budget, owned := tx.Land().PrimBudget(owner), tx.PrimsOwnedBy(owner.ID); owned+added > budget {
		return agent.Refusef("You may have %d prims in this region, and have %d.", budget, owned)
	}
	return nil
}

// Holding returns the prims on all of one owner's parcels, and the room that those parcels pool.
func (tx *Tx) Holding(owner uuid.UUID) (prims, room int) {
	for p := range tx.Land().Parcels() {
		if p.Owner == owner {
			prims += tx.TallyOf(p).Total
		}
	}
	return prims, tx.Land().Room(owner)
}
