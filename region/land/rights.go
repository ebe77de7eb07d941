package land

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/region/terrain"
)

const (
	primsPerCell   = 100_000
	maxRegionPrims = 1_000_000
	// GuestPrims is what anyone may have in a region beyond their own parcels' share.
	GuestPrims = 2000

	// The heights above the ground, in metres, up to which a parcel keeps people out. Viewers
	// draw the same.
	listedOnlyHeight = 50
	banHeight        = 5000
)

// Why someone may not be somewhere, or do something there.
const (
	ErrNoBuilding      = agent.Refusal("The owner of this land does not allow building here.")
	ErrNoObjectEntry   = agent.Refusal("The owner of this land does not allow others' objects to enter.")
	ErrNoTerraform     = agent.Refusal("You may not change the ground here.")
	ErrEstateBan       = agent.Refusal("You are banned from this region.")
	ErrPrivateEstate   = agent.Refusal("This region is private, and you are not on its list.")
	ErrRegionFull      = agent.Refusal("This region is full.")
	ErrParcelBan       = agent.Refusal("You are banned from this parcel.")
	ErrPrivateParcel   = agent.Refusal("This parcel is private, and you are not on its list.")
	ErrTeleportBlocked = agent.Refusal("The owner of that land does not allow teleports to it.")
)

// Owns reports whether someone owns the region. The grid's administrators count as owners.
func (l *Land) Owns(who agent.Identity) bool { return who.Admin || is(who, l.Region.Owner) }

// Manages reports whether someone has the estate's tools, and an owner's rights on all its parcels.
func (l *Land) Manages(who agent.Identity) bool {
	return l.Owns(who) || !who.IsVisitor() && slices.Contains(l.Estate.Managers, who.ID)
}

// Governs reports whether someone may change a parcel, and return the objects on it.
func (l *Land) Governs(who agent.Identity, p *Parcel) bool { return is(who, p.Owner) || l.Manages(who) }

// allows reports whether the parcel at a point has a flag that covers someone, or Empowers them.
func (l *Land) allows(who agent.Identity, at mgl32.Vec3, anyone, members ParcelFlags, powers agent.Powers) bool {
	p := l.At(at)
	return p.Flags&anyone != 0 || p.Flags&members != 0 && who.InGroup(p.Group) || l.Empowers(who, p, powers)
}

// MayBuild refuses someone who may not create or rez an object at a point.
func (l *Land) MayBuild(who agent.Identity, at mgl32.Vec3) error {
	if !l.allows(who, at, AllowBuilding, AllowGroupBuilding, agent.MayBuild) {
		return ErrNoBuilding
	}
	return nil
}

// MayMove refuses to let someone's object move onto a parcel that is closed to it.
func (l *Land) MayMove(owner agent.Identity, from, to mgl32.Vec3) error {
	if l.At(from) == l.At(to) {
		return nil
	}
	return l.MayBring(owner, to)
}

// MayBring refuses to let someone's object enter the parcel at a point.
func (l *Land) MayBring(owner agent.Identity, to mgl32.Vec3) error {
	if !l.allows(owner, to, AllowBuilding|AllowObjectEntry, AllowGroupBuilding|AllowGroupObjectEntry, agent.MayBuild) {
		return ErrNoObjectEntry
	}
	return nil
}

// MayFly reports whether someone may take off at a point.
func (l *Land) MayFly(who agent.Identity, at mgl32.Vec3) bool {
	return l.Manages(who) || l.Estate.Flags&BlockFly == 0 && l.allows(who, at, AllowFly, 0, agent.MayFly)
}

// MayPush reports whether someone's scripts may push others, and others' objects, at a point.
func (l *Land) MayPush(owner agent.Identity, at mgl32.Vec3) bool {
	p := l.At(at)
	return l.Estate.Flags&RestrictPushing == 0 && p.Flags&NoPushing == 0 || l.Governs(owner, p)
}

