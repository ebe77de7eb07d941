package land

import (
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
)

// Why a parcel cannot be set or deeded to a group.
const (
	ErrNotYourGroup = agent.Refusal("Land can be set only to a group that you are in.")
	ErrNoDeed       = agent.Refusal("To deed land you need that power in the parcel's group, and its owner's leave.")
)

// GroupOwned reports whether the parcel has been deeded to its group.
func (p *Parcel) GroupOwned() bool { return p.Group != uuid.Nil && p.Owner == p.Group }

// Empowers reports whether someone governs a parcel, or has any of some powers in the group that owns it.
func (l *Land) Empowers(who agent.Identity, p *Parcel, powers agent.Powers) bool {
	return l.Governs(who, p) || p.GroupOwned() && who.HasPower(p.Group, powers)
}

// A Standing says whose an object is, as a parcel sees it. The bits are the viewer's.
type Standing uint32

// The standings.
const (
	OfOwner  Standing = 1 << 1
	OfGroup  Standing = 1 << 2
	OfOthers Standing = 1 << 3
)

// Standing is that of the objects of an owner that are set to a group.
func (p *Parcel) Standing(owner, group uuid.UUID) Standing {
	switch {
	case owner == p.Owner:
		return OfOwner
	case group == p.Group && group != uuid.Nil:
		return OfGroup
	}
	return OfOthers
}

// MayReturn reports whether someone may send objects of a standing off a parcel.
func (l *Land) MayReturn(who agent.Identity, p *Parcel, standing Standing) bool {
	return l.Empowers(who, p, returning[standing])
}

var returning = map[Standing]agent.Powers{OfOwner: agent.MayReturnGroupOwned, OfGroup: agent.MayReturnGroupSet, OfOthers: agent.MayReturnOthers}

// ReturnPowers are those of which any lets a member see whose objects are on the group's land.
const ReturnPowers = agent.MayReturnGroupOwned | agent.MayReturnGroupSet | agent.MayReturnOthers

// optionPowers are those of which each covers some of a parcel's options.
const optionPowers = agent.MayDescribeLand | agent.MayListLand | agent.MaySetMedia | agent.MaySetLanding | agent.MaySellLand |
	agent.MayOpenTerraforming | agent.MayEditAccessList | agent.MayEditBanList | agent.MaySetLandOptions

// permitted is a parcel's options with those of the wanted changes that the author may make. A viewer
// sends all the options with each change.
func (d Draft) permitted(p *Parcel, want Options) Options {
	o, rest := p.Options, ^ParcelFlags(0)
	may := func(power agent.Powers, flags ParcelFlags) bool {
		allowed := d.Empowers(d.By, p, power)
		if rest &^= flags; allowed {
			o.Flags = o.Flags&^flags | want.Flags&flags
		}
		return allowed
	}
	if may(agent.MayDescribeLand, 0) {
		o.Name, o.Description, o.Snapshot = want.Name, want.Description, want.Snapshot
	}
	if may(agent.MayListLand, InSearch) {
		o.Category = want.Category
	}
	if may(agent.MaySetMedia, SoundStaysLocal) {
		o.MusicURL, o.Media, o.HidesMedia = want.MusicURL, want.Media, want.HidesMedia
	}
	if may(agent.MaySetLanding, 0) {
		o.Landing, o.Point, o.LookAt = want.Landing, want.Point, want.LookAt
	}
	if may(agent.MaySellLand, ForSale) {
		o.Price, o.Buyer = want.Price, want.Buyer
	}
	may(agent.MayOpenTerraforming, AllowTerraform)
	may(agent.MayEditAccessList, GroupOnly|ListedOnly)
	may(agent.MayEditBanList, UseBanList)
	may(agent.MaySetLandOptions, rest)
	if !p.GroupOwned() {
		o.Group = want.Group
	}
	return o
}

// Deed gives a parcel to the group that it is set to.
func (d Draft) Deed(id int32, group uuid.UUID) error {
	p := d.Parcel(id)
	switch {
	case p == nil:
		return ErrNoParcel
	case p.Group != group || !d.By.HasPower(group, agent.MayDeedLand) || !d.Governs(d.By, p) && p.Flags&AllowDeed == 0:
		return ErrNoDeed
	}
	d.own(p).passTo(group, group, d.Now)
	return nil
}
