package land

import (
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
)

// An Entry is one person on a list.
type Entry struct {
	Agent uuid.UUID `json:"agent"`
	Until int64     `json:"until,omitempty"` // Unix seconds; 0 is for ever
}

// Current reports whether the entry has yet to lapse.
func (e Entry) Current(now time.Time) bool { return e.Until == 0 || now.Unix() < e.Until }

func listed(list []Entry, id uuid.UUID, now time.Time) bool {
	return slices.ContainsFunc(list, func(e Entry) bool { return e.Agent == id && e.Current(now) })
}

// ListPower is what a member needs to see and change one of the lists of the group's land.
func ListPower(bans bool) agent.Powers {
	if bans {
		return agent.MayEditBanList
	}
	return agent.MayEditAccessList
}

// SetList replaces a parcel's ban list or access list. Lapsed and repeated entries are dropped.
func (d Draft) SetList(id int32, bans bool, entries []Entry) error {
	p, err := d.Change(id, ListPower(bans))
	if err != nil {
		return err
	}
	var list []Entry
	for _, e := range entries {
		if e.Agent != uuid.Nil && e.Current(d.Now) && !listed(list, e.Agent, d.Now) {
			list = append(list, e)
		}
		if len(list) > MaxParcelList {
			return ErrListFull
		}
	}
	if bans {
		p.Banned = list
	} else {
		p.Allowed = list
	}
	return nil
}

// Ban adds someone to a parcel's ban list, for ever.
func (d Draft) Ban(id int32, who uuid.UUID) error {
	p, err := d.Governed(d.By, id, agent.MayEditBanList)
	if err != nil {
		return err
	}
	return d.SetList(id, true, append([]Entry{{Agent: who}}, p.Banned...))
}
