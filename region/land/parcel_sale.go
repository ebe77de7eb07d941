package land

import (
	"cmp"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
)

// ForSaleTo reports whether the parcel is on offer to someone.
func (p *Parcel) ForSaleTo(id uuid.UUID) bool {
	return p.Flags&ForSale != 0 && cmp.Or(p.Buyer, id) == id
}

// Buy gives a parcel that is for sale to the author, or to a group of theirs unless that is nil.
func (d Draft) Buy(id int32, group uuid.UUID) error {
	p := d.Parcel(id)
	if p == nil || !p.ForSaleTo(d.By.ID) || d.By.IsVisitor() {
		return ErrNotForSale
	} else if group != uuid.Nil && !d.By.HasPower(group, agent.MayDeedLand) {
		return ErrNoDeed
	}
	d.own(p).passTo(cmp.Or(group, d.By.ID), group, d.Now)
	return nil
}

// Release gives a parcel back to the region's owner.
func (d Draft) Release(id int32) error {
	p, err := d.Change(id, agent.MayReleaseLand)
	if err == nil {
		p.passTo(d.Region.Owner, uuid.Nil, d.Now)
	}
	return err
}

// passTo also ends auto-return, which would otherwise send the last owner's things home at once.
func (p *Parcel) passTo(owner, group uuid.UUID, now time.Time) {
	p.Owner, p.Group, p.Claimed, p.Buyer, p.AutoReturn = owner, group, now.Unix(), uuid.Nil, 0
	p.Flags &^= ForSale | AllowDeed
}
