package agent

import (
	"sync/atomic"

	"github.com/google/uuid"
)

// Powers are what a member may do in a group, with the bits that viewers and other grids use.
type Powers uint64

// The powers that the server acts on. Others are only kept.
const (
	MayInvite            Powers = 1 << 1
	MayEject             Powers = 1 << 2
	MaySetEnrolment      Powers = 1 << 3
	MayCreateRoles       Powers = 1 << 4
	MayDeleteRoles       Powers = 1 << 5
	MayDescribeRoles     Powers = 1 << 6
	MayAssignOwnRoles    Powers = 1 << 7
	MayAssignRoles       Powers = 1 << 8
	MayUnassignRoles     Powers = 1 << 9
	MayChangePowers      Powers = 1 << 10
	MayDescribeGroup     Powers = 1 << 11
	MayDeedLand          Powers = 1 << 12
	MayReleaseLand       Powers = 1 << 13
	MaySellLand          Powers = 1 << 14
	MayReshapeLand       Powers = 1 << 15
	MayChat              Powers = 1 << 16
	MayListLand          Powers = 1 << 17
	MayDescribeLand      Powers = 1 << 18
	MaySetLanding        Powers = 1 << 19
	MaySetMedia          Powers = 1 << 20
	MayOpenTerraforming  Powers = 1 << 21
	MaySetLandOptions    Powers = 1 << 22
	MayTerraform         Powers = 1 << 23
	MayFly               Powers = 1 << 24
	MayBuild             Powers = 1 << 25
	MaySetHome           Powers = 1 << 28
	MayEditAccessList    Powers = 1 << 29
	MayEditBanList       Powers = 1 << 30
	MayEjectFromLand     Powers = 1 << 32
	MayReturnGroupSet    Powers = 1 << 33
	MayReturnOthers      Powers = 1 << 34
	MayDeedObjects       Powers = 1 << 36
	MayModerate          Powers = 1 << 37
	MayManipulateObjects Powers = 1 << 38
	MaySellObjects       Powers = 1 << 39
	MaySendNotices       Powers = 1 << 42
	MayReadNotices       Powers = 1 << 43
	MaySetSky            Powers = 1 << 46
	ShownToOutsiders     Powers = 1 << 47
	MayReturnGroupOwned  Powers = 1 << 48
	MayBan               Powers = 1 << 51

	AllPowers Powers = 1<<52 - 1
)

// An Affiliation is someone's groups at one moment. It never changes once it is shared.
type Affiliation struct {
	// Active is the group whose title shows over their head, or nil.
	Active            uuid.UUID
	ActiveName, Title string
	// Powers has an entry for each of this grid's groups that they are in.
	Powers map[uuid.UUID]Powers
	// Foreign are their groups of other grids. Those give no rights here, since a grid can claim any id.
	Foreign []uuid.UUID
}

// Affiliated returns the identity of a login, whose copies all follow its SetAffiliation. That does
// not travel between machines: each reads it from the database.
func (i Identity) Affiliated(a Affiliation) Identity {
	i.affiliation = new(atomic.Pointer[Affiliation])
	i.SetAffiliation(a)
	return i
}

// SetAffiliation is for an identity that Affiliated made. Any goroutine may call it.
func (i Identity) SetAffiliation(a Affiliation) { i.affiliation.Store(&a) }

// Affiliation is empty unless the identity is that of a login.
func (i Identity) Affiliation() Affiliation {
	if i.affiliation == nil {
		return Affiliation{}
	}
	return *i.affiliation.Load()
}

// SharedAffiliation is for a login. It is another pointer after each SetAffiliation, which shows a change cheaply.
func (i Identity) SharedAffiliation() *Affiliation {
	if i.affiliation == nil {
		return nil
	}
	return i.affiliation.Load()
}

// Through is someone as they act through an object that is set to a group. It counts as a member
// with no powers, even while they are away.
func (i Identity) Through(group uuid.UUID) Identity {
	i.through = group
	return i
}

// InGroup reports whether someone is a member.
func (i Identity) InGroup(group uuid.UUID) bool {
	_, member := i.Affiliation().Powers[group]
	return group != uuid.Nil && (member || i.through == group)
}

// HasPower reports whether someone has any of some powers in a group.
func (i Identity) HasPower(group uuid.UUID, powers Powers) bool {
	return i.Affiliation().Powers[group]&powers != 0
}

// ActingGroup is someone's active group, if that is one of this grid's.
func (i Identity) ActingGroup() uuid.UUID {
	if active := i.Affiliation().Active; i.InGroup(active) {
		return active
	}
	return uuid.Nil
}