// RunsScripts reports whether someone's scripts may run at a point.
func (l *Land) RunsScripts(owner agent.Identity, at mgl32.Vec3) bool {
	return l.Estate.Flags&SkipScripts == 0 && l.allows(owner, at, AllowScripts, AllowGroupScripts, 0)
}

// MayTerraform reports whether someone may change the ground of a parcel.
func (l *Land) MayTerraform(who agent.Identity, p *Parcel) bool {
	return l.Manages(who) || l.Estate.Flags&BlockTerraform == 0 && (l.Empowers(who, p, agent.MayTerraform) || p.Flags&AllowTerraform != 0)
}

// TerraformLimits are how far someone may raise and lower the baked ground, in metres.
func (l *Land) TerraformLimits(who agent.Identity) (raise, lower float32) {
	if l.Manages(who) {
		return terrain.MaxHeight - terrain.MinHeight, terrain.MinHeight - terrain.MaxHeight
	}
	return l.Estate.RaiseLimit, l.Estate.LowerLimit
}

// Capacity is how many prims the region holds.
func (l *Land) Capacity() int {
	cells := int(l.Region.Size / atlas.CellSize)
	return min(cells*cells*primsPerCell, maxRegionPrims)
}

// Share is a parcel's part of the region's capacity, before the estate's bonus.
func (l *Land) Share(p *Parcel) int {
	return int(int64(l.Capacity()) * int64(p.Area) / int64(l.Region.Size*l.Region.Size))
}

// PrimBudget is how many prims someone may have in the whole region.
func (l *Land) PrimBudget(who agent.Identity) int {
	if l.Manages(who) {
		return l.Capacity()
	}
	room := l.Room(who.ID)
	for p := range l.Parcels() {
		if p.Owner != who.ID && who.InGroup(p.Group) { // a group's members build on its land together
			room += int(float32(l.Share(p)) * l.Estate.PrimBonus)
		}
	}
	return GuestPrims + room
}

// Room is how many prims one owner's parcels hold between them.
func (l *Land) Room(owner uuid.UUID) int {
	share := 0
	for p := range l.Parcels() {
		if p.Owner == owner {
			share += l.Share(p)
		}
	}
	return min(int(float32(share)*l.Estate.PrimBonus), l.Capacity())
}

// Admit refuses someone whom the estate keeps out of the region.
func (l *Land) Admit(who agent.Identity) error {
	switch e := &l.Estate; {
	case l.Manages(who):
		return nil
	case slices.ContainsFunc(e.Banned, func(b Ban) bool { return b.Agent == who.ID }):
		return ErrEstateBan
	case e.Flags&Public == 0 && !slices.Contains(e.Allowed, who.ID) && !slices.ContainsFunc(e.Groups, who.InGroup):
		return ErrPrivateEstate
	}
	return nil
}

// MayEnter refuses someone whom a parcel keeps out at a height above its ground. GroupOnly
// closes nothing by itself: viewers leave it set on a parcel that they show as public.
func (l *Land) MayEnter(who agent.Identity, p *Parcel, height float32, now time.Time) error {
	switch {
	case len(p.Banned) == 0 && p.Flags&ListedOnly == 0 || l.Governs(who, p):
		return nil
	case height < banHeight && listed(p.Banned, who.ID, now):
		return ErrParcelBan
	case (p.Flags&GroupOnly != 0 || p.GroupOwned()) && who.InGroup(p.Group):
		return nil
	case height < listedOnlyHeight && p.Flags&ListedOnly != 0 && !listed(p.Allowed, who.ID, now):
		return ErrPrivateParcel
	}
	return nil
}

// Route returns where a teleport to a spot ends, by the parcel's landing rule.
func (l *Land) Route(who agent.Identity, to atlas.Spot) (atlas.Spot, error) {
	switch p := l.At(to.Position); {
	case l.Empowers(who, p, agent.MaySetLanding):
	case p.Landing == LandingBlocked:
		return to, ErrTeleportBlocked
	case p.Landing == LandingAtPoint && p.Point != mgl32.Vec3{}:
		to.Position, to.LookAt = p.Point, p.LookAt
	}
	return to, nil
}
