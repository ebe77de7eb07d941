package land

import (
	"cmp"

	"github.com/google/uuid"
)

// A Title says whose a parcel is.
type Title struct {
	Owner, Group uuid.UUID
	Claimed      int64 // Unix seconds; 0 leaves it to a change of owner
}

// Assign gives a parcel a title, if the author manages the estate.
func (d Draft) Assign(id int32, title Title) error {
	p := d.Parcel(id)
	if !d.Manages(d.By) {
		return ErrNotManager
	} else if p == nil {
		return ErrNoParcel
	}
	if p = d.own(p); p.Owner != title.Owner {
		p.passTo(title.Owner, title.Group, d.Now)
	}
	p.Group, p.Claimed = title.Group, cmp.Or(title.Claimed, p.Claimed)
	return nil
}
